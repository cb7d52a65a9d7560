fn main() {
    let mut vector = sample::SmallVec::<[u8; 2]>::new();
    vector.grow(8);
    vector.grow(8);
}
