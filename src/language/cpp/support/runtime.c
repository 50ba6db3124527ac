/* Linked into every C and C++ submission. What a student might also define is weak. */

#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>

#ifdef __GLIBC__
#include <dlfcn.h>
#include <locale.h>

#ifndef MAZEGRADE_SANITIZED
/* What a block held before differs between runs, and the grade must not. `new` comes here too. */
__attribute__((weak)) void *malloc(size_t size) { return calloc(1, size); }
#endif

/* Stands in for a locale that this machine lacks, where C++ would throw. */
#define PLAIN_LOCALE "C.UTF-8"

__attribute__((weak)) char *setlocale(int category, const char *name) {
    char *(*real)(int, const char *) = dlsym(RTLD_NEXT, "setlocale");
    char *set = real(category, name);
    return set ? set : real(category, PLAIN_LOCALE);
}

__attribute__((weak)) locale_t newlocale(int categories, const char *name, locale_t base) {
    locale_t (*real)(int, const char *, locale_t) = dlsym(RTLD_NEXT, "newlocale");
    locale_t made = real(categories, name, base);
    return made ? made : real(categories, PLAIN_LOCALE, base);
}

/* The name that libstdc++ calls it by. */
__attribute__((weak)) locale_t __newlocale(int categories, const char *name, locale_t base) {
    return newlocale(categories, name, base);
}
#endif

/* The work of the stand-ins for Windows. */
#ifndef _WIN32
#include <time.h>
#include <unistd.h>

void mazegrade_sleep(unsigned long milliseconds) {
    fflush(stdout);
    nanosleep(&(struct timespec){.tv_sec = milliseconds / 1000, .tv_nsec = milliseconds % 1000 * 1000000}, NULL);
}

unsigned long long mazegrade_ticks(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000ULL + now.tv_nsec / 1000000;
}

/* Only a line break that has already arrived is dropped, so this never waits and loses no answer. */
int mazegrade_drop_line_break(void) {
#if defined(__GLIBC__)
    if (stdin->_IO_read_ptr < stdin->_IO_read_end && *stdin->_IO_read_ptr == '\n') getchar();
#elif defined(__APPLE__)
    if (stdin->_r > 0 && *stdin->_p == '\n') getchar();
#endif
    return 0;
}

static char keys[256];
static long keys_read, keys_used;
static int was_polled;

/* As on Windows, keys bypass stdin's buffer. The Enter that ends a line of keys is not one of them. */
int mazegrade_key(void) {
    was_polled = 0;
    if (keys_used >= keys_read) {
        fflush(stdout);
        keys_used = 0;
        keys_read = read(0, keys, sizeof keys);
        if (keys_read <= 0) return EOF;
        if (keys_read > 1 && keys[keys_read - 1] == '\n') keys_read--;
    }
    char key = keys[keys_used++];
    return key == '\n' ? '\r' : key;
}

/* No the first time, which ends a loop that discards keys, and then yes, which ends one that waits for a key. */
int mazegrade_key_is_ready(void) {
    int is_ready = was_polled || keys_used < keys_read;
    was_polled = 1;
    return is_ready;
}
#endif
