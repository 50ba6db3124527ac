/* Seeded entropy, and the other things that programs seed themselves from. */

static uint64_t draw(void) { return mix(~ADD(draws, 1)); }

static void fill(void *buffer, size_t length) {
    for (size_t done = 0; done < length; done += sizeof(uint64_t)) {
        uint64_t bits = draw();
        memcpy((char *)buffer + done, &bits, length - done < sizeof bits ? length - done : sizeof bits);
    }
}

ssize_t getrandom(void *buffer, size_t length, unsigned flags) {
    (void)flags;
    fill(buffer, length);
    return length;
}

int getentropy(void *buffer, size_t length) {
    fill(buffer, length);
    return 0;
}

uint32_t arc4random(void) { return draw(); }
uint32_t arc4random_uniform(uint32_t bound) { return bound ? draw() % bound : 0; }
void arc4random_buf(void *buffer, size_t length) { fill(buffer, length); }

/* libstdc++'s `std::random_device`, which would otherwise ask the CPU. */
unsigned random_device_value(void) __asm__("_ZNSt13random_device9_M_getvalEv");
unsigned random_device_value(void) { return draw(); }

/* Some crates make the system call themselves. */
long syscall(long number, ...) {
    long arguments[6];
    va_list list;
    va_start(list, number);
    for (int index = 0; index < 6; index++) arguments[index] = va_arg(list, long);
    va_end(list);
    if (number == SYS_getrandom) return getrandom((void *)arguments[0], arguments[1], 0);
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

/* The mode is read whether or not it was passed, which these architectures allow. <fcntl.h> is left
 * out, since it may define these names itself. */
#define REPLACE_OPEN(name)                                                              \
    int name(const char *path, int flags, unsigned mode) {                              \
        return is_random_device(path) ? open_seeded_bytes() : REAL(name)(path, flags, mode); \
    }
REPLACE_OPEN(open)
REPLACE_OPEN(open64)

#undef fopen64
#define REPLACE_FOPEN(name)                                                                  \
    FILE *name(const char *path, const char *mode) {                                         \
        return is_random_device(path) ? fdopen(open_seeded_bytes(), "r") : REAL(name)(path, mode); \
    }
REPLACE_FOPEN(fopen)
REPLACE_FOPEN(fopen64)

/* The first process gets a seeded id, above any real one. */
static pid_t seeded_pid(void) { return (1 << 22) + 1 + mix(1) % (1 << 22); }

pid_t getpid(void) { return is_first_process() ? seeded_pid() : real_pid(); }

int kill(pid_t target, int signal) {
    return REAL(kill)(target == seeded_pid() ? (pid_t)shared()->first_process : target, signal);
}

static unsigned forced(unsigned seed) { return shared()->force ? mix(seed) : seed; }

void srand(unsigned seed) { REAL(srand)(forced(seed)); }
void srandom(unsigned seed) { REAL(srandom)(forced(seed)); }
void srand48(long seed) { REAL(srand48)(shared()->force ? forced(seed) : seed); }

static void seed_process(void) {
    /* Some programs take an address for their seed, so the heap moves with ours. */
    static void *volatile padding;
    if (!padding) padding = malloc(mix(2) % (100 << 10));
    if (shared()->force) {
        srand(1);
        srand48(1);
    }
}
