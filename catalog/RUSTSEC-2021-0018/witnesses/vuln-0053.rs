use sample::imp::vec::VecExt;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

static DROPPED: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];

struct Element(usize);

impl Clone for Element {
    fn clone(&self) -> Self {
        panic!("cannot be cloned")
    }
}

impl Drop for Element {
    fn drop(&mut self) {
        assert!(
            !DROPPED[self.0].swap(true, Ordering::Relaxed),
            "dropped twice"
        );
    }
}

fn main() {
    let mut vector = vec![Element(0), Element(1)];
    let _ = catch_unwind(AssertUnwindSafe(|| {
        vector.insert_slice_clone(0, &[Element(2)])
    }));
}
