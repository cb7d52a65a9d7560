fn main() {
    // An empty vector needs no value of its element type, and this type has none.
    sample::SmallVec::<[std::convert::Infallible; 1]>::new();
}
