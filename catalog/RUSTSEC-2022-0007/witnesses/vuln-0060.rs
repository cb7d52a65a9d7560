use sample::{TCell, TCellOwner, TLCell, TLCellOwner};

// The first is a subtype of the second, with another TypeId.
#[cfg(not(control))]
type Marker = for<'a> fn(&'a ());
#[cfg(control)]
type Marker = Other;
type Other = fn(&'static ());

pub fn owner(owner: TCellOwner<Marker>) -> TCellOwner<Other> {
    owner
}

pub fn cell(cell: TCell<Marker, u8>) -> TCell<Other, u8> {
    cell
}

pub fn local_owner(owner: TLCellOwner<Marker>) -> TLCellOwner<Other> {
    owner
}

pub fn local_cell(cell: TLCell<Marker, u8>) -> TLCell<Other, u8> {
    cell
}

// What a second owner of one marker allows, although `new` refuses to make one.
pub fn borrow_twice(mut second: TCellOwner<Other>) {
    let (mut first, cell) = (TCellOwner::new(), TCell::new(0));
    std::mem::swap(first.rw(&cell), second.rw(&cell));
}

pub fn borrow_local_twice(mut second: TLCellOwner<Other>) {
    let (mut first, cell) = (TLCellOwner::new(), TLCell::new(0));
    std::mem::swap(first.rw(&cell), second.rw(&cell));
}
