use std::net::TcpListener;

fn main() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    sample::tcp(listener.local_addr().unwrap()).expect("the address is misread");
}
