use sample::vtab::{Module, VTab};
use sample::Connection;

#[cfg(not(control))]
type Lent<'a, T> = &'a Module<T>;
#[cfg(control)]
type Lent<'a, T> = &'static Module<T>;

pub fn register<T: VTab + 'static>(connection: &Connection, module: Lent<'_, T>) {
    let _ = connection.create_module("module", module, None);
}
