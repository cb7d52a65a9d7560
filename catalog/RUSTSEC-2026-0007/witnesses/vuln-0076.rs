use std::panic::{catch_unwind, AssertUnwindSafe};

fn main() {
    let mut tail = sample::BytesMut::with_capacity(16).split_off(8);
    let _ = catch_unwind(AssertUnwindSafe(|| tail.reserve(usize::MAX - 4)));
    assert!(tail.capacity() <= 16, "the capacity exceeds the allocation");
}
