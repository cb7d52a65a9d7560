use sample::{collections::Vec, Bump};

pub fn outlive_the_arena(arena: Bump) {
    let mut elements = Vec::<u8>::new_in(&arena).into_iter();
    #[cfg(not(control))]
    drop(arena);
    elements.next();
}
