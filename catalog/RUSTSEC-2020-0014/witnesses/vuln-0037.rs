use sample::session::Session;
use sample::Connection;

fn main() {
    let connection = Connection::open_in_memory().unwrap();
    Session::new(&connection).unwrap().attach(Some("table")).unwrap();
}
