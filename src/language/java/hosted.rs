//! A student's classes, ready to run under the grader's host in a JVM.

use super::crash;
use super::diagnostics::OwnNames;
use super::jdk::Jdk;
use super::needs::Needs;
use crate::common::text;
use crate::language::BuildSettings;
use crate::language::launched::Runtime;
use crate::language::reused::{DATA, Host, end_with, seed_arguments};
use crate::language::wire::{self, Report};
use crate::model::program::{End, Failure, FailureKind, Start, Turn};
use crate::process::{Command, Launcher, Limits, Scratch};
use std::ffi::OsString;
use std::rc::Rc;
use std::sync::Arc;

/// What a JVM takes for itself, on top of the limits that a student's program is promised.
const JVM_MEMORY_MB: u64 = 256;
const JVM_THREADS: u64 = 24;

/// Three times the JVM's own counts of calls.
const LATER_COMPILING: [&str; 3] = [
    "-XX:Tier3InvocationThreshold=600",
    "-XX:Tier3MinInvocationThreshold=300",
    "-XX:Tier3CompileThreshold=6000",
];

/// Where in a build's folder the classes are.
pub const CLASSES: &str = "classes";
/// And where the jars are, for the files in them that are no classes.
pub const JARS: &str = "jars";

pub struct Hosted {
    pub jdk: Jdk,
    pub limits: Limits,
    /// The host's classes, which all builds share and none can write to.
    pub host: Arc<Scratch>,
    pub build: Scratch,
    pub main_class: String,
    pub own_names: OwnNames,
    pub needs: Needs,
}

/// The settings under which a JVM leaves its program the whole of the spec's limits.
pub fn with_room_for_jvm(settings: &BuildSettings) -> BuildSettings {
    let mut settings = settings.clone();
    settings.limits.memory_mb += JVM_MEMORY_MB;
    settings.limits.processes += JVM_THREADS;
    settings
}

impl Hosted {
    /// Starts one of the host's main classes, with the arguments that they all take.
    fn host_command(&self, host_class: &str) -> Command {
        // Equal identity hashes make a HashSet of enums or plain objects iterate alike in every JVM.
        let mut options = vec!["-Xss2m", "-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=2"];
        // A JVM that is warm would otherwise leave the student's line out of a repeated exception.
        options.push("-XX:-OmitStackTraceInFastThrow");
        // Each game loads the student's classes anew, so most of their methods are not worth compiling.
        options.extend(LATER_COMPILING);
        if self.needs.preview_features {
            options.push("--enable-preview");
        }
        if self.needs.set_order {
            options.push("-Dmazegrade.pinSetOrder=true");
            // Compiled code would have the JVM's own order built in.
            options.push("-XX:CompileCommand=quiet");
            options.push("-XX:CompileCommand=exclude,java.util.ImmutableCollections*::*");
            options.extend((self.jdk.release >= 23).then_some("--sun-misc-unsafe-memory-access=allow"));
        }
        // With threads, or a way round System.in, a read is not where the turn ends.
        let wait_marker = (!self.needs.own_jvm).then_some(wire::WAITING);
        options.extend(wait_marker.map(|_| "-Dmazegrade.announceWaits=true"));
        let class_path = [self.host.path().to_owned(), ".".into(), self.build.path().join(JARS).join("*")];
        let class_path = std::env::join_paths(class_path).unwrap_or_default();
        let mut command = self.jdk.java(self.limits.memory_mb.max(16));
        command.arguments.extend(options.into_iter().map(OsString::from));
        command.arguments.extend([
            "-cp".into(),
            class_path,
            format!("mazegrade.host.{host_class}").into(),
            self.build.path().join(CLASSES).into(),
            self.main_class.clone().into(),
            (self.limits.sleep_seconds as u64).to_string().into(),
        ]);
        command.wait_marker = wait_marker;
        command.readable.extend([self.host.path().to_owned(), self.build.path().to_owned()]);
        command
    }
}

impl Host for Hosted {
    const NAME: &str = "Java";

    fn serving_command(&self) -> Command {
        let mut command = self.host_command("ReusedHost");
        command.arguments.push(self.build.path().join(DATA).into());
        command
    }

    fn read_reports(&self, turn: &mut Turn) -> Vec<Report> {
        let reports = wire::take_reports(&mut turn.text);
        end_with(turn, crash::failure(&reports, &self.own_names, &self.limits));
        reports
    }
}

impl Runtime for Rc<Hosted> {
    fn command(&self, start: &Start) -> Command {
        let mut command = self.host_command("Host");
        command.arguments.extend(seed_arguments(start).map(OsString::from));
        command
    }

    fn read_crash(&self, turn: &mut Turn) {
        self.read_reports(turn);
        let complaints =
            ["Error occurred during initialization of", "Error: Could not", "#\n# There is insufficient"];
        if turn.end == Some(End::Exited(1)) && complaints.iter().any(|start| turn.text.starts_with(start)) {
            let said = text::safe_line(&text::clip(std::mem::take(&mut turn.text).trim(), 200));
            let what = format!("could not be run, because Java did not start ({said})");
            turn.end = Some(End::Failed(Failure { kind: FailureKind::Surroundings, what, place: None }));
        }
    }

    fn takes_seed(&self, _: &Launcher) -> bool {
        true
    }
}
