use sample::Cursor;
use std::{mem::MaybeUninit, rc::Rc};

fn main() {
    let element = Rc::new(());
    let mut buffer = [MaybeUninit::uninit()];
    Cursor::new(&mut buffer).finish([Rc::clone(&element)]);
    assert_eq!(Rc::strong_count(&element), 2, "the element was dropped and is also in the buffer");
}
