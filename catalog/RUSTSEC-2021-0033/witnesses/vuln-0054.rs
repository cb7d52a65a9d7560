use sample::StackA;
use std::panic::{catch_unwind, AssertUnwindSafe};

struct Element(usize);

impl Clone for Element {
    fn clone(&self) -> Self {
        panic!("cannot be cloned")
    }
}

impl Drop for Element {
    fn drop(&mut self) {
        assert!(self.0 == 7, "an element that was never made is dropped");
    }
}

fn main() {
    let mut stack = StackA::<[Element], [usize; 8]>::new();
    let _ = catch_unwind(AssertUnwindSafe(|| stack.push_cloned(&[Element(7)])));
}
