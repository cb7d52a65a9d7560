use sample::registers::RegisterAddress;
use sample::{Expander, ExpanderInterface, ImmediateIO, TransactionalIO};
use std::sync::Mutex;

#[cfg(not(control))]
pub struct Bus(pub std::rc::Rc<u8>);
#[cfg(control)]
pub struct Bus(pub u8);

impl ExpanderInterface for Bus {
    fn write_register(&mut self, _: RegisterAddress, _: u8) -> Result<(), ()> {
        Ok(())
    }

    fn read_register(&mut self, _: RegisterAddress) -> Result<u8, ()> {
        Ok(0)
    }
}

fn sync<T: Sync>() {}

pub fn cross_threads() {
    sync::<ImmediateIO<Mutex<Expander<Bus>>, Bus>>();
    sync::<TransactionalIO<Mutex<Expander<Bus>>, Bus>>();
}
