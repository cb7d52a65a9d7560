fn main() {
    let length = std::panic::catch_unwind(|| {
        let mut buffer = sample::CryptoVec::new_zeroed(1);
        buffer.resize_mut(usize::MAX).len()
    });
    assert!(length.is_err(), "the slice is longer than the buffer");
}
