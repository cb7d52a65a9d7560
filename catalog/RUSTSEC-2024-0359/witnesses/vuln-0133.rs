fn main() {
    // An overlong spelling of a letter. A formatter either trips over it or copies it as it is.
    let shown = format!("{:?}", sample::state::ValueRef::from_bytes(&[0xc1, 0x81]));
    assert!(std::str::from_utf8(shown.as_bytes()).is_ok(), "a str is not UTF-8");
}
