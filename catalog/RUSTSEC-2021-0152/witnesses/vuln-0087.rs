use sample::Out;

pub fn write_anywhere(pointer: *mut u8) {
    #[cfg(not(control))]
    Out::from_raw(pointer).set(1);
    #[cfg(control)]
    let _: Option<Out<u8>> = None;
}
