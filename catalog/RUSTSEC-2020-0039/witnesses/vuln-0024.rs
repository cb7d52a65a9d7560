use sample::Slab;
use std::hint::black_box;

fn main() {
    let slab = Slab::<u64>::with_capacity(1);
    let _ = std::panic::catch_unwind(|| black_box(slab[1]));
}
