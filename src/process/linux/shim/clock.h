/* Virtual clocks and sleeps. */

#include <sys/select.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>

#define MICROSECOND 1000ull
#define MILLISECOND 1000000ull
#define SECOND 1000000000ull

/* Each reading takes a seeded moment, since programs use the last digits as dice. After many in one
 * turn the moments grow, so that a loop which watches the clock soon ends. */
static uint64_t read_clock(void) {
    uint64_t longest = ADD(readings, 1) < 2000 ? 50 * MICROSECOND : 2 * MILLISECOND;
    return ADD(now, MICROSECOND + mix(shared()->now) % longest);
}

static uint64_t origin_of(clockid_t clock) {
    int is_date = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    return is_date ? shared()->epoch : 0;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    uint64_t now = origin_of(clock) + read_clock();
    *time = (struct timespec){.tv_sec = now / SECOND, .tv_nsec = now % SECOND};
    return 0;
}

int timespec_get(struct timespec *time, int base) {
    clock_gettime(CLOCK_REALTIME, time);
    return base;
}

/* Named apart, since C libraries disagree on the type of the second parameter. */
int virtual_gettimeofday(struct timeval *time, void *zone) __asm__("gettimeofday");
int virtual_gettimeofday(struct timeval *time, void *zone) {
    uint64_t now = shared()->epoch + read_clock();
    if (time) *time = (struct timeval){.tv_sec = now / SECOND, .tv_usec = now % SECOND / MICROSECOND};
    if (zone) memset(zone, 0, 2 * sizeof(int));
    return 0;
}

time_t time(time_t *copy) {
    time_t now = (shared()->epoch + read_clock()) / SECOND;
    if (copy) *copy = now;
    return now;
}

clock_t clock(void) { return read_clock() / MICROSECOND; }

clock_t times(struct tms *used) {
    clock_t ticks = read_clock() / (10 * MILLISECOND);
    *used = (struct tms){.tms_utime = ticks};
    return ticks;
}

/* A century stands for any longer time, so that sums do not overflow. */
static uint64_t nanoseconds(uint64_t seconds, uint64_t rest) {
    const uint64_t century = 100ull * 365 * 24 * 60 * 60;
    return (seconds < century ? seconds : century) * SECOND + rest;
}

static void really_rest(void) { REAL(syscall)(SYS_nanosleep, &(struct timespec){.tv_nsec = MILLISECOND}, NULL); }

static void sleep_for(uint64_t length) {
    int saved = errno;
    uint64_t deadline = shared()->now + length;
    if (shared()->scheduled) {
        while (REAL(syscall)(SYS_nanosleep, NULL, NULL, deadline) != 0 && errno == EINTR) continue;
    } else if (!is_first_thread()) {
        /* On a kernel where the supervisor cannot take sleeps, a timer thread must still come to rest. */
        if (ADD(side_sleeps, 1) > 40) really_rest();
        else ADD(now, length);
    } else {
        /* Even the shortest sleep counts, so that an endless loop of them soon reaches the limit. */
        ADD(slept, length > 2 * MILLISECOND ? length : 2 * MILLISECOND);
        while (ADD(slept, 0) > shared()->sleep_limit) really_rest();
        ADD(now, length);
    }
    errno = saved;
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left) {
    (void)left;
    if (time->tv_sec < 0 || time->tv_nsec < 0 || time->tv_nsec >= (long)SECOND) return EINVAL;
    uint64_t length = nanoseconds(time->tv_sec, time->tv_nsec);
    uint64_t start = flags & TIMER_ABSTIME ? origin_of(clock) + shared()->now : 0;
    sleep_for(length > start ? length - start : 0);
    return 0;
}

int nanosleep(const struct timespec *time, struct timespec *left) {
    int error = clock_nanosleep(CLOCK_MONOTONIC, 0, time, left);
    if (error) errno = error;
    return error ? -1 : 0;
}

int usleep(useconds_t microseconds) {
    sleep_for(microseconds * MICROSECOND);
    return 0;
}

unsigned sleep(unsigned seconds) {
    sleep_for(nanoseconds(seconds, 0));
    return 0;
}

/* With no descriptor to watch, these two are sleeps. */
int select(int count, fd_set *reads, fd_set *writes, fd_set *errors, struct timeval *time) {
    if (!time || (count > 0 && (reads || writes || errors))) return REAL(select)(count, reads, writes, errors, time);
    sleep_for(nanoseconds(time->tv_sec, time->tv_usec * MICROSECOND));
    return 0;
}

int poll(void *watched, unsigned long count, int milliseconds) {
    if (count > 0 || milliseconds < 0) return REAL(poll)(watched, count, milliseconds);
    sleep_for(milliseconds * MILLISECOND);
    return 0;
}
