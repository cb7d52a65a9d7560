fn main() {
    // Not every bit pattern is a char.
    sample::LinkedHashMap::new().insert('a', ());
}
