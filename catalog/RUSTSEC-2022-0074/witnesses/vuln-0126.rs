use sample::{Row, Slice, Table};

fn main() {
    let mut rows = Vec::with_capacity(8);
    rows.push(Row::new(Vec::new()));
    let table = Table::init(rows);
    let row = table.get_row(0).unwrap();
    table.slice(..);
    assert_eq!(row.len(), 0);
}
