//! Which standard header declares each of the library's everyday names.

use super::Lang;

pub struct Header {
    /// As C++ includes it.
    name: &'static str,
    /// Names that mean the library's only where they are called, since students name variables so too.
    functions: &'static str,
    others: &'static str,
}

const fn header(name: &'static str, functions: &'static str, others: &'static str) -> Header {
    Header { name, functions, others }
}

/// Those that C has too, as `<math.h>` for `<cmath>`. A name in several headers is in the likeliest.
const OF_C: &[Header] = &[
    header("cassert", "assert", ""),
    header(
        "cctype",
        "",
        "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit \
         tolower toupper",
    ),
    header("cerrno", "", "errno EDOM ERANGE EINVAL"),
    header(
        "cfloat",
        "",
        "DBL_MAX DBL_MIN DBL_EPSILON DBL_DIG FLT_MAX FLT_MIN FLT_EPSILON FLT_DIG LDBL_MAX LDBL_MIN",
    ),
    header(
        "climits",
        "",
        "CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX SCHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN \
         UINT_MAX LONG_MAX LONG_MIN ULONG_MAX LLONG_MAX LLONG_MIN ULLONG_MAX",
    ),
    header("clocale", "setlocale localeconv", "LC_ALL LC_CTYPE LC_NUMERIC"),
    header(
        "cmath",
        "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf exp exp2 expm1 fabs fdim floor \
         fma fmax fmin fmod frexp hypot isfinite isinf isnan ldexp lgamma llround log log10 log1p log2 lrint \
         lround modf nan nearbyint nextafter pow remainder rint round signbit sin sinh sqrt tan tanh tgamma trunc \
         acosf asinf atanf atan2f ceilf cosf expf fabsf floorf fmaxf fminf fmodf logf log10f powf roundf sinf \
         sqrtf tanf ceill fabsl floorl powl sqrtl",
        "HUGE_VAL INFINITY NAN M_E M_PI M_PI_2 M_PI_4 M_SQRT2",
    ),
    header("csignal", "signal raise", "SIGINT SIGTERM sig_atomic_t"),
    header("cstdarg", "va_arg va_copy va_end va_start", "va_list"),
    header("cstddef", "offsetof", "NULL size_t ptrdiff_t"),
    header(
        "cstdint",
        "",
        "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intmax_t uintmax_t intptr_t uintptr_t \
         INT8_MAX INT16_MAX INT32_MAX INT64_MAX INT8_MIN INT16_MIN INT32_MIN INT64_MIN UINT8_MAX UINT16_MAX \
         UINT32_MAX UINT64_MAX SIZE_MAX",
    ),
    header(
        "cstdio",
        "clearerr fclose feof ferror fflush fgetc fgets fopen fprintf fputc fputs fread freopen fscanf fseek ftell \
         fwrite getc getchar perror printf putc putchar puts remove rename rewind scanf setbuf setvbuf snprintf \
         sprintf sscanf tmpfile ungetc vfprintf vprintf vsnprintf",
        "EOF FILE BUFSIZ stdin stdout stderr",
    ),
    header(
        "cstdlib",
        "abort abs atexit atof atoi atol atoll bsearch calloc div exit free getenv labs llabs malloc qsort rand \
         realloc srand strtod strtof strtol strtoll strtoul strtoull system",
        "EXIT_FAILURE EXIT_SUCCESS RAND_MAX",
    ),
    header(
        "cstring",
        "memchr memcmp memcpy memmove memset strcasecmp strcat strchr strcmp strcpy strcspn strdup strerror \
         strlen strncasecmp strncat strncmp strncpy strnlen strpbrk strrchr strspn strstr strtok",
        "",
    ),
    header(
        "ctime",
        "asctime clock ctime difftime gmtime localtime mktime strftime time",
        "CLOCKS_PER_SEC clock_t time_t tm",
    ),
    header("cwchar", "wcscmp wcscpy wcslen wprintf", ""),
    header("cwctype", "", "iswalpha iswdigit iswspace towlower towupper"),
    header("unistd.h", "sleep usleep getpid", ""),
];

const ONLY_OF_C: &[Header] = &[header("stdbool.h", "", "bool true false")];

