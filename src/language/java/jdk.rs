//! Finds a JDK, and makes the commands that run its tools.

use crate::common::error::{Result, anyhow, bail};
use crate::common::files::Files;
use crate::process::{Command, Limits};
use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const OLDEST: u32 = 11;

const HOW_TO_INSTALL: &str = "Install one (Debian, Ubuntu: `sudo apt install default-jdk-headless`; \
    macOS: `brew install --cask temurin`; Windows: `winget install EclipseAdoptium.Temurin.25.JDK`), \
    or set JAVA_HOME to the folder of one.";

/// A short-lived JVM is quickest with the simple collector and compiler. The properties make it the
/// same on every machine.
const OPTIONS: &[&str] = &[
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism",
    "-Xms16m",
    "-Xlog:disable",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Duser.timezone=UTC",
    "-Duser.home=.",
    "-Djava.io.tmpdir=.",
    "-Djava.awt.headless=true",
];

/// Threads that a turn need not wait for, named as the kernel cuts them short.
const SERVICE_THREADS: &[&str] = &[
    "C1 Compiler",
    "Common-Cleaner",
    "Finalizer",
    "Monitor Deflati",
    "Notification Th",
    "Reference Handl",
    "Service Thread",
    "Signal Dispatch",
    "Sweeper thread",
    "VM Periodic",
    "mazegrade flush",
];

#[derive(Clone)]
pub struct Jdk {
    home: PathBuf,
    /// As in `17.0.15`.
    pub version: String,
    /// As in `17`.
    pub release: u32,
    readable: Vec<PathBuf>,
}

impl Jdk {
    /// The JDK in `JAVA_HOME`, or else the one whose `javac` is on the path.
    pub fn find() -> Result<Self> {
        let on_path =
            which::which("javac").ok().and_then(|javac| Some(real(&javac).ancestors().nth(2)?.into()));
        let homes = std::env::var_os("JAVA_HOME").map(PathBuf::from).into_iter().chain(on_path.clone());
        // The `javac` on the path may only be a stub that looks in these folders, as on macOS and Windows.
        let mut found: Vec<Self> = homes.filter_map(|home| Self::at(&home)).collect();
        if found.is_empty() && on_path.is_some() {
            found = installed();
        }
        if let Some(jdk) = found.iter().find(|jdk| jdk.release >= OLDEST) {
            return Ok(jdk.clone());
        }
        if let Some(old) = found.first() {
            bail!(
                "Java submissions need JDK {OLDEST} or later, and this is {}. {HOW_TO_INSTALL}",
                old.version
            );
        }
        Err(anyhow!("Java submissions need a JDK, and no `javac` was found. {HOW_TO_INSTALL}"))
    }

    pub fn at(home: &Path) -> Option<Self> {
        let home = real(home);
        let version = version_of(&home)?;
        // Java 8 calls itself 1.8.
        let mut numbers = version.split(|letter: char| !letter.is_ascii_digit()).filter(|part| *part != "1");
        let release = numbers.next()?.parse().ok()?;
        let jdk = Self { readable: readable(&home), version, release, home };
        jdk.tool("javac").is_file().then_some(jdk)
    }

    /// Its public classes, as in `java.util.Scanner`. They are read from the signatures that it keeps for `--release`.
    pub fn classes(&self) -> BTreeSet<String> {
        let file = std::fs::File::open(self.home.join("lib/ct.sym")).ok();
        let Some(signatures) = file.and_then(|file| zip::ZipArchive::new(std::io::BufReader::new(file)).ok())
        else {
            return BTreeSet::new();
        };
        let class = |path: &str| {
            let start = path.find("/java/").or(path.find("/javax/"))?;
            Some(path[start + 1..].strip_suffix(".sig")?.replace('/', "."))
        };
        signatures.file_names().flatten().filter_map(|path| class(&path)).collect()
    }

    /// Starts `java` with a heap of at most so many megabytes.
    pub fn java(&self, heap: u64) -> Command {
        self.command("java", "", heap)
    }

    pub fn javac(&self, heap: u64) -> Command {
        self.command("javac", "-J", heap)
    }

    fn command(&self, tool: &str, prefix: &str, heap: u64) -> Command {
        let options = OPTIONS.iter().map(|option| (*option).to_owned()).chain([format!("-Xmx{heap}m")]);
        Command {
            program: self.tool(tool),
            arguments: options.map(|option| OsString::from(format!("{prefix}{option}"))).collect(),
            // The locale decides how the JVM spells file names, and a class may be named in any script.
            environment: vec![("LC_ALL".to_owned(), "C.UTF-8".into())],
            readable: self.readable.clone(),
            service_threads: SERVICE_THREADS.iter().map(|name| (*name).to_owned()).collect(),
            ..Command::default()
        }
    }

    fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(format!("{name}{EXE_SUFFIX}"))
    }
}

/// What its compiler made of some sources.
pub enum Compiled {
    Classes(Files),
    /// All that the compiler said.
    Errors(String),
}

/// The rest of a compiler's memory is for the JVM itself.
pub fn compiler_heap(limits: &Limits) -> u64 {
    (limits.compile_memory_mb / 2).max(32)
}

/// The JDKs in the usual places, the newest first.
pub fn installed() -> Vec<Jdk> {
    let places = [
        "/usr/lib/jvm",
        "/Library/Java/JavaVirtualMachines",
        r"C:\Program Files\Java",
        r"C:\Program Files\Eclipse Adoptium",
    ];
    let folders = places.iter().filter_map(|place| std::fs::read_dir(place).ok()).flatten().flatten();
    let homes = folders.flat_map(|folder| [folder.path(), folder.path().join("Contents/Home")]);
    let mut found: Vec<Jdk> = homes.filter_map(|home| Jdk::at(&home)).collect();
    found.sort_by(|a, b| (b.release, &b.home).cmp(&(a.release, &a.home)));
    found
}

/// Read without starting a JVM. Some builds have no `release` file, but all since Java 9 have this jar.
fn version_of(home: &Path) -> Option<String> {
    let value = |text: String, key: &str| {
        Some(text.lines().find_map(|line| line.strip_prefix(key))?.trim_matches('"').to_owned())
    };
    if let Ok(facts) = std::fs::read_to_string(home.join("release")) {
        return value(facts, "JAVA_VERSION=");
    }
    let mut jar = zip::ZipArchive::new(std::fs::File::open(home.join("lib/jrt-fs.jar")).ok()?).ok()?;
    let manifest = std::io::read_to_string(jar.by_name("META-INF/MANIFEST.MF").ok()?).ok()?;
    value(manifest, "Implementation-Version: ")
}

/// The JDK's folder, and the settings that Linux distributions keep outside it behind links.
fn readable(home: &Path) -> Vec<PathBuf> {
    let entries = ["conf", "lib"].into_iter().flat_map(|folder| walkdir::WalkDir::new(home.join(folder)));
    let links = entries.flatten().filter(walkdir::DirEntry::path_is_symlink);
    let targets = links.filter_map(|link| link.path().canonicalize().ok());
    targets.filter(|target| !target.starts_with(home)).chain([home.to_owned()]).collect()
}

/// Follows links. The JVM cannot start from the `\\?\` form that this gives a path on Windows.
fn real(path: &Path) -> PathBuf {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    real.to_str().and_then(|text| text.strip_prefix(r"\\?\")).map_or_else(|| real.clone(), PathBuf::from)
}
