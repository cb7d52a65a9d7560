use sample::NotNan;
use std::panic::{catch_unwind, AssertUnwindSafe};

fn main() {
    let mut value = NotNan::new(0.0f64).unwrap();
    let _ = catch_unwind(AssertUnwindSafe(|| value *= f64::INFINITY));
    let _ = Ord::cmp(&value, &value);
}
