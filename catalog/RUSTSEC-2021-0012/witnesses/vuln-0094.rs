use sample::{BigEndian, Deserializer, Infinite};
use serde::Deserialize;
use std::io::{Read, Result};

/// Looks at the buffer that it is asked to fill.
struct Peek;

impl Read for Peek {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        assert!(buffer.iter().all(|&byte| byte == 0));
        Ok(buffer.len())
    }
}

fn main() {
    let length: &[u8] = &[0, 0, 0, 8];
    let mut input = Deserializer::<_, _, BigEndian>::new(length.chain(Peek), Infinite);
    String::deserialize(&mut input).unwrap();
}
