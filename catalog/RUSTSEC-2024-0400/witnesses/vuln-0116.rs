fn main() {
    let mut buffer = sample::decoding::decodebuffer::DecodeBuffer::new(0);
    buffer.reset(64);
    buffer.push(&[1; 60]);
    buffer.read_all(&mut [0; 40]).unwrap();
    buffer.push(&[2; 10]);
    // The data now wraps around, and this byte is the last but one of the allocation.
    buffer.repeat(7, 1).unwrap();
}
