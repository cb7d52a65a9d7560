use std::panic::{catch_unwind, AssertUnwindSafe};

fn refuse() -> u8 {
    panic!("the initialiser fails")
}

fn main() {
    let local = sample::unsync::Lazy::<u8>::new(refuse);
    let shared = sample::sync::Lazy::<u8>::new(refuse);
    for _ in 0..2 {
        assert!(catch_unwind(AssertUnwindSafe(|| sample::unsync::Lazy::force(&local))).is_err());
        assert!(catch_unwind(AssertUnwindSafe(|| sample::sync::Lazy::force(&shared))).is_err());
    }
}
