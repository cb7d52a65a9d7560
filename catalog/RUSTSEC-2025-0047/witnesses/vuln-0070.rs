fn main() {
    let mut slab = sample::Slab::new();
    let key = slab.insert(1u8);
    slab.clear();
    assert!(slab.get_disjoint_mut([key]).is_err(), "a slot past the length was handed out");
}
