fn main() {
    let offset_zero = [0x0E, 0, 0, 0x70, 0, 0, 0, 0, 0, 0, 0];
    let output = sample::block::decompress(&offset_zero, 64).unwrap_or_default();
    println!("{output:?}");
}
