use sample::{order::Lsb0, vec::BitVec};

fn main() {
    let mut bytes = Vec::with_capacity(64);
    bytes.push(1u8);
    drop(BitVec::<Lsb0, u8>::from_vec(bytes).into_boxed_bitslice());
}
