pub fn widen(text: &mut sample::AsciiStr) {
    let _: &mut [sample::AsciiChar] = (&mut *text).into();
    #[cfg(not(control))]
    let _: &mut [u8] = (&mut *text).into();
    #[cfg(not(control))]
    let _: &mut str = text.into();
}
