pub fn free_any_pointer(pointer: *mut u8, layout: std::alloc::Layout) {
    let free = sample::dealloc;
    #[cfg(not(control))]
    free(pointer, layout);
}
