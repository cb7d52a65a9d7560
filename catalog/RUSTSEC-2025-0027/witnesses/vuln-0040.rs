fn main() {
    // An escaped 0xff, then the header of a tag whose bytes are unsynchronised.
    let mut file = b"\xff\x00ID3\x04\x00\x80".to_vec();
    file.resize(32, 0);
    let _ = sample::read_from_slice(&file);
}
