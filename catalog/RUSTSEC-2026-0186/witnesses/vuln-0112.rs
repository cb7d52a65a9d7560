fn main() {
    let map = sample::MmapMut::map_anon(1).unwrap();
    let results = [map.flush_range(1 << 20, 1), map.flush_async_range(1 << 20, 1)];
    let refused = results.map(|result| result.is_err_and(|error| error.raw_os_error().is_none()));
    assert_eq!(refused, [true; 2], "a range outside the mapping was used");
}
