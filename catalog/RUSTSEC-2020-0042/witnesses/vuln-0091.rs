use sample::{ArrayVec, Vector};
use std::panic::{catch_unwind, AssertUnwindSafe};

fn main() {
    let mut vector = Box::new(ArrayVec::<[u8; 2]>::new());
    let _ = catch_unwind(AssertUnwindSafe(|| vector.insert(8, 1)));
}
