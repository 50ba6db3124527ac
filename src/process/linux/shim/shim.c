/* Preloaded into a native program, so that its seed decides all that it could take for random.
 *
 * Time is virtual: it moves when a line is typed, when the program sleeps, and a little at each
 * reading. The parts are included here so that they share the page and export nothing of their own. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PAGE_DESCRIPTOR 200
#define TRACE_LENGTH 32

/* Shared with the supervisor, whose copy is `Page` in pin.rs. Times are in nanoseconds. */
struct page {
    uint64_t seed;
    uint64_t force;            /* seed `rand` whatever the program does */
    uint64_t trace_crashes;
    uint64_t epoch;            /* the date when `now` was 0 */
    uint64_t now;              /* the monotonic clock */
    uint64_t readings;         /* of the clock, in this turn */
    uint64_t draws;            /* of entropy, in this run */
    uint64_t slept;            /* in this turn */
    uint64_t sleep_limit;
    uint64_t side_sleeps;      /* by threads other than the first, in this turn, if not scheduled */
    uint64_t scheduled;        /* the supervisor ends sleeps, since there are several threads */
    uint64_t first_process;    /* the real id of the program's first process */
    uint64_t overflowed_stack;
    uint64_t trace[TRACE_LENGTH];
};

#define ADD(field, amount) __atomic_add_fetch(&shared()->field, amount, __ATOMIC_SEQ_CST)

/* The C library's own form of a function that is replaced here. */
#define REAL(name)                                  \
    ({                                              \
        static __typeof__(name) *real;              \
        if (!real) real = dlsym(RTLD_NEXT, #name);  \
        real;                                       \
    })

/* Another library's constructor may run before ours, so the page is mapped at first use. */
static struct page *shared(void) {
    static struct page *page;
    /* For a child that was started with its descriptors closed. */
    static struct page own = {.sleep_limit = UINT64_MAX};
    if (!page) {
        int saved = errno;
        void *mapped = mmap(NULL, sizeof own, PROT_READ | PROT_WRITE, MAP_SHARED, PAGE_DESCRIPTOR, 0);
        page = mapped == MAP_FAILED ? &own : mapped;
        errno = saved;
    }
    return page;
}

/* A seeded number for each value, by SplitMix64. */
static uint64_t mix(uint64_t value) {
    value = shared()->seed + value * 0x9E3779B97F4A7C15u;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9u;
    value = (value ^ value >> 27) * 0x94D049BB133111EBu;
    return value ^ value >> 31;
}

static pid_t real_pid(void) { return REAL(syscall)(SYS_getpid); }
static int is_first_process(void) { return (uint64_t)real_pid() == shared()->first_process; }
static int is_first_thread(void) { return REAL(syscall)(SYS_gettid) == real_pid(); }

#include "clock.h"
#include "console.h"
#include "crash.h"
#include "entropy.h"

__attribute__((constructor)) static void start(void) {
    /* A prompt must arrive before the read that follows it, and in order with stderr. */
    setvbuf(stdout, NULL, _IONBF, 0);
    if (!shared()->first_process) {
        shared()->first_process = (uint64_t)real_pid();
        if (shared()->trace_crashes) trace_crashes();
    }
    seed_process();
}
