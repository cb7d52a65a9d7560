fn main() {
    let (mut producer, _consumer) = sample::create_ring_buffer::<u8>(8);
    producer.write_slices(|slots, _| if slots[0] == 7 { 1 } else { 0 }, None);
}
