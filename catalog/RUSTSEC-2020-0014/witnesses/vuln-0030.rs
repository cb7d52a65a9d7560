use sample::vtab::{Context, IndexInfo, VTab, VTabConnection, VTabCursor, Values};
use sample::Result;

/// SQLite takes this for a C struct of its own, and writes to that struct's fields.
pub struct Empty;

#[cfg(not(control))]
impl VTab for Empty {
    type Aux = ();
    type Cursor = Empty;
    fn connect(_: &mut VTabConnection, _: Option<&()>, _: &[&[u8]]) -> Result<(String, Self)> {
        Ok((String::new(), Empty))
    }
    fn best_index(&self, _: &mut IndexInfo) -> Result<()> {
        Ok(())
    }
    fn open(&self) -> Result<Empty> {
        Ok(Empty)
    }
}

#[cfg(not(control))]
impl VTabCursor for Empty {
    fn filter(&mut self, _: i32, _: Option<&str>, _: &Values<'_>) -> Result<()> {
        Ok(())
    }
    fn next(&mut self) -> Result<()> {
        Ok(())
    }
    fn eof(&self) -> bool {
        true
    }
    fn column(&self, _: &mut Context, _: i32) -> Result<()> {
        Ok(())
    }
    fn rowid(&self) -> Result<i64> {
        Ok(0)
    }
}

pub fn only_uses<Table: VTab, Cursor: VTabCursor>() {}
