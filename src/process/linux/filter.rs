//! The seccomp filter: the system calls that a child is refused, and those that its supervisor sees.

use super::host::Host;
use super::notice::Listener;
use super::sys::check;
use super::wire::Order;
use libc::*;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

/// What a call gets.
#[derive(Clone, Copy)]
enum Answer {
    Allow,
    Refuse(c_int),
    /// It does nothing, and reports success.
    Pretend,
    /// It is held until the supervisor answers.
    Notify,
}
use Answer::{Allow, Notify, Pretend, Refuse};

/// A test of an argument's low 32 bits: its position, a mask, and what the masked bits are or are not.
#[derive(Clone, Copy)]
enum Test {
    Is(u32, u32, u32),
    IsNot(u32, u32, u32),
}

fn is(argument: u32, value: u32) -> Test {
    Test::Is(argument, u32::MAX, value)
}

/// Numbered alike on every architecture, though `libc` does not name it for all.
pub const FCHMODAT2: c_long = 452;
/// Calls from this one on are newer than this filter, so a child must do without them.
const FIRST_UNKNOWN: u32 = 453;

/// The calls that only x86-64 has, beside their newer forms.
#[cfg(target_arch = "x86_64")]
pub mod old {
    use libc::*;
    pub const ARCHITECTURE: u32 = 0xC000_003E;
    pub const FORKS: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const OPEN: &[c_long] = &[SYS_open];
    pub const MKDIR: &[c_long] = &[SYS_mkdir];
    pub const CHMOD: &[c_long] = &[SYS_chmod];
    pub const RENAME: &[c_long] = &[SYS_rename];
    pub const RENAMEAT: &[c_long] = &[SYS_renameat];
    pub const POLL: &[c_long] = &[SYS_poll];
    pub const SELECT: &[c_long] = &[SYS_select];
    pub const OWNERS_AND_TIMES: &[c_long] = &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
    pub const PRIVILEGED: &[c_long] = &[SYS_iopl, SYS_ioperm, SYS_uselib, SYS_modify_ldt, SYS_inotify_init];
}

#[cfg(target_arch = "aarch64")]
pub mod old {
    use libc::c_long;
    pub const ARCHITECTURE: u32 = 0xC000_00B7;
    pub const FORKS: &[c_long] = &[];
    pub const OPEN: &[c_long] = &[];
    pub const MKDIR: &[c_long] = &[];
    pub const CHMOD: &[c_long] = &[];
    pub const RENAME: &[c_long] = &[];
    pub const RENAMEAT: &[c_long] = &[38];
    pub const POLL: &[c_long] = &[];
    pub const SELECT: &[c_long] = &[];
    pub const OWNERS_AND_TIMES: &[c_long] = &[];
    pub const PRIVILEGED: &[c_long] = &[];
}

pub const SIGNALS: &[c_long] = &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

/// Calls that reach other processes, the network, or state that would outlive the run.
#[rustfmt::skip]
const FORBIDDEN: &[c_long] = &[
    SYS_socket, SYS_connect, SYS_bind, SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_kcmp,
    SYS_process_madvise, SYS_process_mrelease, SYS_pidfd_getfd, SYS_migrate_pages, SYS_move_pages,
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_msgget,
    SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink, SYS_add_key, SYS_request_key, SYS_keyctl,
    SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot, SYS_open_tree, SYS_move_mount,
    SYS_fsopen, SYS_fspick, SYS_mount_setattr, SYS_open_by_handle_at, SYS_bpf, SYS_perf_event_open,
    SYS_userfaultfd, SYS_syslog, SYS_fanotify_init, SYS_inotify_init1, SYS_quotactl, SYS_quotactl_fd,
];

/// A filter under construction. The first rule that fits a call decides.
struct Filter(Vec<sock_filter>);

impl Filter {
    fn new() -> Self {
        let mut filter = Self(Vec::new());
        filter.load(4);
        filter.jump(BPF_JEQ, old::ARCHITECTURE, 1, 0);
        filter.answer(Refuse(ENOSYS));
        filter.load(0);
        filter
    }

    fn push(&mut self, code: u32, k: u32) {
        self.0.push(sock_filter { code: code as u16, jt: 0, jf: 0, k });
    }

    fn load(&mut self, offset: u32) {
        self.push(BPF_LD | BPF_W | BPF_ABS, offset);
    }

