use sample::Chunk;
use typenum::U1;

fn main() {
    let made = std::panic::catch_unwind(|| Chunk::<(), U1>::pair((), ()));
    assert!(made.is_err(), "two elements fit in room for one");
}
