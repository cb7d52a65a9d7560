use sample::{QueueReceiver, QueueSender};

#[cfg(not(control))]
type Element = std::rc::Rc<u8>;
#[cfg(control)]
type Element = u8;

fn send<T: Send>() {}
fn sync<T: Sync>() {}

pub fn cross_threads() {
    sync::<QueueSender<Element>>();
    send::<QueueSender<Element>>();
    send::<QueueReceiver<Element>>();
}
