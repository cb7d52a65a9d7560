use std::mem::ManuallyDrop;

fn main() {
    let wanted = if cfg!(control) { 1 } else { (1 << 32) + 1 };
    let vector = ManuallyDrop::new(sample::compact::Vec::<u8>::with_capacity(wanted));
    assert_eq!(vector.capacity(), wanted, "the buffer would be freed with another size");
}
