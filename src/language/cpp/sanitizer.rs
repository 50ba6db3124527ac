//! Runs a program under AddressSanitizer, and reads its report.

use crate::common::text;
use crate::language::native;
use crate::model::program::FailureKind;
use regex::Regex;
use std::sync::LazyLock;

pub const FLAGS: [&str; 2] = ["-fsanitize=address", "-fno-omit-frame-pointer"];

/// How many times a spec's CPU time and memory such a program may use.
pub const OVERHEAD: u32 = 4;

/// LeakSanitizer traces the program, which isolation forbids: `support/leaks.c` does its work.
/// The rest makes every compiler's sanitizer find the same errors.
pub const OPTIONS: &str = "detect_leaks=0:symbolize=0:color=never:print_legend=0:verify_asan_link_order=0:\
    detect_stack_use_after_return=1:detect_container_overflow=0:detect_odr_violation=0:handle_sigfpe=0:\
    allocator_may_return_null=1:quarantine_size_mb=64:abort_on_error=0";

/// What the sanitizer found.
pub struct Report {
    pub kind: FailureKind,
    /// Completes "The program …".
    pub what: String,
    /// Addresses in the program's file, innermost first.
    pub trace: Vec<u64>,
}

/// Moves the report, if there is one, out of what a program printed.
pub fn take_report(printed: &mut String) -> Option<Report> {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r"(?:AddressSanitizer:DEADLYSIGNAL\n)*(?:={65}\n)?",
            r"==\d+==ERROR: AddressSanitizer: (?:attempting )?(?<error>[\w-]+)(?<rest>.*)",
        ))
        .unwrap()
    });
    static FRAME: LazyLock<Regex> = LazyLock::new(|| {
        let program = regex::escape(&native::program_name());
        Regex::new(&format!(r"(?m)^ +#\d+ .*\b{program}(?::\w+)?\+0x([0-9a-f]+)\)")).unwrap()
    });
    let heading = HEADING.captures(printed)?;
    let start = heading.get_match().start();
    let report = &printed[start..];
    // Further stacks, after an empty line, tell where the block was allocated and freed.
    let first_stack = report.split("\n\n").next().unwrap_or(report);
    let addresses =
        FRAME.captures_iter(first_stack).filter_map(|frame| u64::from_str_radix(&frame[1], 16).ok());
    let trace = addresses.collect();
    let (kind, what) = describe(&heading["error"], &heading["rest"], report);
    printed.truncate(start);
    Some(Report { kind, what, trace })
}

fn describe(error: &str, rest: &str, report: &str) -> (FailureKind, String) {
    let used = match (report.contains("WRITE of size"), report.contains("READ of size")) {
        (true, _) => "wrote to",
        (_, true) => "read",
        _ => "used",
    };
    let what = match error {
        "stack-overflow" => return (FailureKind::Crash, "crashed by running out of stack space".to_owned()),
        "out" | "out-of-memory" | "allocator" => {
            return (FailureKind::Overrun, native::OUT_OF_MEMORY.to_owned());
        }
        "leak" => {
            let bytes = rest.split_whitespace().find_map(|word| word.parse().ok()).unwrap_or(0);
            format!("allocated {} that it never freed", text::count(bytes, "byte"))
        }
        "heap-buffer-overflow" => format!("{used} memory outside a block that it had allocated"),
        "stack-buffer-overflow" | "stack-buffer-underflow" | "dynamic-stack-buffer-overflow" => {
            format!("{used} memory outside a local array or variable")
        }
        "global-buffer-overflow" => format!("{used} memory outside a global array, variable or string"),
        "heap-use-after-free" => format!("{used} memory that had already been freed"),
        "stack-use-after-return" => format!("{used} a local variable of a function that had returned"),
        "stack-use-after-scope" => format!("{used} a local variable after the end of its scope"),
        "double-free" => "freed the same memory twice".to_owned(),
        "free" => "freed memory at an address that no allocation had returned".to_owned(),
        "alloc-dealloc-mismatch" => {
            let pair = rest.split(['(', ')']).nth(1).unwrap_or_default().replace("operator ", "");
            format!(
                "allocated and freed memory in ways that do not match ({})",
                text::safe_line(&text::clip(&pair, 40))
            )
        }
        "new-delete-type-mismatch" => "deleted an object as another type than it was made with".to_owned(),
        "SEGV" | "BUS" if report.contains("points to the zero page") => "used a null pointer".to_owned(),
        "SEGV" | "BUS" => "used a pointer to memory that is not its own".to_owned(),
        _ if error.ends_with("param-overlap") => "copied memory onto a part of itself".to_owned(),
        _ => format!("made a memory error ({})", text::clip(error, 60)),
    };
    (FailureKind::Memory, what)
}
