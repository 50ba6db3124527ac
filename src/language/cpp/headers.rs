//! The headers that are not a student's own: the system's, and our stand-ins for Visual Studio's.

use crate::common::files::Files;
use crate::language::source;

const STANDARD: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfloat charconv chrono \
    cinttypes climits clocale cmath codecvt compare complex concepts condition_variable csetjmp csignal cstdarg \
    cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype deque exception filesystem format forward_list \
    fstream functional future initializer_list iomanip ios iosfwd iostream istream iterator limits list locale \
    map memory mutex new numbers numeric optional ostream print queue random ranges ratio regex set span sstream \
    stack stdexcept streambuf string string_view thread tuple type_traits typeinfo unordered_map unordered_set \
    utility valarray variant vector assert.h ctype.h errno.h fcntl.h float.h inttypes.h limits.h locale.h \
    malloc.h math.h memory.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h \
    complex.h fenv.h iso646.h setjmp.h stdalign.h tgmath.h wctype.h \
    termios.h time.h unistd.h wchar.h bits/stdc++.h sys/stat.h sys/time.h sys/types.h";

/// Headers of Windows and of a new Visual Studio project, and what stands in for each.
const STAND_INS: [(&str, &str); 13] = [
    ("windows.h", include_str!("support/windows.h")),
    ("conio.h", include_str!("support/conio.h")),
    ("crtdbg.h", include_str!("support/crtdbg.h")),
    ("framework.h", ""),
    ("tchar.h", "typedef char _TCHAR;\n#define _T(text) text\n"),
    ("stdafx.h", "#include <stdio.h>\n#include <tchar.h>\n"),
    ("process.h", "#include <stdlib.h>\n"),
    ("xstring", "#include <string>\n"),
    ("pch.h", ""),
    ("targetver.h", ""),
    ("sdkddkver.h", ""),
    ("io.h", ""),
    ("dos.h", ""),
];

/// What the stand-ins and the mends include.
const OWN: [(&str, &str); 4] = [
    ("mazegrade-flush.h", include_str!("support/flush.h")),
    ("mazegrade-microsoft.h", include_str!("support/microsoft.h")),
    ("mazegrade-runtime.h", include_str!("support/runtime.h")),
    ("mazegrade-wide.h", include_str!("support/wide.h")),
];

/// Where a Visual Studio project gathers its includes. What the student's copy held is unknown.
pub const PROJECT_HEADERS: [&str; 3] = ["stdafx.h", "pch.h", "framework.h"];

/// Only GCC's library has this one, which includes all the others.
pub const EVERYTHING: &str = "bits/stdc++.h";

pub fn is_standard(name: &str) -> bool {
    STANDARD.split_whitespace().any(|standard| standard == name)
}

/// Whether a name is a slip for a well-known header's, or the form that it had before the standard.
/// A library's inner headers start with `_`.
pub fn is_misspelt(name: &str) -> bool {
    let stem = |name: &str| name.trim().split('.').next().unwrap_or_default().to_lowercase();
    let mut known = STANDARD.split_whitespace().chain(STAND_INS.iter().map(|(name, _)| *name));
    !name.starts_with('_')
        && known.any(|known| stem(known) == stem(name) || source::is_slip(&stem(name), &stem(known)))
}

pub fn has_stand_in(name: &str) -> bool {
    STAND_INS.iter().any(|(stand_in, _)| *stand_in == name)
}

/// The stand-ins, which the compiler finds only after the system's own headers.
pub fn stand_ins() -> Files {
    let mut files: Files = STAND_INS.iter().map(|(name, text)| (name.to_string(), (*text).into())).collect();
    let all = STANDARD.split_whitespace().filter(|name| !name.contains('.'));
    let includes: String =
        all.map(|name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n")).collect();
    files.insert(EVERYTHING.to_owned(), includes.into());
    files.extend(OWN.iter().map(|(name, text)| (name.to_string(), (*text).into())));
    files
}
