//! A child's job object on Windows, and the shim as a part of the program's own file.

use super::Activity;
use super::shim::SETTINGS_VARIABLE;
use crate::process::limits::{Allowance, MB};
use crate::process::outcome::{Outcome, STACK_OVERFLOW};
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::ptr::{null, null_mut};
use std::time::Duration;
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_JOB_MEMORY,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED, DETACHED_PROCESS,
};

// `ResumeThread` would need the first thread's handle, which the standard library keeps to itself.
// SAFETY: this is the signature that ntdll exports.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// Each language's build links it in: see `linked_shim`.
pub struct Shim;

impl Shim {
    pub fn new(_root: &Path) -> Self {
        Self
    }

    pub fn is_available(&self) -> bool {
        true
    }

    pub fn reaches(&self, program: &Path) -> bool {
        let name = regex::bytes::Regex::new(SETTINGS_VARIABLE).expect("the pattern is valid");
        std::fs::read(program).is_ok_and(|bytes| name.is_match(&bytes))
    }

    pub fn preload(&self, _command: &mut Command) {}
}

/// A child and its descendants. They end when the job's handle closes, however the grader died.
pub struct Group {
    child: Child,
    job: OwnedHandle,
    /// At the latest reading.
    cpu: Duration,
}

impl Group {
    pub fn spawn(command: &mut Command, allowed: &Allowance, has_shim: bool) -> io::Result<Self> {
        let job = new_job(allowed)?;
        // A hidden console costs a process of its own. The shim gives one to each child that needs it.
        let console = if has_shim { DETACHED_PROCESS } else { CREATE_NO_WINDOW };
        let mut child =
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | console).spawn()?;
        // SAFETY: both handles are open.
        let joined = check(unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) });
        // SAFETY: the handle is open.
        let resumed = joined.and_then(|()| match unsafe { NtResumeProcess(child.as_raw_handle()) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!("it could not be resumed (status {status:#X})"))),
        });
        if resumed.is_err() {
            let _ = child.kill();
        }
        resumed.map(|()| Self { child, job, cpu: Duration::ZERO })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    pub fn kill(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }

    pub fn wait(&mut self) -> io::Result<Outcome> {
        self.child.wait().map(outcome_of)
    }

    /// Windows does not tell whether a process wants a CPU, so work is the use of one since the last reading.
    pub fn activity(&mut self) -> Option<Activity> {
        let mut job = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let mut memory = PROCESS_MEMORY_COUNTERS::default();
        // SAFETY: the handles are open, and each struct is the one that its call fills.
        unsafe {
            let (kind, size) = (JobObjectBasicAccountingInformation, size_of_val(&job) as u32);
            check(QueryInformationJobObject(
                self.job.as_raw_handle(),
                kind,
                (&raw mut job).cast(),
                size,
                null_mut(),
            ))
            .ok()?;
            K32GetProcessMemoryInfo(self.child.as_raw_handle(), &raw mut memory, size_of_val(&memory) as u32);
        }
        let cpu = Duration::from_nanos(100 * (job.TotalUserTime + job.TotalKernelTime).cast_unsigned());
        Some(Activity {
            is_working: cpu > std::mem::replace(&mut self.cpu, cpu),
            cpu,
            memory: memory.PeakWorkingSetSize as u64,
            processes: job.ActiveProcesses.into(),
        })
    }
}

/// Readings name an overrun. These limits stop what is too quick for them.
fn new_job(allowed: &Allowance) -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | JOB_OBJECT_LIMIT_ACTIVE_PROCESS
        | JOB_OBJECT_LIMIT_JOB_MEMORY;
    limits.BasicLimitInformation.ActiveProcessLimit = allowed.processes as u32 + 1;
    // Memory that is committed and never touched counts here, so this leaves room for it.
    limits.JobMemoryLimit = usize::try_from(2 * allowed.memory + 512 * MB).unwrap_or(usize::MAX);
    // SAFETY: nothing else owns the new handle, and the struct is the one that this kind of call reads.
    unsafe {
        let job = CreateJobObjectW(null(), null());
        check((!job.is_null()).into())?;
        let job = OwnedHandle::from_raw_handle(job);
        let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        check(SetInformationJobObject(job.as_raw_handle(), kind, (&raw const limits).cast(), size))?;
        Ok(job)
    }
}

/// Turns a call's 0 into its error.
fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Puts a helper beyond Ctrl-C.
pub fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | DETACHED_PROCESS);
}

/// Its job has ended it already.
pub fn kill_abandoned(_child: u32) {}

fn outcome_of(status: ExitStatus) -> Outcome {
    let code = status.code().unwrap_or(0);
    let what = match code.cast_unsigned() {
        0xC000_0005 => "crashed with an access violation".to_owned(),
        0xC000_001D => "crashed on an illegal instruction".to_owned(),
        0xC000_0094 => "crashed with a division by zero".to_owned(),
        0xC000_00FD => STACK_OVERFLOW.to_owned(),
        0xC000_0409 => "aborted".to_owned(),
        0xC000_007B | 0xC000_0135 | 0xC000_0139 => {
            return Outcome::Fault(
                "a library that it needs is not on PATH, or another of that name is".to_owned(),
            );
        }
        exception @ 0xC000_0000..=0xC000_FFFF => format!("crashed with exception {exception:#X}"),
        _ => return Outcome::Exited(code),
    };
    Outcome::Crashed { what, trace: Vec::new() }
}
