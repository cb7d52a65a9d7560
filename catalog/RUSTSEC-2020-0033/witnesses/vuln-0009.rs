use sample::ds::matrix::Matrix;

#[cfg(not(control))]
type Element = Option<Box<u8>>;
#[cfg(control)]
type Element = u8;

fn main() {
    Matrix::<Element>::new(1, 1);
}
