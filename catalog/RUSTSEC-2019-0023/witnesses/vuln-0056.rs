fn main() {
    let mut original = sample::DefaultStringInterner::new();
    original.get_or_intern("word");
    let clone = original.clone();
    drop(original);
    assert!(clone.get("word").is_some());
}
