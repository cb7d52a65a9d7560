fn main() {
    let mut values = vec![1u64, 2];
    let _ = std::panic::catch_unwind(move || sample::partial_sort(&mut values, 4, |a, b| a < b));
}
