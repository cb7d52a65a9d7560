use sample::{Chunk, InlineArray};
use typenum::U1;

fn main() {
    let mut array = InlineArray::<u8, [usize; 2]>::new();
    array.push(1);
    array.push(2);
    // The stray byte lands in the chunk's padding.
    let made = std::panic::catch_unwind(move || Chunk::<u8, U1>::from(&mut array));
    assert!(made.is_err(), "two elements fit in room for one");
}
