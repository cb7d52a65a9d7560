#[cfg(not(control))]
type Content = std::rc::Rc<u8>;
#[cfg(control)]
type Content = u8;

fn send<T: Send>() {}
fn sync<T: Sync>() {}

pub fn cross_threads() {
    send::<sample::ConstStaticCell<Content>>();
    sync::<sample::ConstStaticCell<Content>>();
}
