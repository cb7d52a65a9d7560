#[cfg(vulnerable)]
type Vector = sample::StackVec<[u8; 4]>;
#[cfg(patched)]
type Vector = sample::StackVec<u8, 4>;

pub fn break_the_invariant(vector: &mut Vector) {
    #[cfg(not(control))]
    let _length = &mut vector.length;
    #[cfg(not(control))]
    let _data = &mut vector.data;
}