    fn jump(&mut self, comparison: u32, k: u32, if_true: usize, if_false: usize) {
        let code = (BPF_JMP | comparison | BPF_K) as u16;
        self.0.push(sock_filter { code, jt: if_true as u8, jf: if_false as u8, k });
    }

    fn answer(&mut self, answer: Answer) {
        let value = match answer {
            Allow => SECCOMP_RET_ALLOW,
            Refuse(error) => SECCOMP_RET_ERRNO | error as u32,
            Pretend => SECCOMP_RET_ERRNO,
            Notify => SECCOMP_RET_USER_NOTIF,
        };
        self.push(BPF_RET | BPF_K, value);
    }

    fn always(&mut self, calls: &[c_long], answer: Answer) {
        for (index, &call) in calls.iter().enumerate() {
            let later = calls.len() - index - 1;
            self.jump(BPF_JEQ, call as u32, later, usize::from(later == 0));
        }
        if !calls.is_empty() {
            self.answer(answer);
        }
    }

    fn when(&mut self, calls: &[c_long], tests: &[Test], answer: Answer) {
        for &call in calls {
            self.jump(BPF_JEQ, call as u32, 0, 3 * tests.len() + 2);
            for (index, &test) in tests.iter().enumerate() {
                let (Test::Is(argument, mask, value) | Test::IsNot(argument, mask, value)) = test;
                let past_answer = 3 * (tests.len() - index - 1) + 1;
                self.load(16 + 8 * argument);
                self.push(BPF_ALU | BPF_AND | BPF_K, mask);
                match test {
                    Test::Is(..) => self.jump(BPF_JEQ, value, 0, past_answer),
                    Test::IsNot(..) => self.jump(BPF_JEQ, value, past_answer, 0),
                }
            }
            self.answer(answer);
            self.load(0);
        }
    }

    /// The calls by which a program waits for input or for time to pass.
    fn watch(&mut self, order: &Order) {
        if order.has_input {
            self.when(&[SYS_read, SYS_readv], &[is(0, 0)], Notify);
            self.when(&[SYS_ioctl], &[is(0, 0), is(1, FIONREAD as u32)], Notify);
            self.when(&[SYS_epoll_ctl], &[is(2, 0)], Notify);
            self.always(&[&[SYS_ppoll, SYS_pselect6], old::POLL, old::SELECT].concat(), Notify);
        }
        if order.command.pin.is_some() {
            // The shim asks for a virtual sleep with a null pointer.
            self.when(&[SYS_nanosleep], &[is(0, 0)], Notify);
            let is_wait = Test::Is(1, FUTEX_CMD_MASK as u32, FUTEX_WAIT_BITSET as u32);
            self.when(&[SYS_futex], &[is_wait, Test::IsNot(3, u32::MAX, 0)], Notify);
        }
    }

    fn isolate(&mut self, host: &Host) {
        self.jump(BPF_JGE, FIRST_UNKNOWN, 0, 1);
        self.answer(Refuse(ENOSYS));
        // A filter cannot see these calls' arguments. Programs fall back to the older ones.
        self.always(&[SYS_openat2, SYS_io_uring_setup, SYS_pidfd_send_signal], Refuse(ENOSYS));
        // A pair of datagram sockets could send to any socket that has a path.
        let is_not_kind = |kind| Test::IsNot(1, 0xF, kind as u32);
        self.when(&[SYS_socketpair], &[is_not_kind(SOCK_STREAM), is_not_kind(SOCK_SEQPACKET)], Refuse(EPERM));
        self.when(&[SYS_socketpair], &[Test::IsNot(0, u32::MAX, AF_UNIX as u32)], Refuse(EPERM));
        self.always(&[FORBIDDEN, old::PRIVILEGED].concat(), Refuse(EPERM));
        self.when(&[SYS_clone], &[Test::IsNot(0, CLONE_NEWUSER as u32, 0)], Refuse(EPERM));
        self.guard_processes(host);
        self.guard_files(host);
    }

    fn guard_processes(&mut self, host: &Host) {
        // Besides reaching others, these would let a child pass for starved of CPU.
        let priorities = [SYS_setpriority, SYS_ioprio_set, SYS_sched_setscheduler, SYS_sched_setparam];
        self.always(&[&priorities[..], &[SYS_sched_setattr, SYS_sched_setaffinity]].concat(), Pretend);
        self.when(&[SYS_prlimit64], &[Test::IsNot(0, u32::MAX, 0)], Refuse(EPERM));
        // The supervisor must be able to look into it.
        self.when(&[SYS_prctl], &[is(0, PR_SET_DUMPABLE as u32)], Pretend);
        // These have the kernel signal a process of the caller's choice, or hold up others' opens.
        const F_SETOWN_EX: c_int = 15;
        for request in [F_SETOWN, F_SETOWN_EX, F_SETLEASE] {
            self.when(&[SYS_fcntl], &[is(1, request as u32)], Refuse(EPERM));
        }
        if !host.has_notices && !host.has_namespaces {
            self.when(SIGNALS, &[Test::IsNot(0, u32::MAX, std::process::id())], Refuse(EPERM));
        }
    }

