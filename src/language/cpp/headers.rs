//! The headers that are not a student's own: the system's, and our stand-ins for Visual Studio's.

use crate::files::Files;

const STANDARD: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfloat charconv chrono \
    cinttypes climits clocale cmath codecvt compare complex concepts condition_variable csetjmp csignal cstdarg \
    cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype deque exception filesystem format forward_list \
    fstream functional future initializer_list iomanip ios iosfwd iostream istream iterator limits list locale \
    map memory mutex new numbers numeric optional ostream print queue random ranges ratio regex set span sstream \
    stack stdexcept streambuf string string_view thread tuple type_traits typeinfo unordered_map unordered_set \
    utility valarray variant vector assert.h ctype.h errno.h fcntl.h float.h inttypes.h limits.h locale.h \
    malloc.h math.h memory.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h \
    termios.h time.h unistd.h wchar.h bits/stdc++.h sys/stat.h sys/time.h sys/types.h";

/// Headers of Windows and of a new Visual Studio project, and what stands in for each.
const STAND_INS: [(&str, &str); 11] = [
    ("windows.h", include_str!("support/windows.h")),
    ("conio.h", include_str!("support/conio.h")),
    (MICROSOFT_LIBRARY, include_str!("support/microsoft.h")),
    ("tchar.h", "typedef char _TCHAR;\n#define _T(text) text\n"),
    ("stdafx.h", "#include <stdio.h>\n#include <tchar.h>\n"),
    ("process.h", "#include <stdlib.h>\n"),
    ("pch.h", ""),
    ("targetver.h", ""),
    ("sdkddkver.h", ""),
    ("io.h", ""),
    ("dos.h", ""),
];

/// Declares the functions that only Microsoft's C library has.
pub const MICROSOFT_LIBRARY: &str = "mazegrade-microsoft.h";

pub const MICROSOFT_FUNCTIONS: [&str; 9] = [
    "scanf_s",
    "printf_s",
    "sprintf_s",
    "strcpy_s",
    "strcat_s",
    "fopen_s",
    "localtime_s",
    "_stricmp",
    "_strcmpi",
];

pub fn is_standard(name: &str) -> bool {
    STANDARD.split_whitespace().any(|standard| standard == name)
}

pub fn has_stand_in(name: &str) -> bool {
    STAND_INS.iter().any(|(stand_in, _)| *stand_in == name)
}

/// The stand-ins, which the compiler finds only after the system's own headers.
pub fn stand_ins() -> Files {
    let mut files: Files = STAND_INS.iter().map(|(name, text)| (name.to_string(), (*text).into())).collect();
    // Only GCC's library has this one.
    let all = STANDARD.split_whitespace().filter(|name| !name.contains('.'));
    let includes: String =
        all.map(|name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n")).collect();
    files.insert("bits/stdc++.h".to_owned(), includes.into());
    files
}
