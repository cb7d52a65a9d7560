use sample::access::{Access, Map};

/// Its guard holds the value inline.
struct Source;
struct Guard(u64);

impl std::ops::Deref for Guard {
    type Target = u64;
    fn deref(&self) -> &u64 {
        &self.0
    }
}

impl Access<u64> for Source {
    type Guard = Guard;
    fn load(&self) -> Guard {
        Guard(1)
    }
}

fn main() {
    let map = Map::new(Source, |value: &u64| value);
    let guard = Box::new(Access::<u64>::load(&map));
    let start = &*guard as *const _ as usize;
    let value = &**guard as *const u64 as usize;
    let inside = start..start + std::mem::size_of_val(&*guard);
    assert!(inside.contains(&value), "the guard points outside itself");
}
