fn writable(_: &mut impl std::io::Write) {}

pub fn store_any_bytes(buffer: &mut sample::parse::TimeBuf) -> &str {
    #[cfg(not(control))]
    writable(buffer);
    buffer.as_str()
}
