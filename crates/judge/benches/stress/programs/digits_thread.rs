// `digits.rs` in a thread with a large stack, as deep recursion needs.
mod digits;

fn main() {
    let builder = std::thread::Builder::new().stack_size(256 << 20);
    builder.spawn(digits::main).unwrap().join().unwrap();
}
