use sample::spin::OnceCell;

#[cfg(not(control))]
type Element = std::sync::MutexGuard<'static, u8>;
#[cfg(control)]
type Element = u8;

fn sync<T: Sync>() {}

pub fn cross_threads() {
    sync::<OnceCell<Element>>();
}
