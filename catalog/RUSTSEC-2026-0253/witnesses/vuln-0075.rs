use std::panic::{catch_unwind, AssertUnwindSafe};

#[derive(PartialEq, Eq, Hash)]
struct Key(u8);

impl Drop for Key {
    fn drop(&mut self) {
        if self.0 == 1 {
            panic!();
        }
    }
}

fn main() {
    let mut cache = sample::LruCache::unbounded();
    cache.put(Key(1), ());
    let wanted = std::mem::ManuallyDrop::new(Key(1));
    let _ = catch_unwind(AssertUnwindSafe(|| cache.pop(&*wanted)));
    cache.put(Key(2), ());
}
