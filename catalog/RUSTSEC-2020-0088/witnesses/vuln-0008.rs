use sample::buffer::Buffer;
use sample::{mpmc, mpsc, spmc, spsc};

#[cfg(not(control))]
type Element = std::rc::Rc<u8>;
#[cfg(control)]
type Element = u8;

fn send<T: Send>() {}
fn sync<T: Sync>() {}

pub fn cross_threads<B: Buffer<Element>>() {
    send::<mpmc::MPMCConsumer<Element, B>>();
    sync::<mpmc::MPMCConsumer<Element, B>>();
    send::<mpmc::MPMCProducer<Element, B>>();
    sync::<mpmc::MPMCProducer<Element, B>>();
    send::<mpsc::MPSCConsumer<Element, B>>();
    send::<mpsc::MPSCProducer<Element, B>>();
    sync::<mpsc::MPSCProducer<Element, B>>();
    send::<spmc::SPMCConsumer<Element, B>>();
    sync::<spmc::SPMCConsumer<Element, B>>();
    send::<spmc::SPMCProducer<Element, B>>();
    sync::<spmc::SPMCProducer<Element, B>>();
    send::<spsc::SPSCConsumer<Element, B>>();
    send::<spsc::SPSCProducer<Element, B>>();
}
