use sample::Array;
use std::hint::black_box;
use std::panic::{catch_unwind, AssertUnwindSafe};

fn main() {
    let mut array = Array::new_from_template(1, &0u64);
    let _ = catch_unwind(AssertUnwindSafe(|| black_box(array[1])));
    let _ = catch_unwind(AssertUnwindSafe(|| array[1] = 1));
}
