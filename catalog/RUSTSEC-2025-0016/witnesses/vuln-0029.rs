use sample::{prc::Prc, sync::Parc};
use std::{rc::Rc, sync::Arc};

#[cfg(not(control))]
type Owner<'a> = (&'a str, u8);
#[cfg(control)]
type Owner<'a> = (&'static str, u8);

// Each result keeps its owner alive, and its type no longer says that the owner borrows.

pub fn local(owner: &Rc<Owner<'_>>) -> Prc<u8> {
    Prc::from_rc(owner, |owner| &owner.1)
}

pub fn try_local(owner: &Rc<Owner<'_>>) -> Result<Prc<u8>, ()> {
    Prc::try_from_rc(owner, |owner| Ok(&owner.1))
}

pub fn shared(owner: &Arc<Owner<'_>>) -> Parc<u8> {
    Parc::from_arc(owner, |owner| &owner.1)
}

pub fn try_shared(owner: &Arc<Owner<'_>>) -> Result<Parc<u8>, ()> {
    Parc::try_from_arc(owner, |owner| Ok(&owner.1))
}
