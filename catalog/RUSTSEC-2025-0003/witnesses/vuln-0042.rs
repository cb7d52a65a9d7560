fn main() {
    let input = vec![b'1'];
    std::hint::black_box(sample::AsciiStr::new(&input[1..]).first());
}
