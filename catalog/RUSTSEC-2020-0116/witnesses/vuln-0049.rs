use sample::FuturesUnordered;

#[cfg(not(control))]
type Element = std::rc::Rc<u8>;
#[cfg(control)]
type Element = u8;

fn send<T: Send>() {}
fn sync<T: Sync>() {}

pub fn cross_threads() {
    send::<FuturesUnordered<Element>>();
    sync::<FuturesUnordered<Element>>();
}
