//! The flags under which every compiler and version treats a program alike.

use super::Lang;
use regex::Regex;

/// A compiler's make and major version.
#[derive(Clone, Copy, Debug)]
pub struct Release {
    pub is_clang: bool,
    pub major: u32,
}

impl Release {
    /// From the first line that `--version` prints.
    pub fn of(version: &str) -> Self {
        let number = Regex::new(r"(?:\)|clang version) (\d+)[.-]").unwrap();
        let major = number.captures(version).and_then(|found| found[1].parse().ok()).unwrap_or(0);
        // Apple's releases are one behind the LLVM that they are made from.
        Self { is_clang: version.contains("clang"), major: major + u32::from(version.starts_with("Apple")) }
    }

    /// No optimisation, as students build, and line tables for naming the place of a crash.
    pub fn flags(self, lang: Lang, mend_code: bool) -> Vec<&'static str> {
        let mut flags = vec!["-pipe", "-O0", "-gdwarf-4", "-g1", "-Wreturn-type", "-Wuninitialized"];
        flags.push(if self.is_clang { "-ferror-limit=8" } else { "-fmax-errors=8" });
        flags.extend(self.zeroing_variables());
        match lang {
            Lang::C => flags.push(if self.major < 8 { "-std=gnu11" } else { "-std=gnu17" }),
            Lang::Cpp => {
                // From g++ 15, the library checks indexes unless it is told not to.
                flags.extend(["-std=gnu++17", "-D_GLIBCXX_NO_ASSERTIONS"]);
                flags.extend(self.sparing_missing_returns());
            }
        }
        if mend_code {
            flags.extend(self.warning_only(lang));
            // Elsewhere these are names like any other.
            flags.extend(["-Ulinux", "-Uunix"]);
        }
        flags
    }

    pub fn zeroes_variables(self) -> bool {
        !self.zeroing_variables().is_empty()
    }

    /// What the stack held before differs between runs, and the grade must not.
    fn zeroing_variables(self) -> &'static [&'static str] {
        match (self.is_clang, self.major) {
            (false, 12..) | (true, 16..) => &["-ftrivial-auto-var-init=zero"],
            (true, 8..) => &[
                "-ftrivial-auto-var-init=zero",
                "-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang",
            ],
            _ => &[],
        }
    }

    /// Newer compilers turn a missing `return` into a crash, which the student's own may not.
    fn sparing_missing_returns(self) -> Option<&'static str> {
        match (self.is_clang, self.major) {
            (true, _) => Some("-fno-strict-return"),
            (false, 13..) => Some("-fno-unreachable-traps"),
            _ => None,
        }
    }

    /// Lets pass what GCC up to 13, and so most students' MinGW, or Visual Studio only warns of.
    fn warning_only(self, lang: Lang) -> &'static [&'static str] {
        match (self.is_clang, lang) {
            (true, Lang::C) => &[
                "-Wno-unknown-warning-option",
                "-Wno-error=implicit-function-declaration",
                "-Wno-error=implicit-int",
                "-Wno-error=int-conversion",
                "-Wno-error=incompatible-pointer-types",
                "-Wno-error=return-type",
            ],
            (true, Lang::Cpp) => &["-Wno-c++11-narrowing", "-Wno-register", "-Wno-non-pod-varargs"],
            (false, Lang::C) if self.major >= 14 => &["-fpermissive"],
            (false, Lang::C) => &[],
            (false, Lang::Cpp) => &["-Wno-narrowing"],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compiler_gets_only_the_flags_that_its_version_knows() {
        let has = |version, flag| Release::of(version).flags(Lang::Cpp, true).contains(&flag);
        assert!(has("g++ (GCC) 14.2.1 20240912 (Red Hat 14.2.1-3)", "-fno-unreachable-traps"));
        assert!(has("x86_64-w64-mingw32-g++ (GCC) 12-posix", "-ftrivial-auto-var-init=zero"));
        assert!(has("Apple clang version 16.0.0 (clang-1600.0.26.6)", "-fno-strict-return"));
        for flag in ["-fno-unreachable-traps", "-ftrivial-auto-var-init=zero"] {
            assert!(!has("g++ (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0", flag));
        }
    }
}
