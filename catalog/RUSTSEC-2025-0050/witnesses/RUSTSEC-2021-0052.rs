use std::panic::{catch_unwind, AssertUnwindSafe};

fn main() {
    let mut map = sample::IdMap::<u8>::new();
    let _ = catch_unwind(AssertUnwindSafe(|| *map.get_or_insert_with(0, || panic!())));
    let found = catch_unwind(|| map.get(0).is_some()).unwrap_or(false);
    assert!(!found, "a slot that was never written holds a value");
}
