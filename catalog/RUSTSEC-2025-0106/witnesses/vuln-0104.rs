fn main() {
    let empty: &[u8] = &[];
    assert_eq!(sample::utils::slice::index_of_ptr(empty, empty.as_ptr()), None);
}
