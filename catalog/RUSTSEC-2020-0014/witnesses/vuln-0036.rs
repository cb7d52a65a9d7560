use sample::functions::FunctionFlags;
use sample::Connection;

#[repr(align(0x1000_0000))]
struct Wide;

fn main() {
    let connection = Connection::open_in_memory().unwrap();
    let registered = connection.create_scalar_function("f", 1, FunctionFlags::empty(), |context| {
        let _ = context.set_aux(0, 1u8);
        assert!(context.get_aux::<Wide>(0).is_err());
        Ok(0)
    });
    registered.unwrap();
    connection.execute_batch("SELECT f(1)").unwrap();
}
