fn main() {
    let registry = sample::error::registry::ErrorRegistry::new();
    registry.store(7u32);
    assert_eq!(registry.get_error::<f32>(), None, "an error was read as another type");
}
