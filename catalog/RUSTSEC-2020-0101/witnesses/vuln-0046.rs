use sample::spin::OnceCell;

#[cfg(not(control))]
type Element = std::sync::MutexGuard<'static, u8>;
#[cfg(control)]
type Element = u8;

fn sync<T: Sync>(_: &T) {}

pub fn cross_threads(value: Element) {
    let cell = OnceCell::uninit();
    // What any thread that shares the cell can do. The cell's owner then drops the value.
    let _ = cell.try_init_once(|| value);
    sync(&cell);
}
