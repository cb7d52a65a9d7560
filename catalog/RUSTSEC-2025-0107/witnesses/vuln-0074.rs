pub fn read_padding(padded: &(u8, u32)) {
    let bytes_of = sample::unsafe_casts::any_as_u8_slice::<(u8, u32)>;
    #[cfg(not(control))]
    bytes_of(padded);
}
