/* The clocks, sleeps and entropy of the C library, as Linux and macOS both have them. */

#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

/* REPLACE begins the definition of a function that takes the place of the C library's. OWN names that
 * function, and REAL the library's. */
#define OWN(name) own_##name
#ifdef __APPLE__
#include <sys/random.h>
#define REAL(name) name
#define REPLACE(type, name, parameters)                                                   \
    static type OWN(name) parameters;                                                     \
    __attribute__((used, section("__DATA,__interpose,interposing")))                      \
    static const void *pair_##name[] = {(const void *)OWN(name), (const void *)name};     \
    static type OWN(name) parameters
#else
/* Named apart in C, since C libraries disagree on the types of parameters. */
#define REAL(name)                                  \
    ({                                              \
        static __typeof__(OWN(name)) *real;         \
        if (!real) real = dlsym(RTLD_NEXT, #name);  \
        real;                                       \
    })
#define REPLACE(type, name, parameters)       \
    type OWN(name) parameters __asm__(#name); \
    type OWN(name) parameters
#endif

/* Each shim defines these. The first comes before the program asks whether a descriptor has input. */
static void before_poll(int descriptor, int may_block);
static void before_new_process(void);

static uint64_t origin_of(clockid_t clock) {
#ifdef __linux__
    if (clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI) return shared()->epoch;
#endif
    return clock == CLOCK_REALTIME ? shared()->epoch : 0;
}

REPLACE(int, clock_gettime, (clockid_t clock, struct timespec *time)) {
    uint64_t now = origin_of(clock) + read_clock();
    *time = (struct timespec){.tv_sec = now / SECOND, .tv_nsec = now % SECOND};
    return 0;
}

REPLACE(int, gettimeofday, (struct timeval *time, void *zone)) {
    uint64_t now = read_date();
    if (time) *time = (struct timeval){.tv_sec = now / SECOND, .tv_usec = now % SECOND / MICROSECOND};
    if (zone) memset(zone, 0, 2 * sizeof(int));
    return 0;
}

REPLACE(time_t, time, (time_t *copy)) {
    time_t now = read_date() / SECOND;
    if (copy) *copy = now;
    return now;
}

REPLACE(clock_t, clock, (void)) { return read_clock() / MICROSECOND; }

REPLACE(clock_t, times, (struct tms *used)) {
    clock_t ticks = read_clock() / (10 * MILLISECOND);
    *used = (struct tms){.tms_utime = ticks};
    return ticks;
}

/* A century stands for any longer time, so that sums do not overflow. */
static uint64_t nanoseconds(uint64_t seconds, uint64_t rest) {
    const uint64_t century = 100ull * 365 * 24 * 60 * 60;
    return (seconds < century ? seconds : century) * SECOND + rest;
}

static int is_valid(const struct timespec *time) {
    return time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < (long)SECOND;
}

REPLACE(int, nanosleep, (const struct timespec *time, struct timespec *left)) {
    (void)left;
    if (!is_valid(time)) {
        errno = EINVAL;
        return -1;
    }
    sleep_for(nanoseconds(time->tv_sec, time->tv_nsec));
    return 0;
}

REPLACE(int, usleep, (useconds_t microseconds)) {
    sleep_for(microseconds * MICROSECOND);
    return 0;
}

REPLACE(unsigned, sleep, (unsigned seconds)) {
    sleep_for(nanoseconds(seconds, 0));
    return 0;
}

/* With no descriptor to watch, these two are sleeps. */
REPLACE(int, select, (int count, fd_set *reads, fd_set *writes, fd_set *errors, struct timeval *time)) {
    if (time && (count <= 0 || !(reads || writes || errors))) {
        sleep_for(nanoseconds(time->tv_sec, time->tv_usec * MICROSECOND));
        return 0;
    }
    if (count > 0 && reads && FD_ISSET(STDIN_FILENO, reads)) {
        before_poll(STDIN_FILENO, !time || time->tv_sec || time->tv_usec);
    }
    return REAL(select)(count, reads, writes, errors, time);
}

REPLACE(int, poll, (struct pollfd *watched, nfds_t count, int milliseconds)) {
    if (count == 0 && milliseconds >= 0) {
        sleep_for(milliseconds * MILLISECOND);
        return 0;
    }
    for (nfds_t index = 0; index < count; index++) {
        if (watched[index].events & POLLIN) before_poll(watched[index].fd, milliseconds != 0);
    }
    return REAL(poll)(watched, count, milliseconds);
}

REPLACE(int, getentropy, (void *buffer, size_t length)) {
    fill(buffer, length);
    return 0;
}

REPLACE(uint32_t, arc4random, (void)) { return draw(); }
REPLACE(uint32_t, arc4random_uniform, (uint32_t bound)) { return bound ? draw() % bound : 0; }
REPLACE(void, arc4random_buf, (void *buffer, size_t length)) { fill(buffer, length); }

#ifdef RAND_OF_LINUX
REPLACE(int, rand, (void)) { return next_rand(); }
REPLACE(long, random, (void)) { return next_rand(); }
REPLACE(void, srand, (unsigned seed)) { seed_rand(forced(seed)); }
REPLACE(void, srandom, (unsigned seed)) { seed_rand(forced(seed)); }
#else
REPLACE(void, srand, (unsigned seed)) { REAL(srand)(forced(seed)); }
REPLACE(void, srandom, (unsigned seed)) { REAL(srandom)(forced(seed)); }
#endif
REPLACE(void, srand48, (long seed)) { REAL(srand48)(shared()->force ? forced(seed) : seed); }

static void print(const char *text) {
    if (write(STDOUT_FILENO, text, strlen(text)) < 0) return;
}

REPLACE(int, system, (const char *command)) {
    if (run_console_command(command)) return 0;
    before_new_process();
    return REAL(system)(command);
}

static void prepare_library(void) {
    /* A prompt must arrive before the read that follows it, and in order with stderr. */
    setvbuf(stdout, NULL, _IONBF, 0);
    /* Some programs take an address for their seed, so the heap moves with ours. */
    static void *volatile padding;
    if (!padding) padding = malloc(mix(2) % (100 << 10));
    if (shared()->force) {
        OWN(srand)(1);
        OWN(srandom)(1);
        OWN(srand48)(1);
    }
}
