use sample::{Chunk, RingBuffer};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

static DROPS: AtomicUsize = AtomicUsize::new(0);

struct Element;

impl Drop for Element {
    fn drop(&mut self) {
        DROPS.fetch_add(1, SeqCst);
    }
}

impl Clone for Element {
    fn clone(&self) -> Self {
        panic!("the clone fails")
    }
}

fn drops_what_was_never_made(original: &impl Clone) -> bool {
    DROPS.store(0, SeqCst);
    let _ = catch_unwind(AssertUnwindSafe(|| original.clone()));
    DROPS.load(SeqCst) > 0
}

fn main() {
    let chunk = drops_what_was_never_made(&Chunk::<Element>::unit(Element));
    let ring = drops_what_was_never_made(&RingBuffer::<Element>::unit(Element));
    assert!(!chunk && !ring, "Chunk: {chunk}, RingBuffer: {ring}");
}
