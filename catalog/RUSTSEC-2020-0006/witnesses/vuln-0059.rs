use sample::{collections::Vec, Bump};

fn main() {
    let arena = Bump::with_capacity(4096);
    // The first allocation lies at the end of the chunk.
    let mut vector = Vec::<u8>::with_capacity_in(8, &arena);
    vector.reserve_exact(128);
}
