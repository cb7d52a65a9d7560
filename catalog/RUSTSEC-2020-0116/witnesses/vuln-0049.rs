use sample::FuturesUnordered;

#[cfg(not(control))]
type Element = std::rc::Rc<u8>;
#[cfg(control)]
type Element = u8;

fn send<T: Send>(_: &T) {}
fn sync<T: Sync>(_: &T) {}

pub fn cross_threads(value: Element) {
    let mut set = FuturesUnordered::new();
    set.push(value);
    send(&set);
    sync(&set);
}
