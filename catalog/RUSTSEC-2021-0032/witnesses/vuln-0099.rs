use sample::{ByteStructLen, ByteStructUnspecifiedByteOrder};
use std::panic::catch_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};

static DROPS: AtomicUsize = AtomicUsize::new(0);

struct Element(u8);

impl Drop for Element {
    fn drop(&mut self) {
        DROPS.fetch_add(1, Ordering::Relaxed);
    }
}

impl ByteStructLen for Element {
    const BYTE_LEN: usize = 1;
}

impl ByteStructUnspecifiedByteOrder for Element {
    fn write_bytes_default_le(&self, _: &mut [u8]) {}
    fn write_bytes_default_be(&self, _: &mut [u8]) {}
    fn read_bytes_default_le(_: &[u8]) -> Self {
        panic!("cannot be read")
    }
    fn read_bytes_default_be(_: &[u8]) -> Self {
        panic!("cannot be read")
    }
}

fn main() {
    let _ = catch_unwind(|| <[Element; 1]>::read_bytes_default_le(&[0]));
    assert!(
        DROPS.load(Ordering::Relaxed) == 0,
        "an element that was never made is dropped"
    );
}
