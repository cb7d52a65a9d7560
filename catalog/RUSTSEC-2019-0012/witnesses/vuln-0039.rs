use sample::SmallVec;
use std::mem::ManuallyDrop;

fn main() {
    let mut vector = ManuallyDrop::new(SmallVec::<[u8; 2]>::new());
    vector.grow(8);
    vector.grow(2);
    assert!(!vector.spilled(), "inline data is taken for a heap pointer");
}
