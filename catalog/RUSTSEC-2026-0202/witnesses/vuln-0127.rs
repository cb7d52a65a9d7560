fn text() -> &'static str {
    panic!()
}

fn main() {
    let _ = std::panic::catch_unwind(|| {
        sample::let_cxx_string!(_string = text());
    });
}
