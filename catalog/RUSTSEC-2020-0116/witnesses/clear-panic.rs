struct Panics;

impl Drop for Panics {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            panic!();
        }
    }
}

fn main() {
    let _ = std::panic::catch_unwind(|| {
        let mut slab = sample::pin_slab::PinSlab::new();
        slab.insert(Panics);
        slab.clear();
    });
}
