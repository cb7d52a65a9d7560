
// Appended to the library, whose functions ask it which fault to run. It uses only the C library, so that it
// works in a crate without std and allocates nothing. A race between threads can only repeat a line of the log.
#[doc(hidden)]
pub mod __plant {
    const UNREAD: usize = !0;
    /// The fault that is on, or 0. The runner sets it, and a test program reads it from PLANTED_FAULT.
    pub static mut FAULT: usize = UNREAD;
    pub static mut REACHED: [bool; FUNCTIONS] = [false; FUNCTIONS];
    static mut LOGS: bool = false;

    unsafe extern "C" {
        fn getenv(name: *const u8) -> *const u8;
        fn atoi(text: *const u8) -> i32;
        fn dprintf(file: i32, format: *const u8, ...) -> i32;
    }

    pub fn enter(function: usize) -> usize {
        unsafe {
            if FAULT == UNREAD {
                let text = getenv(b"PLANTED_FAULT\0".as_ptr());
                FAULT = if text.is_null() { 0 } else { atoi(text) as usize };
                LOGS = true;
            }
            if LOGS && !REACHED[function] {
                dprintf(9, b"%zu\n\0".as_ptr(), function);
            }
            REACHED[function] = true;
            FAULT
        }
    }
}
