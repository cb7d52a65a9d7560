fn main() {
    let null = sample::Atomic::<[std::mem::MaybeUninit<u8>]>::null();
    println!("{null:p}");
}
