//! Real programs under the launcher. Each C++ file here does what its first argument names.
//! Isolation is tested from the command line, in `tests/isolation.rs`.

mod limits;
mod pinning;
mod portable;
mod turns;

use super::{Child, Command, Launcher, Pin, Role, Scratch};
use crate::common::files::Files;
use crate::model::program::{End, Turn};

struct Built {
    launcher: Launcher,
    folder: Scratch,
}

impl Built {
    fn new(source: &str) -> Self {
        Self::under(Launcher::new(true).unwrap(), source)
    }

    /// The same program on the Linux path and on the portable one.
    fn on_both_paths(source: &str) -> [Self; 2] {
        [Self::new(source), Self::portable(source)]
    }

    fn portable(source: &str) -> Self {
        Self::under(Launcher::portable().unwrap(), source)
    }

    fn under(launcher: Launcher, source: &str) -> Self {
        let folder = launcher.scratch(&Files::from([("main.cpp".to_owned(), source.into())])).unwrap();
        let compile = Command {
            program: which::which("g++").unwrap(),
            arguments: ["-g", "-pthread", "main.cpp", "-o", "main"].map(Into::into).into(),
            folder: folder.path().to_owned(),
            ..Command::default()
        };
        let finished = launcher.run(&compile).unwrap();
        assert_eq!(finished.end, End::Exited(0), "{}", finished.output);
        Self { launcher, folder }
    }

    fn command(&self, mode: &str) -> Command {
        Command {
            program: self.folder.path().join("main"),
            arguments: vec![mode.into()],
            folder: self.folder.path().to_owned(),
            role: Role::Student,
            pin: Some(Pin { seed: 1, force: false }),
            ..Command::default()
        }
    }

    fn spawn(&self, mode: &str) -> (Child, Turn) {
        self.launcher.spawn(&self.command(mode)).unwrap()
    }
}
