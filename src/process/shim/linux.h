/* The sources of time and entropy that only Linux has, or that can be replaced safely only there. */

#include <signal.h>
#include <sys/syscall.h>

REPLACE(int, timespec_get, (struct timespec *time, int base)) {
    OWN(clock_gettime)(CLOCK_REALTIME, time);
    return base;
}

REPLACE(int, clock_nanosleep, (clockid_t clock, int flags, const struct timespec *time, struct timespec *left)) {
    (void)left;
    if (!is_valid(time)) return EINVAL;
    uint64_t length = nanoseconds(time->tv_sec, time->tv_nsec);
    uint64_t start = flags & TIMER_ABSTIME ? origin_of(clock) + shared()->now : 0;
    sleep_for(length > start ? length - start : 0);
    return 0;
}

REPLACE(ssize_t, getrandom, (void *buffer, size_t length, unsigned flags)) {
    (void)flags;
    fill(buffer, length);
    return length;
}

/* libstdc++'s `std::random_device`, which would otherwise ask the CPU. */
REPLACE(unsigned, _ZNSt13random_device9_M_getvalEv, (void)) { return draw(); }

/* Some crates make the system call themselves. */
REPLACE(long, syscall, (long number, ...)) {
    long arguments[6];
    va_list list;
    va_start(list, number);
    for (int index = 0; index < 6; index++) arguments[index] = va_arg(list, long);
    va_end(list);
    if (number == SYS_getrandom) return OWN(getrandom)((void *)arguments[0], arguments[1], 0);
    return REAL(syscall)(number, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                         arguments[5]);
}

static int is_random_device(const char *path) {
    return path && (strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0);
}

/* A file of seeded bytes stands in for the device. It is long enough for any game's dice. */
static int open_seeded_bytes(void) {
    char block[4096];
    int file = REAL(syscall)(SYS_memfd_create, "urandom", 0);
    for (int count = 0; file >= 0 && count < 64; count++) {
        fill(block, sizeof block);
        if (pwrite(file, block, sizeof block, count * sizeof block) < 0) break;
    }
    return file;
}

/* The mode is read whether or not it was passed, which these architectures allow. */
#define REPLACE_OPEN(name)                                                                   \
    REPLACE(int, name, (const char *path, int flags, unsigned mode)) {                       \
        return is_random_device(path) ? open_seeded_bytes() : REAL(name)(path, flags, mode); \
    }
#undef open64
REPLACE_OPEN(open)
REPLACE_OPEN(open64)

#define REPLACE_FOPEN(name)                                                                        \
    REPLACE(FILE *, name, (const char *path, const char *mode)) {                                  \
        return is_random_device(path) ? fdopen(open_seeded_bytes(), "r") : REAL(name)(path, mode); \
    }
#undef fopen64
REPLACE_FOPEN(fopen)
REPLACE_FOPEN(fopen64)

static pid_t real_pid(void) { return REAL(syscall)(SYS_getpid); }
static int is_first_process(void) { return (uint64_t)real_pid() == shared()->first_process; }

REPLACE(pid_t, getpid, (void)) { return is_first_process() ? seeded_pid() : real_pid(); }

REPLACE(int, kill, (pid_t target, int signal)) {
    return REAL(kill)(target == seeded_pid() ? (pid_t)shared()->first_process : target, signal);
}
