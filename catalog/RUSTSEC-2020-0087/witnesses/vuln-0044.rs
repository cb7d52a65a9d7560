use sample::TryMutex;

#[cfg(not(control))]
type Element = std::rc::Rc<u8>;
#[cfg(control)]
type Element = u8;

fn sync<T: Sync>(_: &T) {}

pub fn cross_threads(value: Element) {
    let mutex = TryMutex::new(Some(value));
    sync(&mutex);
    // What any thread that shares the mutex can do.
    let _taken = mutex.try_lock().and_then(|mut guard| guard.take());
}
