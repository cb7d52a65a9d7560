use sample::{ComponentBytes, RGB};

#[cfg(not(control))]
type Component = &'static u8;
#[cfg(control)]
type Component = u8;

pub fn overwrite(pixels: &mut [RGB<Component>]) {
    ComponentBytes::<Component>::as_bytes_mut(pixels).fill(0);
}
