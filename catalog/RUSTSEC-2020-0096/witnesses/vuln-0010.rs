use sample::vector::Focus;

#[cfg(not(control))]
type Element = std::sync::MutexGuard<'static, u8>;
#[cfg(control)]
type Element = u8;

fn send<T: Send>() {}

pub fn cross_threads() {
    send::<Focus<'static, Element>>();
}
