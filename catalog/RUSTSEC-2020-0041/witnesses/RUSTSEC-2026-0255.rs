use sample::{Chunk, InlineArray, RingBuffer};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

static DROPS: AtomicUsize = AtomicUsize::new(0);

struct Element(u8);

impl Drop for Element {
    fn drop(&mut self) {
        assert!(DROPS.fetch_add(1, SeqCst) > 0, "the first drop fails");
    }
}

fn drops_twice(clear: fn()) -> bool {
    DROPS.store(0, SeqCst);
    let _ = std::panic::catch_unwind(clear);
    DROPS.load(SeqCst) > 1
}

fn main() {
    let chunk = drops_twice(|| Chunk::<_>::unit(Element(0)).clear());
    let ring = drops_twice(|| RingBuffer::<_>::unit(Element(0)).clear());
    let inline = drops_twice(|| {
        let mut array = InlineArray::<_, [usize; 2]>::new();
        array.push(Element(0));
        array.clear();
    });
    assert!(
        !chunk && !ring && !inline,
        "Chunk: {chunk}, RingBuffer: {ring}, InlineArray: {inline}"
    );
}
