use sample::TryMutex;

#[cfg(not(control))]
type Element = std::rc::Rc<u8>;
#[cfg(control)]
type Element = u8;

fn sync<T: Sync>() {}

pub fn cross_threads() {
    sync::<TryMutex<Element>>();
}
