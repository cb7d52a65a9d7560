fn main() {
    let _ = std::panic::catch_unwind(|| {
        let width = usize::MAX / 2 + 1;
        let mut grid = sample::AlignedGrid::<u8>::with_alloc_tracker(width, 2, None).unwrap();
        *grid.as_subgrid_mut().get_mut(32, 0) = 1;
    });
}
