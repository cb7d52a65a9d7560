use sample::{Raw, RawRef};
use serde::Serialize;
use std::fmt::{self, Display, Formatter, Write};

/// A formatter is a serializer that writes out the str that it is given.
struct Shown<T>(T);

impl<T: Serialize> Display for Shown<T> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        self.0.serialize(formatter)
    }
}

fn is_valid(value: impl Serialize) -> bool {
    let mut text = String::new();
    let _ = write!(text, "{}", Shown(value));
    std::str::from_utf8(text.as_bytes()).is_ok()
}

fn main() {
    let valid = [
        is_valid(Raw::from_utf8(vec![0xff])),
        is_valid(RawRef::from_utf8(&[0xff])),
    ];
    assert!(valid == [true; 2], "a str is not UTF-8: {valid:?}");
}
