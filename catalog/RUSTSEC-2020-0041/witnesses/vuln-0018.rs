use sample::Chunk;
use typenum::U0;

fn main() {
    let made = std::panic::catch_unwind(|| Chunk::<(), U0>::unit(()));
    assert!(made.is_err(), "an element fits where there is no room");
}
