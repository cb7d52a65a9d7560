fn main() {
    let offset_zero = [0x0E, 0, 0, 0x70, 0, 0, 0, 0, 0, 0, 0];
    let mut output = [0xAA; 64];
    let length = sample::block::decompress_into(&offset_zero, &mut output).unwrap_or(0);
    assert!(!output[..length].contains(&0xAA), "the buffer's old content is in the result");
}
