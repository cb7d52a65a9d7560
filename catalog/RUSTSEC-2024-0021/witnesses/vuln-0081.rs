use std::sync::atomic::{AtomicU8, Ordering::SeqCst};

static DROPS: AtomicU8 = AtomicU8::new(0);

#[derive(Debug)]
struct Cause;

impl std::error::Error for Cause {}

impl std::fmt::Display for Cause {
    fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result {
        Ok(())
    }
}

impl Drop for Cause {
    fn drop(&mut self) {
        DROPS.fetch_add(1, SeqCst);
    }
}

fn main() {
    let report = sample::WrapErr::wrap_err(Err::<(), _>(Cause), "message").unwrap_err();
    drop(report.downcast::<Cause>());
    assert_eq!(DROPS.load(SeqCst), 1, "the message was dropped as an error");
}
