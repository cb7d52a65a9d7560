fn main() {
    drop(Vec::from(sample::Buffer::from(vec![1u8])));
}
