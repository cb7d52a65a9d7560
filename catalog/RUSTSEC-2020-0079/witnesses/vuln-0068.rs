use sample::SockAddr;
use std::net::{Ipv4Addr, SocketAddrV4};

fn main() {
    let address = SockAddr::from(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 80));
    assert!(
        i32::from(address.family()) == libc::AF_INET,
        "the address family is misread"
    );
}
