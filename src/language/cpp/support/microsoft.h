// The functions that the C library of Windows or of a Mac adds to the standard one. microsoft.rs gives them their names.
#pragma once
#include <ctype.h>
#include <mazegrade-runtime.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define mazegrade_countof(array) (sizeof(array) / sizeof *(array))
#define mazegrade_max(one, other) ((one) > (other) ? (one) : (other))
#define mazegrade_min(one, other) ((one) < (other) ? (one) : (other))

// Reads from the text, or else from the file. Each %c, %s and %[ is followed by a size, which scanf must not see.
static inline int mazegrade_scan(const char *text, FILE *file, const char *format, ...) {
    void *to[12] = {0};
    int count = 0;
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = strchr(format, '%'); at && at[1] && count < 12; at = strchr(at + 2, '%')) {
        if (at[1] == '%' || at[1] == '*') continue;
        to[count++] = va_arg(arguments, void *);
        if (strchr("cs[", at[1 + strspn(at + 1, "0123456789hl")])) (void)va_arg(arguments, unsigned);
    }
    va_end(arguments);
#define MAZEGRADE_ALL to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7], to[8], to[9], to[10], to[11]
    return text ? sscanf(text, format, MAZEGRADE_ALL) : fscanf(file, format, MAZEGRADE_ALL);
}
#define mazegrade_scanf_s(...) mazegrade_scan(NULL, stdin, __VA_ARGS__)
#define mazegrade_fscanf_s(file, ...) mazegrade_scan(NULL, file, __VA_ARGS__)
#define mazegrade_sscanf_s(text, ...) mazegrade_scan(text, NULL, __VA_ARGS__)

static inline char *mazegrade_gets_s(char *to, size_t size) {
    size_t length = 0;
    int letter;
    while ((letter = getchar()) != EOF && letter != '\n') {
        if (length + 1 < size) to[length++] = (char)letter;
    }
    if (letter == EOF && length == 0) return NULL;
    to[length] = 0;
    return to;
}
static inline char *mazegrade_gets(char *to) { return mazegrade_gets_s(to, (size_t)-1); }

static inline char *mazegrade_strrev(char *text) {
    for (size_t left = 0, right = strlen(text); left + 1 < right; left++, right--) {
        char letter = text[left];
        text[left] = text[right - 1];
        text[right - 1] = letter;
    }
    return text;
}
static inline char *mazegrade_strlwr(char *text) {
    for (char *at = text; *at; at++) *at = (char)tolower((unsigned char)*at);
    return text;
}
static inline char *mazegrade_strupr(char *text) {
    for (char *at = text; *at; at++) *at = (char)toupper((unsigned char)*at);
    return text;
}

// Only base 10 has a sign. In any other a negative number shows its 32 bits.
static inline char *mazegrade_ltoa(long value, char *to, int base) {
    unsigned long rest = value >= 0 ? (unsigned long)value : base == 10 ? -(unsigned long)value : (unsigned)value;
    char *at = to;
    do *at++ = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base];
    while (rest /= base);
    if (value < 0 && base == 10) *at++ = '-';
    *at = 0;
    return mazegrade_strrev(to);
}
static inline char *mazegrade_itoa(int value, char *to, int base) { return mazegrade_ltoa(value, to, base); }
static inline int mazegrade_itoa_s(int value, char *to, size_t size, int base) { return !mazegrade_ltoa(value, to, base); }

static inline int mazegrade_sprintf_s(char *to, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(to, size, format, arguments);
    va_end(arguments);
    return length;
}

static inline int mazegrade_strcpy_s(char *to, size_t size, const char *from) { return !strcpy(to, from); }
static inline int mazegrade_strcat_s(char *to, size_t size, const char *from) { return !strcat(to, from); }
static inline int mazegrade_strncpy_s(char *to, size_t size, const char *from, size_t count) {
    *to = 0;
    return !strncat(to, from, count < size ? count : size - 1);
}
static inline int mazegrade_strncat_s(char *to, size_t size, const char *from, size_t count) { return !strncat(to, from, count); }
static inline int mazegrade_memmove_s(void *to, size_t size, const void *from, size_t count) { return !memmove(to, from, count); }
static inline size_t mazegrade_strlcpy(char *to, const char *from, size_t size) { return snprintf(to, size, "%s", from); }
static inline int mazegrade_fpurge(FILE *file) { return file == stdin ? mazegrade_drop_line_break() : 0; }
static inline void mazegrade_sranddev(void) { srand(time(NULL)); }
static inline int mazegrade_fopen_s(FILE **file, const char *name, const char *mode) { return !(*file = fopen(name, mode)); }
static inline int mazegrade_localtime_s(struct tm *to, const time_t *from) { return !localtime_r(from, to); }
static inline int mazegrade_ctime_s(char *to, size_t size, const time_t *from) { return !ctime_r(from, to); }
static inline int mazegrade_setmode(int file, int mode) { return 0; }

// C++ lets the size of an array go unsaid.
#ifdef __cplusplus
template <size_t size, class... Values> int mazegrade_sprintf_s(char (&to)[size], const char *format, Values... values) {
    return snprintf(to, size, format, values...);
}
template <size_t size> char *mazegrade_gets_s(char (&to)[size]) { return mazegrade_gets_s(to, size); }
template <size_t size> int mazegrade_strncpy_s(char (&to)[size], const char *from, size_t count) {
    return mazegrade_strncpy_s(to, size, from, count);
}
static inline int mazegrade_itoa_s(int value, char *to, int base) { return !mazegrade_ltoa(value, to, base); }
static inline int mazegrade_strcpy_s(char *to, const char *from) { return !strcpy(to, from); }
static inline int mazegrade_strcat_s(char *to, const char *from) { return !strcat(to, from); }
#endif
