use sample::PinnedVec;
use std::panic::{catch_unwind, AssertUnwindSafe};

struct Element(u8);

impl Clone for Element {
    fn clone(&self) -> Self {
        panic!()
    }
}

fn main() {
    let mut vector = sample::SplitVec::<Element>::new();
    let _ = catch_unwind(AssertUnwindSafe(|| vector.extend_from_slice(&[Element(1)])));
    assert_eq!(vector.len(), 0, "the length counts a slot that was never written");
}
