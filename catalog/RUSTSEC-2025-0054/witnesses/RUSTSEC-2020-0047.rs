fn main() {
    #[cfg(vulnerable)]
    let (mut queue, values) = (sample::ArrayQueue::<[u8; 2]>::new(), [&7, &8]);
    #[cfg(patched)]
    let (mut queue, values) = (sample::ArrayQueue::<u8, 2>::new(), [7, 8]);
    for value in values {
        let _ = queue.push_back(value);
    }
    queue.pop_front();
    assert_eq!(queue.pop_back(), Some(8), "a slot that was moved out was returned");
}
