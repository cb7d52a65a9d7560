use std::{sync::Barrier, thread, time::Duration};

fn main() {
    // One round is enough, unless the main thread is held up for the whole of the sleep.
    for _ in 0..20 {
        let (once, started) = (sample::once::Once::<u8>::new(), Barrier::new(2));
        let fail = || {
            started.wait();
            thread::sleep(Duration::from_millis(20));
            Err(())
        };
        thread::scope(|scope| {
            scope.spawn(|| once.try_call_once(fail));
            started.wait();
            let _ = once.try_call_once(|| Ok::<_, ()>(1));
        });
    }
}
