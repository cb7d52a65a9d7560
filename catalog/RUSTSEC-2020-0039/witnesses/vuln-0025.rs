use sample::Slab;

fn main() {
    let mut slab = Slab::with_capacity(1);
    slab.insert(1u64);
    slab.remove(0);
}
