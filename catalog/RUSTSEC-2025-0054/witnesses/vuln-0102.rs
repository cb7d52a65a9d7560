use std::panic::{catch_unwind, AssertUnwindSafe};

struct Element(u8);

impl Clone for Element {
    fn clone(&self) -> Self {
        assert_ne!(self.0, 0);
        Element(self.0)
    }
}

fn main() {
    #[cfg(vulnerable)]
    let (mut queue, pass) = (sample::ArrayQueue::<[Element; 2]>::new(), std::convert::identity::<&Element>);
    #[cfg(patched)]
    let (mut queue, pass) = (sample::ArrayQueue::<Element, 2>::new(), Element::clone);
    let _ = queue.push_back(pass(&Element(7)));
    let _ = catch_unwind(AssertUnwindSafe(|| queue.push_front(pass(&Element(0)))));
    assert_eq!(queue.first().unwrap().0, 7, "the front is a slot that was never written");
}
