use sample::Random;
use std::panic::catch_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};

static DROPS: AtomicUsize = AtomicUsize::new(0);

struct Element(u8);

impl Drop for Element {
    fn drop(&mut self) {
        DROPS.fetch_add(1, Ordering::Relaxed);
    }
}

impl Random for Element {
    fn random() -> Self {
        panic!("cannot be made")
    }
}

fn main() {
    let _ = catch_unwind(<[Element; 1]>::random);
    assert!(
        DROPS.load(Ordering::Relaxed) == 0,
        "an element that was never made is dropped"
    );
}