    /// What Landlock leaves open: a file's attributes, and in its early versions more.
    fn guard_files(&mut self, host: &Host) {
        let harmless = [FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
        self.when(
            &[SYS_ioctl],
            &harmless.map(|request| Test::IsNot(1, u32::MAX, request as u32)),
            Refuse(ENOTTY),
        );
        // Space kept beyond a file's end would escape the limit on size.
        self.when(&[SYS_fallocate], &[Test::IsNot(1, u32::MAX, 0)], Refuse(EOPNOTSUPP));
        let attributes = [SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr];
        self.always(&[&attributes[..], &[SYS_fremovexattr]].concat(), Refuse(EOPNOTSUPP));
        let others = [SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_sync, SYS_syncfs];
        self.always(&[&others, old::OWNERS_AND_TIMES].concat(), Pretend);
        // The supervisor could not measure a folder that can be filled but not listed.
        self.always(&[SYS_umask], Pretend);
        self.when(old::MKDIR, &[Test::Is(1, 0o700, 0o300)], Refuse(EACCES));
        self.when(&[SYS_mkdirat], &[Test::Is(2, 0o700, 0o300)], Refuse(EACCES));
        // A lock on a toolchain's file would hold up other students' builds.
        self.always(&[SYS_flock], Pretend);
        if host.uses_view() || host.landlock == 0 {
            return;
        }
        if host.has_notices {
            self.always(&[&[SYS_fchmod, SYS_fchmodat, FCHMODAT2], old::CHMOD].concat(), Notify);
        }
        if host.has_notices && host.landlock < 2 {
            self.always(&[&[SYS_renameat2], old::RENAME, old::RENAMEAT].concat(), Notify);
        }
        if host.landlock < 3 {
            self.always(&[SYS_truncate], Refuse(EACCES));
            for mode in [O_RDONLY, O_WRONLY | O_RDWR] {
                let truncates = |flags| Test::Is(flags, (O_TRUNC | 3) as u32, (O_TRUNC | mode) as u32);
                self.when(old::OPEN, &[truncates(1)], Refuse(EACCES));
                self.when(&[SYS_openat], &[truncates(2)], Refuse(EACCES));
            }
        }
    }

    /// Returns the descriptor on which notices arrive, if asked to listen.
    fn install(mut self, listen: bool) -> io::Result<Option<OwnedFd>> {
        self.answer(Allow);
        rustix::thread::set_no_new_privs(true)?;
        let program = sock_fprog { len: self.0.len() as u16, filter: self.0.as_mut_ptr() };
        let flags = if listen { SECCOMP_FILTER_FLAG_NEW_LISTENER } else { 0 };
        // SAFETY: the program outlives the call, and nothing else owns the descriptor that it returns.
        unsafe {
            let listener =
                check(syscall(SYS_seccomp, c_ulong::from(SECCOMP_SET_MODE_FILTER), flags, &program))?;
            Ok(listen.then(|| OwnedFd::from_raw_fd(listener as c_int)))
        }
    }
}

/// Filters this process and all that it starts. Returns the descriptor on which notices arrive.
pub fn install(host: &Host, order: &Order) -> io::Result<Option<OwnedFd>> {
    let mut filter = Filter::new();
    if host.has_notices {
        filter.watch(order);
    }
    if host.isolates {
        filter.isolate(host);
    }
    // Its flags are in memory, where a filter cannot see them.
    filter.always(&[SYS_clone3], Refuse(ENOSYS));
    if host.has_notices {
        filter.always(&[&[SYS_clone], old::FORKS, SIGNALS].concat(), Notify);
    }
    filter.install(host.has_notices)
}

pub fn try_filter() -> io::Result<()> {
    Filter::new().install(false).map(drop)
}

pub fn try_listener() -> io::Result<Listener> {
    Filter::new().install(true)?.map(Listener::new).ok_or(io::ErrorKind::Unsupported.into())
}
