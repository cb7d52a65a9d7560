use sample::block::{BlockRng, BlockRngCore};
use sample::RngCore;

struct Core;

impl BlockRngCore for Core {
    type Item = u32;
    type Results = [u32; 8];

    fn generate(&mut self, results: &mut [u32; 8]) {
        assert!(results.as_ptr().is_aligned(), "the reference is misaligned");
    }
}

fn main() {
    let mut bytes = [0; 33];
    // At least one of the two starts is not aligned.
    BlockRng::new(Core).fill_bytes(&mut bytes[..32]);
    BlockRng::new(Core).fill_bytes(&mut bytes[1..]);
}
