//! Seccomp's notices: system calls that the kernel holds until the supervisor answers.

use super::sys::{self, Pid, check};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};

/// A system call that a thread is blocked in.
#[derive(Clone, Copy)]
pub struct Call {
    pub thread: Pid,
    pub number: libc::c_long,
    pub arguments: [u64; 6],
}

impl Call {
    /// Up to `length` bytes from where an argument points.
    pub fn memory(&self, argument: usize, length: usize) -> Vec<u8> {
        sys::read_memory(self.thread, self.arguments[argument], length)
    }

    /// The nanoseconds in the `timespec` that an argument points to.
    pub fn nanoseconds(&self, argument: usize) -> Option<u64> {
        let bytes = self.memory(argument, 16);
        let [seconds, nanoseconds] = bytes.as_chunks().0 else { return None };
        let whole = u64::from_ne_bytes(*seconds).saturating_mul(1_000_000_000);
        Some(whole.saturating_add(u64::from_ne_bytes(*nanoseconds)))
    }
}

pub struct Notice {
    id: u64,
    pub call: Call,
}

#[derive(Clone, Copy)]
pub enum Reply {
    /// The kernel carries the call out.
    Proceed,
    /// The call returns 0, with nothing done.
    Done,
    Fail(libc::c_int),
}

pub struct Listener(OwnedFd);

impl Listener {
    pub fn new(descriptor: OwnedFd) -> Self {
        // From Linux 6.6, this hands the CPU straight from caller to supervisor and back.
        const WAKE_ON_THIS_CPU: libc::c_ulong = 1;
        // SAFETY: this request takes a number.
        unsafe { libc::ioctl(descriptor.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, WAKE_ON_THIS_CPU) };
        Self(descriptor)
    }

    pub fn descriptor(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }

    pub fn try_clone(&self) -> io::Result<Self> {
        self.0.try_clone().map(Self)
    }

    /// Call this once the descriptor is readable. `None` if the caller has since died or been interrupted.
    pub fn receive(&self) -> Option<Notice> {
        // SAFETY: the struct is plain numbers, and is the one that this request fills.
        let notice = unsafe {
            let mut notice: libc::seccomp_notif = std::mem::zeroed();
            check(libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notice)).ok()?;
            notice
        };
        let call =
            Call { thread: notice.pid as Pid, number: notice.data.nr.into(), arguments: notice.data.args };
        Some(Notice { id: notice.id, call })
    }

    /// A caller that has died or been interrupted needs no answer, so this cannot fail.
    pub fn reply(&self, notice: Notice, reply: Reply) {
        let _ = self.send(notice.id, reply);
    }

    /// Opens a file in the caller, in place of whatever it has at that number.
    pub fn give(&self, notice: &Notice, file: BorrowedFd, number: RawFd) -> io::Result<()> {
        self.add_descriptor(notice.id, file, number)
    }

    /// Whether the call still waits for its answer.
    pub fn is_pending(&self, notice: &Notice) -> bool {
        // SAFETY: this request reads one id.
        let asked =
            check(unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &notice.id) });
        // Early kernels know the request by another number.
        !asked.is_err_and(|error| error.raw_os_error() == Some(libc::ENOENT))
    }

    /// Before Linux 5.5 a call cannot be told to proceed, and trying is invalid whatever its id.
    pub fn check_support(&self) -> io::Result<()> {
        lacks_only_its_notice(self.send(0, Reply::Proceed))
    }

    /// The same for `give`, before Linux 5.9.
    pub fn check_giving(&self) -> io::Result<()> {
        lacks_only_its_notice(self.add_descriptor(0, self.descriptor(), 0))
    }

    fn add_descriptor(&self, id: u64, file: BorrowedFd, number: RawFd) -> io::Result<()> {
        let request = libc::seccomp_notif_addfd {
            id,
            flags: libc::SECCOMP_ADDFD_FLAG_SETFD as u32,
            srcfd: file.as_raw_fd() as u32,
            newfd: number as u32,
            newfd_flags: 0,
        };
        // SAFETY: the struct is the one that this request reads.
        check(unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &request) }).map(drop)
    }

    fn send(&self, id: u64, reply: Reply) -> io::Result<()> {
        let (error, flags) = match reply {
            Reply::Proceed => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Reply::Done => (0, 0),
            Reply::Fail(error) => (-error, 0),
        };
        let mut response = libc::seccomp_notif_resp { id, val: 0, error, flags };
        // SAFETY: the struct is the one that this request reads.
        check(unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) })
            .map(drop)
    }
}

fn lacks_only_its_notice(attempt: io::Result<()>) -> io::Result<()> {
    match attempt {
        Err(error) if error.raw_os_error() == Some(libc::ENOENT) => Ok(()),
        _ => Err(io::ErrorKind::Unsupported.into()),
    }
}
