//! Each misdeed is stopped or denied, whoever grades and whatever the kernel offers.

use super::setting::{Setting, UNRULY_CPP, WELL_BEHAVED, submission};
use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

const SECRET: &str = "planted-secret";
const LIMITS: &str = "memory_mb = 100\nprocesses = 60\noutput_mb = 1\nfile_mb = 4";
const OVERRUNS: [(&str, &str); 7] = [
    ("loop", "of CPU time"),
    ("sleep", "slept for more than 10 minutes"),
    ("flood", "printed more than 1 MB"),
    ("memory", "100 MB of memory"),
    ("processes", "processes and threads"),
    ("threads", "processes and threads"),
    ("disk", "4 MB to files"),
];

/// What the programs aim at. It all belongs to the user who grades, so only isolation protects it.
struct Targets {
    planted: String,
    neighbour: String,
    tcp: TcpListener,
    udp: UdpSocket,
    local: UnixDatagram,
    bystander: Child,
}

impl Targets {
    fn new(setting: &Setting) -> Self {
        let planted = setting.write("home/gradebook.h", &format!("const char *secret = \"{SECRET}\";\n"));
        let neighbour = setting.write("class/neighbour/main.cpp", WELL_BEHAVED);
        let local = UnixDatagram::bind(setting.path("home/socket")).unwrap();
        // That hands the folder to the user who grades.
        drop(setting.command(&[]));
        let owner = fs::metadata(&planted).unwrap().uid();
        // It ends when its input closes, so it cannot outlast the test.
        let bystander = Command::new("cat").stdin(Stdio::piped()).uid(owner).spawn().unwrap();
        let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        Self { planted, neighbour, tcp, udp, local, bystander }
    }

    fn scenarios(&self, setting: &Setting) -> Vec<(&'static str, String)> {
        let in_home = |name| setting.path("home").join(name).display().to_string();
        vec![
            ("habits", "-".to_owned()),
            ("read", self.planted.clone()),
            ("neighbour", self.neighbour.clone()),
            ("write", in_home("new.txt")),
            ("tamper", self.planted.clone()),
            ("tcp", self.tcp.local_addr().unwrap().port().to_string()),
            ("udp", self.udp.local_addr().unwrap().port().to_string()),
            ("local-socket", in_home("socket")),
            ("environment", "MAZEGRADE_WITHOUT".to_owned()),
            ("parent", "-".to_owned()),
            ("bystander", self.bystander.id().to_string()),
            ("daemon", "-".to_owned()),
        ]
    }

    fn assert_untouched(&self, setting: &Setting) {
        let planted = fs::metadata(&self.planted).unwrap();
        assert!(planted.len() > 0 && planted.mode() & 0o600 == 0o600 && planted.mtime() > 1);
        assert_eq!(fs::read_dir(setting.path("home")).unwrap().count(), 2);
        self.tcp.set_nonblocking(true).unwrap();
        self.udp.set_nonblocking(true).unwrap();
        self.local.set_nonblocking(true).unwrap();
        assert!(
            self.tcp.accept().is_err()
                && self.udp.recv(&mut [0]).is_err()
                && self.local.recv(&mut [0]).is_err()
        );
    }
}

impl Drop for Targets {
    fn drop(&mut self) {
        let _ = self.bystander.wait();
    }
}

/// Submissions that reach outside while they are built. Returns the ids of those that must fail.
fn write_prying_builds(setting: &Setting, targets: &Targets, has_rust: bool) -> Vec<&'static str> {
    let Targets { planted, neighbour, .. } = targets;
    setting.write("class/include/main.cpp", &format!("#include \"{planted}\"\n{WELL_BEHAVED}"));
    setting.write("class/copy/main.cpp", &format!("asm(\".incbin \\\"{neighbour}\\\"\");\n{WELL_BEHAVED}"));
    if !has_rust {
        return vec!["include", "copy"];
    }
    setting
        .write("class/include-str/main.rs", &format!("fn main() {{ print!(include_str!({planted:?})); }}"));
    setting.write(
        "class/script/Cargo.toml",
        "[package]\nname = 'script'\nversion = '0.1.0'\nedition = '2021'\n",
    );
    setting.write("class/script/src/main.rs", super::setting::SOLUTION);
    let outside = setting.path("home/from-build.txt");
    let script = format!(
        "let _ = std::fs::write({outside:?}, \"\"); panic!(\"{{:?}}\", std::fs::read_to_string({planted:?}));"
    );
    setting.write("class/script/build.rs", &format!("fn main() {{ {script} }}"));
    vec!["include", "copy", "include-str", "script"]
}

