fn main() {
    let bump = sample::unsync::MemBump::new(64);
    std::hint::black_box(bump.alloc(std::alloc::Layout::new::<u8>()));
}
