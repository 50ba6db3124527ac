//! The program's stdin, and the ways in which a program waits for it.

use super::filter::old;
use super::notice::Call;
use rustix::fs::{OFlags, fcntl_getfl};
use rustix::io::{ioctl_fionbio, ioctl_fionread};
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;

/// What a system call has to do with the input.
#[derive(Clone, Copy, PartialEq)]
pub enum Interest {
    None,
    /// It asks whether there is any, and goes on either way.
    Glances,
    Waits,
}

pub struct Input {
    /// The program's own end. Holding it shows what is unread, and whether reads block.
    reader: File,
    identity: (u64, u64),
    /// `None` once the input has ended.
    writer: Option<File>,
    /// What the pipe has had no room for yet.
    pending: VecDeque<u8>,
    is_ending: bool,
}

impl Input {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let [reader, writer] = [OwnedFd::from(reader), writer.into()].map(File::from);
        ioctl_fionbio(&writer, true)?;
        let identity = reader.metadata().map(|pipe| (pipe.dev(), pipe.ino()))?;
        Ok(Self { reader, identity, writer: Some(writer), pending: VecDeque::new(), is_ending: false })
    }

    pub fn programs_end(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }

    /// The descriptor to wait on for room, if there is something to write.
    pub fn awaited_room(&self) -> Option<BorrowedFd<'_>> {
        self.writer.as_ref().filter(|_| !self.pending.is_empty()).map(AsFd::as_fd)
    }

    pub fn add(&mut self, bytes: Vec<u8>, is_last: bool) -> io::Result<()> {
        self.pending.append(&mut bytes.into());
        self.is_ending |= is_last;
        self.feed()
    }

    /// Writes as much as the pipe takes.
    pub fn feed(&mut self) -> io::Result<()> {
        while let Some(writer) = self.writer.as_mut().filter(|_| !self.pending.is_empty()) {
            match writer.write(self.pending.as_slices().0) {
                Ok(written) => drop(self.pending.drain(..written)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(()),
                Err(error) => return Err(error),
            }
        }
        if self.is_ending {
            self.writer = None;
        }
        Ok(())
    }

    /// Whether a read would have to wait for the next line.
    pub fn is_used_up(&self) -> bool {
        self.writer.is_some() && self.pending.is_empty() && ioctl_fionread(&self.reader) == Ok(0)
    }

    pub fn interest_of(&self, call: &Call) -> Interest {
        let [first, second, third, _, fifth, _] = call.arguments;
        let takes_time = |argument, pointer| pointer == 0 || call.nanoseconds(argument) != Some(0);
        let (is_about_input, blocks) = match call.number {
            libc::SYS_read | libc::SYS_readv => {
                (third != 0 && self.is_behind(call, first as i32), first != 0 || self.blocks())
            }
            libc::SYS_ioctl => {
                (second as u32 == libc::FIONREAD as u32 && self.is_behind(call, first as i32), false)
            }
            libc::SYS_ppoll => (self.is_polled(call), takes_time(2, third)),
            number if old::POLL.contains(&number) => (self.is_polled(call), third as i32 != 0),
            number if number == libc::SYS_pselect6 || old::SELECT.contains(&number) => {
                (self.is_selected(call), takes_time(4, fifth))
            }
            _ => (false, false),
        };
        match (is_about_input, blocks) {
            (false, _) => Interest::None,
            (true, false) => Interest::Glances,
            (true, true) => Interest::Waits,
        }
    }

    /// A program may have opened a file as descriptor 0, or `/dev/stdin` as another.
    fn is_behind(&self, call: &Call, descriptor: i32) -> bool {
        match fs::metadata(format!("/proc/{}/fd/{descriptor}", call.thread)) {
            Ok(file) => (file.dev(), file.ino()) == self.identity,
            Err(error) => error.kind() == io::ErrorKind::PermissionDenied && descriptor == 0,
        }
    }

    fn blocks(&self) -> bool {
        fcntl_getfl(&self.reader).is_ok_and(|flags| !flags.contains(OFlags::NONBLOCK))
    }

    fn is_polled(&self, call: &Call) -> bool {
        let entries = call.memory(0, call.arguments[1].min(64) as usize * size_of::<libc::pollfd>());
        entries.as_chunks::<8>().0.iter().any(|&[a, b, c, d, low, high, _, _]| {
            i16::from_ne_bytes([low, high]) & libc::POLLIN != 0
                && self.is_behind(call, i32::from_ne_bytes([a, b, c, d]))
        })
    }

    fn is_selected(&self, call: &Call) -> bool {
        let bytes = if call.arguments[1] == 0 { Vec::new() } else { call.memory(1, 8) };
        let read_set = bytes.try_into().map_or(0, u64::from_ne_bytes);
        let count = (call.arguments[0] as i32).min(64);
        (0..count).any(|descriptor| read_set >> descriptor & 1 == 1 && self.is_behind(call, descriptor))
    }
}
