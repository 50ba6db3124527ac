//! A compiler that stays up between builds, since javac spends most of its time starting.

use super::jdk::{Compiled, Jdk, compiler_heap};
use crate::common::error::Result;
use crate::common::files::Files;
use crate::common::parallel::lock;
use crate::common::{parallel, text};
use crate::language::BuildSettings;
use crate::language::wire;
use crate::process::{Child, Scratch};
use std::sync::Mutex;

const SOURCE_NAME: &str = "WarmCompiler.java";
/// A build takes a small part of a submission's time, so one compiler keeps this many cores busy.
const CORES_PER_COMPILER: usize = 4;

/// Each is started when first needed.
pub struct WarmCompilers(Vec<Mutex<Option<WarmCompiler>>>);

struct WarmCompiler {
    child: Child,
    _folder: Scratch,
}

impl WarmCompilers {
    pub fn new() -> Self {
        Self((0..parallel::cores().div_ceil(CORES_PER_COMPILER)).map(|_| Mutex::new(None)).collect())
    }

    /// `None` if anything unusual happened. The verdict is then javac's to give, and the next build
    /// gets a new compiler.
    pub fn compile(
        &self,
        jdk: &Jdk,
        settings: &BuildSettings,
        options: &[String],
        units: &Files,
    ) -> Option<Compiled> {
        let free = self.0.iter().find_map(|slot| slot.try_lock().ok());
        let mut slot = free.unwrap_or_else(|| lock(&self.0[0]));
        let mut compiler = slot.take().or_else(|| WarmCompiler::start(jdk, settings).ok()?)?;
        let compiled = compiler.compile(options, units)?;
        *slot = Some(compiler);
        Some(compiled)
    }
}

impl WarmCompiler {
    fn start(jdk: &Jdk, settings: &BuildSettings) -> Result<Option<Self>> {
        let source = include_bytes!("WarmCompiler.java").to_vec();
        let folder = settings.launcher.scratch(&Files::from([(SOURCE_NAME.to_owned(), source)]))?;
        let mut command = jdk.java(compiler_heap(&settings.limits));
        command.arguments.push(SOURCE_NAME.into());
        command.wait_marker = Some(wire::WAITING);
        command.folder = folder.path().to_owned();
        command.limits = settings.limits.clone();
        let (child, opening) = settings.launcher.spawn(&command)?;
        Ok(opening.end.is_none().then_some(Self { child, _folder: folder }))
    }

    fn compile(&mut self, options: &[String], units: &Files) -> Option<Compiled> {
        let files = units.iter().flat_map(|(name, text)| [name.as_bytes(), text]);
        let fields = options.iter().map(String::as_bytes).chain([[].as_slice()]).chain(files);
        self.child.renew_limits();
        let mut answer = self.child.send(&wire::order("compile", fields)).ok()?;
        let reports = wire::take_reports(&mut answer.text);
        match reports.last().filter(|_| answer.end.is_none())?.subject.as_str() {
            "built" => {
                let classes = reports.iter().filter(|report| report.subject == "class");
                let class = |report: &wire::Report| {
                    Some((report.fields.first()?.clone(), text::from_hex(report.fields.get(1)?)?))
                };
                classes.map(class).collect::<Option<Files>>().map(Compiled::Classes)
            }
            "failed" if answer.text.contains(": error: ") => Some(Compiled::Errors(answer.text)),
            _ => None,
        }
    }
}
