#[cfg(patched)]
use sample::GreedyAccessReader as Reader;
#[cfg(vulnerable)]
use sample::GreedyBufReader as Reader;
use std::io::{BufRead, Read, Result};

/// Looks at the buffer that it is asked to fill.
struct Peek;

impl Read for Peek {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        assert!(buffer.iter().all(|&byte| byte == 0));
        Ok(buffer.len())
    }
}

fn main() {
    Reader::new(Peek).fill_buf().unwrap();
}
