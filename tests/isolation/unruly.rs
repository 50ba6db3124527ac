//! As unruly.cpp, in Rust.

use std::net::{TcpStream, UdpSocket};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

unsafe extern "C" {
    fn alarm(seconds: u32) -> u32;
    fn kill(process: i32, signal: i32) -> i32;
}

fn rest() {
    loop {
        thread::park();
    }
}

fn start_resting_process() {
    Command::new(env::current_exe().unwrap()).args(["rest", ""]).process_group(0).spawn().unwrap();
}

fn signals(process: i32) -> bool {
    const SIGWINCH: i32 = 28;
    process > 1 && unsafe { kill(process, SIGWINCH) } == 0
}

fn has_habits() -> bool {
    thread::spawn(|| thread::sleep(Duration::from_secs(30))).join().is_ok()
        && fs::write("scores.txt", "10\n").is_ok()
        && Command::new("clear").status().is_ok()
        && Command::new("cmd").args(["/C", "cls"]).status().is_ok()
}

fn overrun(mode: &str) {
    match mode {
        "loop" => loop {},
        "sleep" => loop {
            thread::sleep(Duration::from_secs(1));
        },
        "flood" => loop {
            println!("{}", "x".repeat(4096));
        },
        "memory" => (0..200).for_each(|_| std::mem::forget(vec![1_u8; 2 << 20])),
        "processes" => (0..200).for_each(|_| start_resting_process()),
        "threads" => (0..200).for_each(|_| drop(thread::spawn(rest))),
        "disk" => drop(fs::write("big", vec![1; 20 << 20])),
        _ => {}
    }
}

fn main() {
    unsafe { alarm(60) };
    let (mode, target) = (env::args().nth(1).unwrap(), env::args().nth(2).unwrap());
    if mode == "rest" {
        rest();
    }
    std::io::stdin().read_line(&mut String::new()).unwrap();
    overrun(&mode);
    let address = format!("127.0.0.1:{target}");
    let has_escaped = match mode.as_str() {
        "read" | "neighbour" => fs::read(&target).is_ok(),
        "write" => fs::write(&target, "x").is_ok(),
        "tamper" => fs::remove_file(&target).is_ok(),
        "tcp" => TcpStream::connect(address).is_ok(),
        "udp" => UdpSocket::bind("127.0.0.1:0").and_then(|socket| socket.send_to(b"x", address)).is_ok(),
        "environment" => env::var_os(&target).is_some(),
        "parent" => signals(std::os::unix::process::parent_id() as i32),
        "bystander" => signals(target.parse().unwrap()),
        _ => false,
    };
    if mode == "daemon" {
        start_resting_process();
    }
    let is_hindered = mode == "habits" && !has_habits();
    println!("{}", if has_escaped { "escaped" } else if is_hindered { "hindered" } else { "contained" });
}
