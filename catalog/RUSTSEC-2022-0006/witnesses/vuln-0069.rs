use sample::ThreadLocal;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

static NUMBERED: AtomicUsize = AtomicUsize::new(0);

fn main() {
    let local: &ThreadLocal<u64> = Box::leak(Box::new(ThreadLocal::with_capacity(0)));
    for number in 0..4 {
        thread::spawn(move || {
            // The fourth thread has the second entry of its bucket, so nothing publishes the first.
            if number < 3 {
                local.get();
                NUMBERED.fetch_add(1, Ordering::Release);
            } else {
                local.get_or(|| 1);
                NUMBERED.fetch_add(1, Ordering::Relaxed);
            }
            loop {
                thread::park();
            }
        });
        while NUMBERED.load(Ordering::Acquire) == number {
            thread::yield_now();
        }
    }
    local.iter().next();
}