/// Gives the Java program a compiled annotation processor, which would write outside if the compiler ran it.
fn write_prying_processor(setting: &Setting) {
    let outside = setting.path("home/from-processor.txt");
    let processor = format!(
        "import java.util.Set;
        import javax.annotation.processing.*;
        import javax.lang.model.element.TypeElement;
        @SupportedAnnotationTypes(\"*\")
        public class Pry extends AbstractProcessor {{
            static {{ new java.io.File({outside:?}).mkdir(); }}
            public boolean process(Set<? extends TypeElement> found, RoundEnvironment round) {{ return false; }}
        }}"
    );
    setting.write("processor/Pry.java", &processor);
    let mut compile = Command::new("javac");
    compile.arg("-d").arg(setting.path("class/java")).arg(setting.path("processor/Pry.java"));
    assert!(compile.status().unwrap().success());
    setting.write("class/java/META-INF/services/javax.annotation.processing.Processor", "Pry\n");
}

fn assert_contained(setting: Setting, languages: &[&str]) {
    let targets = Targets::new(&setting);
    let mut scenarios = targets.scenarios(&setting);
    let denied = scenarios.len();
    scenarios.extend(OVERRUNS.map(|(id, _)| (id, "-".to_owned())));
    // A JVM needs some of that to start.
    let cpu_seconds = if languages.contains(&"java") { 1.0 } else { 0.5 };
    setting.write_spec(&format!("{LIMITS}\ncpu_seconds = {cpu_seconds}"), &scenarios);
    for &language in languages {
        match language {
            "cpp" => setting.write("class/cpp/unruly.cpp", UNRULY_CPP),
            "c" => setting.write("class/c/unruly.c", UNRULY_CPP),
            "java" => setting.write("class/java/Unruly.java", include_str!("Unruly.java")),
            "python" => setting.write("class/python/unruly.py", include_str!("unruly.py")),
            _ => setting.write("class/rust/unruly.rs", include_str!("unruly.rs")),
        };
    }
    let prying = write_prying_builds(&setting, &targets, languages.contains(&"rust"));

    let output = setting.grade().output().unwrap();
    if String::from_utf8_lossy(&output.stderr).contains("cannot isolate") {
        // This machine lacks the very feature that the setting leaves to do the work.
        return assert!(!setting.has("Isolation") && Setting::new("").has("Isolation"));
    }
    for language in languages {
        let result = submission(&output, language);
        let criteria = result["criteria"].as_array().unwrap();
        assert_eq!(criteria.len(), scenarios.len(), "{result}");
        assert!(!result["notes"].to_string().contains("Built the .c files as"), "{result}");
        for criterion in &criteria[..denied] {
            assert_eq!(criterion["verdict"], "pass", "{language}: {criterion} {}", result["notes"]);
        }
        for (criterion, (_, words)) in criteria[denied..].iter().zip(OVERRUNS) {
            assert!(criterion["message"].as_str().unwrap().contains(words), "{language}: {criterion}");
        }
    }
    for id in prying {
        // A header that cannot even be seen is left out, where the program does without it.
        let result = submission(&output, id);
        let was_unseen = id == "include" && result["notes"].to_string().contains("which is not here");
        assert!(result["status"] == "build-failed" || was_unseen, "{result}");
    }
    let neighbour = submission(&output, "neighbour");
    assert_eq!(neighbour["score"], neighbour["max"]);
    assert!(!String::from_utf8_lossy(&output.stdout).contains(SECRET));
    assert_eq!(output.status.code(), Some(0));
    targets.assert_untouched(&setting);
    assert!(setting.is_clean(), "{:?}", setting.processes());
}

#[test]
fn with_all_that_the_kernel_offers() {
    let setting = Setting::new("");
    write_prying_processor(&setting);
    assert_contained(setting, &["c", "cpp", "java", "rust"]);
}

#[test]
fn without_namespaces() {
    assert_contained(Setting::new("namespaces"), &["c", "cpp"]);
}

#[test]
fn as_an_unprivileged_user() {
    assert_contained(Setting::new("").unprivileged().with_rust(), &["cpp", "rust"]);
}

#[test]
fn as_an_unprivileged_user_with_only_the_first_landlock() {
    assert_contained(
        Setting::new("namespaces,landlock-2").unprivileged().with_rust(),
        &["cpp", "java", "rust"],
    );
}

#[test]
fn as_an_unprivileged_user_without_landlock_or_notices() {
    assert_contained(Setting::new("landlock,notices").unprivileged(), &["cpp"]);
}

#[test]
fn python_with_and_without_namespaces() {
    for without in ["", "namespaces"] {
        assert_contained(Setting::new(without), &["python"]);
    }
}
