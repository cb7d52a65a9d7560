pub fn say_any_bytes() {
    #[cfg(any(vulnerable, not(control)))]
    let text: &[u8] = if cfg!(control) { b"a" } else { &[0xF0] };
    #[cfg(all(patched, control))]
    let text = "a";
    let _ = sample::say(text, 8, &mut Vec::new());
}
