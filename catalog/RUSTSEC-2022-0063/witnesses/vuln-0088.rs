use sample::Heap;
use std::mem::MaybeUninit;
use std::panic::catch_unwind;

fn main() {
    let memory = Box::new([MaybeUninit::uninit(); 8]);
    let _ = catch_unwind(|| Heap::empty().init_from_slice(Box::leak(memory)));
}
