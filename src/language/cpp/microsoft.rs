//! The names that the C library of Windows or of a Mac adds to the standard one, and what each is read as elsewhere.

/// `support/microsoft.h` defines those that start with `mazegrade_`.
const MEANINGS: &[(&str, &str)] = &[
    ("itoa _itoa", "mazegrade_itoa"),
    ("ltoa _ltoa", "mazegrade_ltoa"),
    ("_itoa_s", "mazegrade_itoa_s"),
    ("gets", "mazegrade_gets"),
    ("gets_s", "mazegrade_gets_s"),
    ("scanf_s", "mazegrade_scanf_s"),
    ("sscanf_s", "mazegrade_sscanf_s"),
    ("fscanf_s", "mazegrade_fscanf_s"),
    ("sprintf_s", "mazegrade_sprintf_s"),
    ("strcpy_s", "mazegrade_strcpy_s"),
    ("strcat_s", "mazegrade_strcat_s"),
    ("strncpy_s", "mazegrade_strncpy_s"),
    ("strncat_s", "mazegrade_strncat_s"),
    ("memcpy_s memmove_s", "mazegrade_memmove_s"),
    ("strlcpy", "mazegrade_strlcpy"),
    ("fpurge", "mazegrade_fpurge"),
    ("sranddev", "mazegrade_sranddev"),
    ("fopen_s", "mazegrade_fopen_s"),
    ("localtime_s", "mazegrade_localtime_s"),
    ("ctime_s", "mazegrade_ctime_s"),
    ("strrev _strrev", "mazegrade_strrev"),
    ("strlwr _strlwr", "mazegrade_strlwr"),
    ("strupr _strupr", "mazegrade_strupr"),
    ("setmode _setmode", "mazegrade_setmode"),
    ("_sleep", "mazegrade_sleep"),
    ("_countof", "mazegrade_countof"),
    ("__max", "mazegrade_max"),
    ("__min", "mazegrade_min"),
    ("printf_s", "printf"),
    ("fprintf_s", "fprintf"),
    ("_snprintf", "snprintf"),
    ("strtok_s", "strtok_r"),
    ("strnlen_s", "strnlen"),
    ("_strdup", "strdup"),
    ("_fileno", "fileno"),
    ("stricmp _stricmp strcmpi _strcmpi", "strcasecmp"),
    ("strnicmp _strnicmp", "strncasecmp"),
];

/// Types and constants, which are named without being called.
const VALUES: &[(&str, &str)] = &[
    ("__int64", "long long"),
    ("__int32 errno_t", "int"),
    ("__int16", "short"),
    ("__forceinline", "inline"),
    ("__cdecl __stdcall", ""),
    ("O_TEXT O_BINARY _O_TEXT _O_BINARY _O_WTEXT _O_U8TEXT _O_U16TEXT", "0"),
];

pub const HEADER: &str = "mazegrade-microsoft.h";

pub fn function(name: &str) -> Option<&'static str> {
    look_up(MEANINGS, name)
}

pub fn value(name: &str) -> Option<&'static str> {
    look_up(VALUES, name)
}

fn look_up(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    let entry = table.iter().find(|(names, _)| names.split(' ').any(|known| known == name));
    entry.map(|(_, meaning)| *meaning)
}
