//! A running `mazegrade review`.

use crate::classroom::{Desk, interrupt};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

/// It is killed when it is dropped.
pub struct Review {
    child: Child,
    pub address: String,
}

impl Review {
    /// With no compiler to be found, since it needs none.
    pub fn start(desk: &Desk) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mazegrade"));
        command.current_dir(desk.path("")).args(["review", "out", "--no-open"]).env("PATH", "");
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line[line.find("http://127.0.0.1:").expect("it prints an address")..].trim().to_owned();
        Self { child, address }
    }

    /// The host with its port, and the token.
    pub fn parts(&self) -> (&str, &str) {
        self.address["http://".len()..].trim_end_matches('/').split_once('/').unwrap()
    }

    /// The status and body of the answer to a request with these first lines.
    pub fn answer(&self, head: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(self.parts().0).unwrap();
        let rest =
            format!("Content-Type: application/json\r\nContent-Length: {}\r\nConnection: close", body.len());
        stream.write_all(format!("{head}\r\n{rest}\r\n\r\n{body}").as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    /// Sends changes as the page does.
    pub fn rule(&self, changes: &Value) -> (u16, String) {
        let (host, token) = self.parts();
        self.answer(&format!("POST /{token}/rulings HTTP/1.1\r\nHost: {host}"), &changes.to_string())
    }

    /// As Ctrl-C does.
    pub fn stop(mut self) {
        interrupt(&self.child);
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for Review {
    fn drop(&mut self) {
        // It may have stopped already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
