fn main() {
    let bytes = vec![0u8; 3];
    let _ = std::panic::catch_unwind(|| sample::bytes_helper::into_arr4(&bytes, 4));
}
