fn main() {
    let mut values = Vec::with_capacity(4);
    values.push(1u8);
    let map: sample::IdMap<u8> = values.into_iter().collect();
    assert!(map.get(3).is_none(), "a slot that was never written holds a value");
}
