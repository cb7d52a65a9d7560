#[derive(Clone, Copy)]
#[repr(align(256))]
struct Wide(u8);

fn main() {
    let stack = sample::Obstack::with_initial_capacity(4096);
    for _ in 0..2 {
        stack.push_copy(0u8);
        let address = std::ptr::from_mut(stack.push_copy(Wide(0))) as usize;
        assert!(address % 256 == 0, "the reference is misaligned");
    }
}
