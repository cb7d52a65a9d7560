use std::panic::{catch_unwind, AssertUnwindSafe};

fn main() {
    let mut vector = sample::compact::Vec::from(vec![1u8]);
    let index = if cfg!(control) { 0 } else { 1 };
    let _ = catch_unwind(AssertUnwindSafe(|| vector.remove(index)));
}
