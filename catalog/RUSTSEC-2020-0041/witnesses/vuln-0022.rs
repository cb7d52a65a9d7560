use sample::{Chunk, RingBuffer};
use std::sync::Mutex;

static DROPPED: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct Element(u8);

impl Drop for Element {
    fn drop(&mut self) {
        DROPPED.lock().unwrap().push(self.0);
    }
}

fn failing() -> impl ExactSizeIterator<Item = Element> {
    (0..1).map(|_| panic!("the iterator fails"))
}

fn drops_one_twice(insert: fn()) -> bool {
    let _ = std::panic::catch_unwind(insert);
    let dropped = std::mem::take(&mut *DROPPED.lock().unwrap());
    dropped.windows(2).any(|pair| pair[0] == pair[1])
}

fn main() {
    let chunk =
        drops_one_twice(|| Chunk::<_>::pair(Element(1), Element(2)).insert_from(0, failing()));
    let ring = drops_one_twice(|| {
        let mut ring = RingBuffer::<_>::pair(Element(1), Element(2));
        ring.push_back(Element(3));
        ring.push_back(Element(4));
        ring.insert_from(2, failing());
    });
    assert!(!chunk && !ring, "Chunk: {chunk}, RingBuffer: {ring}");
}
