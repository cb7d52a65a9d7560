fn main() {
    let (input, mut output) = (vec![0u64; 2], vec![0u64; 2]);
    let height = usize::MAX / 2 + 2;
    let _ = std::panic::catch_unwind(move || sample::transpose(&input, &mut output, 2, height));
}
