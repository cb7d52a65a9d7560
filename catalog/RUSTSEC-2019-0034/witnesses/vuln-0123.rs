use sample::header::{HeaderMap, HOST};

fn main() {
    let mut map = HeaderMap::<Box<u8>>::default();
    map.append(HOST, Box::new(1));
    let mut drain = map.drain();
    drain.next();
    std::mem::forget(drain);
}
