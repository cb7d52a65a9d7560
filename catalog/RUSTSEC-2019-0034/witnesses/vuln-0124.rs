use sample::header::{HeaderMap, DATE, HOST};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

static DONE: AtomicBool = AtomicBool::new(false);

fn main() {
    let map = Box::leak(Box::new(HeaderMap::<u8>::default()));
    for name in [DATE, DATE, HOST, HOST] {
        map.append(name, 1);
    }
    let mut drain = map.drain();
    let (_, dates) = drain.next().unwrap();
    let (_, hosts) = drain.next().unwrap();
    thread::spawn(move || {
        drop(hosts);
        // A relaxed flag orders the two in time without synchronising them.
        DONE.store(true, Ordering::Relaxed);
        loop {
            thread::park();
        }
    });
    while !DONE.load(Ordering::Relaxed) {
        thread::yield_now();
    }
    drop(dates);
}
