use sample::access::{Access, Constant, Map};

fn main() {
    let map = Map::new(Constant(1u64), |value: &u64| value);
    let guard = Box::new(Access::<u64>::load(&map));
    let start = &*guard as *const _ as usize;
    let value = &**guard as *const u64 as usize;
    let inside = start..start + std::mem::size_of_val(&*guard);
    assert!(inside.contains(&value), "the guard points outside itself");
}
