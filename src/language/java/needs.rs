//! What a program needs of its JVM, read from what its classes name.

use super::class_file::{ClassFile, Member};
use super::stand_ins;
use crate::common::files::Files;
use crate::common::paths;

/// Packages that keep nothing from one game for the next, but for what [`LASTING`] lists and
/// what the host puts back: the standard streams, properties, locale, time zone and working folder.
const FORGETFUL_PACKAGES: &[&str] = &[
    "java/io",
    "java/lang",
    "java/lang/runtime",
    "java/math",
    "java/nio",
    "java/nio/charset",
    "java/nio/file",
    "java/text",
    "java/time",
    "java/time/format",
    "java/time/temporal",
    "java/util",
    "java/util/concurrent/atomic",
    "java/util/function",
    "java/util/random",
    "java/util/regex",
    "java/util/stream",
];

/// The beginnings of the names of other members that keep nothing.
const FORGETFUL: &[&str] = &[
    "java/awt/Dimension.",
    "java/awt/Point.",
    "java/lang/Runtime.getRuntime",
    "java/lang/Thread.currentThread",
    "java/lang/Thread.interrupt",
    "java/lang/Thread.isInterrupted",
    "java/lang/invoke/LambdaMetafactory.",
    "java/lang/invoke/ConstantBootstraps.",
    "java/net/URL.get",
    "java/net/URL.openStream",
    "java/net/URL.toURI",
    "java/security/SecureRandom.<init>",
    "java/security/SecureRandom.next",
    "java/util/concurrent/ConcurrentHashMap.<init>",
    "java/util/concurrent/CopyOnWriteArrayList.",
    "java/util/concurrent/TimeUnit.",
    // NetBeans writes these into every `catch`.
    "java/util/logging/Level.",
    "java/util/logging/Logger.getLogger",
    "java/util/logging/Logger.log",
];

/// The beginnings of the names of members that start threads, reach past the host, or last.
const LASTING: &[&str] = &[
    "java/io/File.deleteOnExit",
    "java/io/FileDescriptor.",
    "java/lang/ProcessHandle.",
    "java/lang/Runtime.",
    "java/lang/System.load",
    "java/lang/System.setIn",
    "java/lang/System.setSecurityManager",
    "java/lang/Thread.",
    "java/lang/Thread$",
    "java/lang/ThreadGroup.",
    "java/util/Timer.",
];

pub struct Needs {
    /// It may leave something in its JVM that the next game could notice.
    pub own_jvm: bool,
    /// It makes a collection whose order the JVM draws at random.
    pub set_order: bool,
    pub preview_features: bool,
}

impl Needs {
    pub fn of(classes: &Files) -> Self {
        let read: Vec<ClassFile> = classes.values().filter_map(|bytes| ClassFile::read(bytes)).collect();
        let members: Vec<Member> = read.iter().flat_map(ClassFile::members).collect();
        let is_own = |owner: &str| owner.starts_with('[') || classes.contains_key(&format!("{owner}.class"));
        let opens_device = read.iter().flat_map(ClassFile::texts).any(|text| text.starts_with(b"/dev/"));
        Self {
            own_jvm: read.len() < classes.len()
                || opens_device
                || members.iter().any(|member| !is_own(&member.owner) && may_last(member)),
            set_order: members.iter().any(makes_salted_collection),
            preview_features: read.iter().any(ClassFile::uses_preview),
        }
    }
}

fn may_last(member: &Member) -> bool {
    let name = format!("{}.{}", member.owner, member.name);
    let is_among = |beginnings: &[&str]| beginnings.iter().any(|beginning| name.starts_with(beginning));
    if stand_ins::is_redirected(member) || is_among(FORGETFUL) {
        return false;
    }
    is_among(LASTING)
        || member.name.starts_with("parallel")
        || !FORGETFUL_PACKAGES.contains(&paths::folder_of(&member.owner))
}

fn makes_salted_collection(member: &Member) -> bool {
    match member.owner.as_str() {
        "java/util/Set" | "java/util/Map" => ["of", "ofEntries", "copyOf"].contains(&member.name.as_str()),
        _ => member.name.starts_with("toUnmodifiable"),
    }
}
