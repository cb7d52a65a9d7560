use std::cell::Cell;
use std::panic::{catch_unwind, AssertUnwindSafe};

/// Panics the first time that it is dropped.
struct Element<'a>(&'a Cell<u8>);

impl Drop for Element<'_> {
    fn drop(&mut self) {
        if self.0.replace(self.0.get() + 1) == 0 {
            panic!();
        }
    }
}

fn main() {
    let drops = [Cell::new(0), Cell::new(0)];
    let [mut one, mut other] = drops.each_ref().map(|count| {
        let mut buffer = sample::FixedCircularBuffer::<_, 2>::new();
        buffer.push_back(Element(count));
        buffer
    });
    let _ = catch_unwind(AssertUnwindSafe(|| one.truncate_back(0)));
    let _ = catch_unwind(AssertUnwindSafe(|| other.truncate_front(0)));
    drop((one, other));
    assert_eq!(drops.map(Cell::into_inner), [1, 1], "dropped twice");
}
