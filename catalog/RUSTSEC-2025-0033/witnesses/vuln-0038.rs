use sample::Match;

fn main() {
    let haystack = &[0u8; 4][..];
    let at = if cfg!(control) { 1 } else { 64 };
    let found = Match { haystack, at, store: [at; 5] };
    let ptr = !haystack.as_ptr_range().contains(&found.ptr());
    let get = !haystack.as_ptr_range().contains(&found.get::<u8>(0));
    assert!(!ptr && !get, "offset past the haystack. ptr: {ptr}, get: {get}");
}
