/* The clock and the entropy that a seed decides, on every system.
 *
 * Time is virtual: it moves when a line is typed, when the program sleeps, and a little at each
 * reading. Each of the three .c files here is a whole shim, and includes the parts that it needs. */

#include <stddef.h>
#include <stdint.h>

#define MICROSECOND 1000ull
#define MILLISECOND 1000000ull
#define SECOND 1000000000ull
#define TRACE_LENGTH 32

/* A supervisor shares it, and its copy is `Page` in linux/pin.rs. Times are in nanoseconds. */
struct page {
    uint64_t seed;
    uint64_t force;            /* seed `rand` whatever the program does */
    uint64_t trace_crashes;
    uint64_t serves_copies;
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

/* Each shim defines these. */
static struct page *shared(void);
static void sleep_for(uint64_t length);

#define ADD(field, amount) __atomic_add_fetch(&shared()->field, amount, __ATOMIC_SEQ_CST)

/* The numbers of SplitMix64, by position. */
static uint64_t split_mix(uint64_t seed, uint64_t position) {
    uint64_t value = seed + position * 0x9E3779B97F4A7C15u;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9u;
    value = (value ^ value >> 27) * 0x94D049BB133111EBu;
    return value ^ value >> 31;
}

/* A seeded number for each value. */
static uint64_t mix(uint64_t value) { return split_mix(shared()->seed, value); }

/* Each reading takes a seeded moment, since programs use the last digits as dice. After many in one
 * turn the moments grow, so that a loop which watches the clock soon ends. */
static uint64_t read_clock(void) {
    uint64_t longest = ADD(readings, 1) < 2000 ? 50 * MICROSECOND : 2 * MILLISECOND;
    return ADD(now, MICROSECOND + mix(shared()->now) % longest);
}

static uint64_t read_date(void) { return shared()->epoch + read_clock(); }

/* Even the shortest sleep counts, so that an endless loop of them soon reaches the limit. */
static void count_sleep(uint64_t length) { ADD(slept, length > 2 * MILLISECOND ? length : 2 * MILLISECOND); }

static int has_overslept(void) { return ADD(slept, 0) > shared()->sleep_limit; }

static uint64_t draw(void) { return mix(~ADD(draws, 1)); }

static void fill(void *buffer, size_t length) {
    uint64_t bits = 0;
    for (size_t index = 0; index < length; index++) {
        bits = index % sizeof bits == 0 ? draw() : bits >> 8;
        ((unsigned char *)buffer)[index] = (unsigned char)bits;
    }
}

/* What `rand` is seeded with when the program asks for this seed. */
static inline unsigned forced(unsigned seed) { return shared()->force ? mix(seed) : seed; }

/* The first process gets a seeded id, above any real one. */
static inline int seeded_pid(void) { return (1 << 22) + 1 + mix(1) % (1 << 22); }
