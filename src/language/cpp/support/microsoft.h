// Stands in for the functions that Visual Studio urges on beginners in place of the standard ones.
#ifndef _WIN32
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define printf_s printf

// Each %c, %s and %[ is followed by a size, which scanf must not see.
inline int scanf_s(const char *format, ...) {
    void *to[8] = {};
    int count = 0;
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = strchr(format, '%'); at && at[1] && count < 8; at = strchr(at + 2, '%')) {
        if (at[1] == '%' || at[1] == '*') continue;
        to[count++] = va_arg(arguments, void *);
        if (strchr("cs[", at[1 + strspn(at + 1, "0123456789hl")])) va_arg(arguments, unsigned);
    }
    va_end(arguments);
    return scanf(format, to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7]);
}

template <class... Values> int sprintf_s(char *to, size_t size, const char *format, Values... values) {
    return snprintf(to, size, format, values...);
}
template <size_t size, class... Values> int sprintf_s(char (&to)[size], const char *format, Values... values) {
    return snprintf(to, size, format, values...);
}

inline int strcpy_s(char *to, const char *from) { strcpy(to, from); return 0; }
inline int strcpy_s(char *to, size_t, const char *from) { return strcpy_s(to, from); }
inline int strcat_s(char *to, const char *from) { strcat(to, from); return 0; }
inline int strcat_s(char *to, size_t, const char *from) { return strcat_s(to, from); }
inline int fopen_s(FILE **file, const char *name, const char *mode) { return !(*file = fopen(name, mode)); }
inline int localtime_s(tm *to, const time_t *from) { return !localtime_r(from, to); }
inline int _stricmp(const char *one, const char *other) { return strcasecmp(one, other); }
inline int _strcmpi(const char *one, const char *other) { return strcasecmp(one, other); }
#endif
