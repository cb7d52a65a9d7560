use sample::{volatile_memory::Result, VolatileMemory, VolatileSlice};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::atomic::AtomicU8;

struct Short<'a>(VolatileSlice<'a>);

impl VolatileMemory for Short<'_> {
    type B = ();

    fn len(&self) -> usize {
        0
    }

    fn get_slice(&self, _: usize, _: usize) -> Result<VolatileSlice<'_>> {
        Ok(self.0)
    }
}

fn accepts(call: impl FnOnce() -> bool) -> bool {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or(false)
}

fn main() {
    let mut bytes = [0u8; 0];
    let memory = Short(VolatileSlice::from(&mut bytes[..]));
    let accepted = [
        accepts(|| memory.get_ref::<u8>(0).is_ok()),
        accepts(|| memory.get_array_ref::<u8>(0, 1).is_ok()),
        accepts(|| memory.get_atomic_ref::<AtomicU8>(0).is_ok()),
    ];
    assert_eq!(accepted, [false; 3], "a slice that is too short was accepted");
}