const ONLY_OF_CPP: &[Header] = &[
    header(
        "algorithm",
        "adjacent_find all_of any_of binary_search clamp copy copy_backward copy_if copy_n count count_if equal \
         equal_range fill fill_n find find_end find_first_of find_if find_if_not for_each generate generate_n \
         includes is_permutation is_sorted iter_swap lexicographical_compare lower_bound make_heap max max_element \
         merge min min_element minmax minmax_element mismatch next_permutation none_of nth_element partial_sort \
         partition pop_heap prev_permutation push_heap random_shuffle remove remove_copy remove_copy_if remove_if \
         replace replace_if reverse reverse_copy rotate sample search set_difference set_intersection set_union \
         shuffle sort sort_heap stable_partition stable_sort swap_ranges transform unique upper_bound",
        "",
    ),
    header("array", "", "array"),
    header("atomic", "", "atomic"),
    header("bitset", "", "bitset"),
    header("chrono", "", "chrono chrono_literals"),
    header("deque", "", "deque"),
    header("functional", "bind", "function greater less"),
    header("iomanip", "get_time put_time quoted setbase setfill setiosflags setprecision setw", ""),
    header("iterator", "back_inserter inserter", "istream_iterator ostream_iterator"),
    header("limits", "", "numeric_limits"),
    header("list", "", "list"),
    header("locale", "", "locale"),
    header("map", "", "map multimap"),
    header("memory", "", "make_shared make_unique shared_ptr unique_ptr weak_ptr"),
    header("mutex", "", "mutex lock_guard unique_lock"),
    header("numeric", "accumulate gcd inner_product iota lcm partial_sum reduce", ""),
    header("optional", "", "optional nullopt"),
    header("queue", "", "queue priority_queue"),
    header("sstream", "", "istringstream ostringstream stringstream"),
    header("stack", "", "stack"),
    header(
        "stdexcept",
        "",
        "domain_error invalid_argument length_error logic_error out_of_range overflow_error range_error \
         runtime_error underflow_error",
    ),
    header("string", "getline stod stof stoi stol stoll stoul to_string", "string wstring"),
    header("string_view", "", "string_view"),
    header("thread", "", "thread this_thread"),
    header("tuple", "make_tuple tie", "tuple"),
    header("typeinfo", "typeid", ""),
    header("unordered_map", "", "unordered_map"),
    header("utility", "exchange make_pair swap", "pair"),
    header("variant", "", "variant"),
    header("vector", "", "vector"),
    header("filesystem", "", "filesystem"),
    header("fstream", "", "fstream ifstream ofstream"),
    header("iostream", "", "cerr cin cout dec endl fixed flush hex internal left oct right scientific ws"),
    header(
        "random",
        "",
        "bernoulli_distribution default_random_engine mt19937 mt19937_64 normal_distribution random_device \
         uniform_int_distribution uniform_real_distribution",
    ),
    header("regex", "", "regex regex_match regex_search"),
    header("set", "", "set multiset"),
    header("unordered_set", "", "unordered_set"),
];

/// No usual library includes these for another header's sake, so a program that omits one builds nowhere.
const NEVER_UNASKED: [&str; 7] =
    ["filesystem", "fstream", "iostream", "random", "regex", "set", "unordered_set"];

/// The headers that come unasked and have more names than the table lists. One that includes another is after it.
pub const WITH_RARE_NAMES: [&str; 9] =
    ["cstdint", "cstring", "cmath", "utility", "numeric", "algorithm", "iterator", "functional", "memory"];

/// The headers that declare a name.
pub fn headers_of(name: &str, lang: Lang) -> impl Iterator<Item = &'static Header> {
    let own = if lang == Lang::C { ONLY_OF_C } else { ONLY_OF_CPP };
    own.iter().chain(OF_C).filter(move |header| header.names().any(|known| known == name))
}

/// Every name of the table.
pub fn names() -> impl Iterator<Item = &'static str> {
    OF_C.iter().chain(ONLY_OF_CPP).flat_map(Header::names)
}

impl Header {
    /// What an `#include` calls it.
    pub fn name(&self, lang: Lang) -> String {
        let is_of_c = OF_C.iter().any(|header| header.name == self.name);
        match self.name.strip_prefix('c') {
            Some(stem) if lang == Lang::C && is_of_c => format!("{stem}.h"),
            _ => self.name.to_owned(),
        }
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.functions.split_whitespace().any(|function| function == name)
    }

    /// Whether some usual library gives it to a program that does not ask for it.
    pub fn may_come_unasked(&self) -> bool {
        !NEVER_UNASKED.contains(&self.name)
    }

    fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.functions.split_whitespace().chain(self.others.split_whitespace())
    }
}
