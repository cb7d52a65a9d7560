use std::panic::{catch_unwind, AssertUnwindSafe};

fn main() {
    let mut array = sample::Caja::new(1, 0u8);
    let shared = catch_unwind(AssertUnwindSafe(|| &array[1] as *const u8)).is_ok();
    let mutable = catch_unwind(AssertUnwindSafe(|| &mut array[1] as *mut u8)).is_ok();
    assert_eq!([shared, mutable], [false, false], "an index past the end was accepted");
}
