use sample::functions::FunctionFlags;
use sample::Connection;
use std::sync::Arc;

fn main() {
    let connection = Connection::open_in_memory().unwrap();
    let (report, reports) = std::sync::mpsc::channel();
    let registered =
        connection.create_scalar_function("f", 1, FunctionFlags::empty(), move |context| {
            let data = Arc::new(());
            let watcher = Arc::downgrade(&data);
            let _ = context.set_aux(0, data);
            let borrowed = context.get_aux::<Arc<()>>(0)?;
            let _ = context.set_aux(0, ());
            report.send(borrowed.is_some() && watcher.strong_count() == 0).unwrap();
            Ok(0)
        });
    registered.unwrap();
    connection.execute_batch("SELECT f(1)").unwrap();
    assert!(!reports.try_recv().unwrap(), "the data was freed while borrowed");
}
