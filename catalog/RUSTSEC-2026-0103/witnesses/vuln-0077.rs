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
    let [mut cleared, iterated] = drops.each_ref().map(|count| {
        let mut vector = sample::ThinVec::new();
        vector.push(Element(count));
        vector
    });
    let _ = catch_unwind(AssertUnwindSafe(|| cleared.clear()));
    drop(cleared);
    let _ = catch_unwind(AssertUnwindSafe(|| drop(iterated.into_iter())));
    assert_eq!(drops.map(Cell::into_inner), [1, 1], "dropped twice");
}
