use sample::{consts::U1, Vec};

fn main() {
    let mut vector = Vec::<Box<u8>, U1>::new();
    vector.push(Box::new(1)).unwrap();
    let mut elements = vector.into_iter();
    elements.next();
    let _ = elements.clone();
}
