// Misbehaves in a thread as its input says, or else echoes it. The word "thread" rules out a reset.
use std::{hint::black_box, io::Read, os::fd::FromRawFd, thread, time::Duration};
fn descend(depth: u64) -> u64 {
    black_box(descend(black_box(depth + 1))) + 1
}
fn run() {
    let mut word = String::new();
    unsafe { std::fs::File::from_raw_fd(0) }.read_to_string(&mut word).unwrap();
    match &*word {
        "thread" => drop(thread::spawn(|| thread::sleep(Duration::from_secs(60)))),
        "crash" => drop(descend(0)),
        "abort" => panic!(),
        "exit" => std::process::exit(3),
        "spin" => while black_box(true) {},
        "sleep" => thread::sleep(Duration::from_secs(60)),
        "flood" => print!("{}", "twenty bytes of text\n".repeat(1000000)),
        "memory" => drop(black_box(Vec::from_iter((0..400).map(|_| vec![1u8; 1 << 20])))),
        _ => {}
    }
    println!("{word}");
}
fn main() {
    thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
}
