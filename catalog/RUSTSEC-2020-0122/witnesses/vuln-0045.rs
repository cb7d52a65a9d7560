use sample::Cow;

#[cfg(not(control))]
type Element = std::cell::Cell<u8>;
#[cfg(control)]
type Element = u8;

fn send<T: Send>() {}

pub fn cross_threads() {
    send::<Cow<'static, [Element]>>();
}
