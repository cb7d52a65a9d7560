fn one_byte_with_room() -> Vec<u8> {
    let mut bytes = Vec::with_capacity(8);
    bytes.push(1);
    bytes
}

fn main() {
    for result in [
        sample::guarded_transmute_pod_vec_permissive::<u8>(one_byte_with_room()),
        sample::guarded_transmute_to_bytes_pod_vec(one_byte_with_room()),
    ] {
        assert!(result.len() <= result.capacity(), "a vector is longer than its capacity");
    }
}
