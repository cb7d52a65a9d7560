use sample::gzip::MultiDecoder;
use std::io::{Read, Result};

const EMPTY_MEMBER: [u8; 20] = [
    0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0,
];

/// Not every bit pattern is a char.
struct Reader(&'static [u8], char);

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        self.0.read(buffer)
    }
}

fn main() {
    let mut decoder = MultiDecoder::new(Reader(&EMPTY_MEMBER, 'a')).unwrap();
    decoder.read(&mut [0]).unwrap();
}
