fn main() {
    let socket = sample::UdpBuilder::new_v4().unwrap();
    socket.bind("127.0.0.1:0").expect("the address is misread");
}
