use sample::OsSocketAddr;

fn main() {
    let address = OsSocketAddr::from(std::net::SocketAddr::from(([127, 0, 0, 1], 80)));
    assert!(address.len() == 16, "the address family is misread");
}
