#![no_std]

pub fn read_any_pointer(pointer: *const u16) {
    let read = sample::ffi::nstr;
    #[cfg(not(control))]
    read(pointer);
}
