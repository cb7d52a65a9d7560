use sample::{Luma, Pixel};

fn main() {
    let mut channels = [0u8];
    Luma::from_slice_mut(&mut channels).0[0] = 1;
}
