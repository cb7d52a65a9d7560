fn main() {
    sample::adapter::strip_str("\x1b\u{1F600}hello").for_each(drop);
}
