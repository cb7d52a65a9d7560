use sample::__private::StackSlot;

#[cfg(not(control))]
type Tag = std::rc::Rc<u8>;
#[cfg(control)]
type Tag = u8;

fn send<T: Send>() {}
fn sync<T: Sync>() {}

pub fn cross_threads() {
    send::<StackSlot<'static, Tag>>();
    sync::<StackSlot<'static, Tag>>();
}
