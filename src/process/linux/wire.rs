//! The messages between the grader and its helpers: a JSON head, then any raw bytes.

use super::host::Host;
use crate::process::Command;
use crate::process::limits::TurnLimits;
use crate::process::outcome::Outcome;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

/// The keeper's only message: its root folder and what this machine offers.
pub type Greeting = Result<(PathBuf, Host), String>;

/// What the grader asks of a supervisor. Each gets an `Answer`, unless its run has ended and said so already.
/// `cpu` is where the grader waits for that.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The first message. A supervisor that has a fork server takes another after each run.
    Start {
        order: Box<Order>,
        cpu: Option<usize>,
    },
    /// Comes with the bytes to type.
    Step {
        ends_input: bool,
        limits: TurnLimits,
        cpu: Option<usize>,
    },
    Stop,
}

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub command: Command,
    pub has_input: bool,
    /// The command's own, which is not sent with it.
    pub wait_marker: Option<String>,
}

/// Comes with the turn's output.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub outcome: Outcome,
    pub time: Duration,
    /// The run is over, and its fork server can make another.
    pub can_restart: bool,
}

pub fn send(mut socket: &UnixStream, head: &impl Serialize, bytes: &[u8]) -> io::Result<()> {
    let head = serde_json::to_vec(head)?;
    let lengths = [head.len().to_ne_bytes(), bytes.len().to_ne_bytes()];
    socket.write_all(&[lengths.as_flattened(), &head, bytes].concat())
}

pub fn receive<Head: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(Head, Vec<u8>)> {
    let mut lengths = [[0; size_of::<usize>()]; 2];
    socket.read_exact(lengths.as_flattened_mut())?;
    let [head_length, bytes_length] = lengths.map(usize::from_ne_bytes);
    let mut body = vec![0; head_length + bytes_length];
    socket.read_exact(&mut body)?;
    let head = serde_json::from_slice(&body[..head_length])?;
    body.drain(..head_length);
    Ok((head, body))
}
