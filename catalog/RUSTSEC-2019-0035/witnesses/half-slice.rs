use sample::block::{BlockRng64, BlockRngCore};
use sample::RngCore;

struct Core;

impl BlockRngCore for Core {
    type Item = u64;
    type Results = [u64; 1];

    fn generate(&mut self, _: &mut [u64; 1]) {}
}

fn main() {
    let mut generator = BlockRng64::new(Core);
    generator.next_u32();
    generator.next_u32();
}
