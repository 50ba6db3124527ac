/* Preloaded into a native program on macOS, and on Linux where nothing supervises it. */

#define _GNU_SOURCE
#include "pinned.h"

#include "announcing.h"
#include "console.h"
#include "rand.h"

#include "posix.h"

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

/* A library glances at the input once or twice after a read. This many times with no output between is a
 * loop, and so is the second number with any. The supervisor counts alike. */
#define GLANCES_OF_A_WAIT 16
#define GLANCES_IN_A_TURN 5000

/* A copy of stdout, which the program may close or reopen on a file. */
static int grader = -1;
static struct stat input;
static unsigned glances, silent_glances;

REPLACE(ssize_t, write, (int descriptor, const void *bytes, size_t length)) {
    silent_glances = 0;
    return REAL(write)(descriptor, bytes, length);
}

static void announce(const char *announcement) {
    int saved = errno;
    while (REAL(write)(grader, announcement, strlen(announcement)) < 0 && errno == EINTR) continue;
    errno = saved;
}

static void really_sleep(uint64_t length) {
    struct timespec left = {.tv_sec = length / SECOND, .tv_nsec = length % SECOND};
    while (REAL(nanosleep)(&left, &left) != 0 && errno == EINTR) continue;
}

/* A program may have opened a file as descriptor 0, or `/dev/stdin` as another. */
static int is_input(int descriptor) {
    struct stat found;
    return typing.is_interactive && fstat(descriptor, &found) == 0 && S_ISFIFO(found.st_mode) &&
           found.st_dev == input.st_dev && found.st_ino == input.st_ino;
}

/* The end of the input counts as something to read. */
static int is_readable(int descriptor, int milliseconds) {
    int ready;
    do ready = REAL(poll)(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, milliseconds);
    while (ready < 0 && errno == EINTR);
    return ready != 0;
}

static void before_poll(int descriptor, int may_block) {
    if (!may_await_line() || !is_input(descriptor) || is_readable(descriptor, 0)) return;
    glances++, silent_glances++;
    if (may_block || silent_glances >= GLANCES_OF_A_WAIT || glances >= GLANCES_IN_A_TURN) {
        glances = silent_glances = 0;
        announce_wait();
        is_readable(descriptor, -1);
    }
}

REPLACE(ssize_t, read, (int descriptor, void *bytes, size_t length)) {
    if (length == 0 || !is_input(descriptor)) return REAL(read)(descriptor, bytes, length);
    before_poll(descriptor, !(fcntl(descriptor, F_GETFL) & O_NONBLOCK));
    ssize_t count = REAL(read)(descriptor, bytes, length);
    note_input(bytes, count);
    return count;
}

REPLACE(int, ioctl, (int descriptor, unsigned long request, ...)) {
    va_list list;
    va_start(list, request);
    void *argument = va_arg(list, void *);
    va_end(list);
    if (request == FIONREAD) before_poll(descriptor, 0);
    return REAL(ioctl)(descriptor, request, argument);
}

REPLACE(int, pthread_create, (pthread_t *thread, const pthread_attr_t *options, void *(*work)(void *), void *argument)) {
    before_new_thread();
    return REAL(pthread_create)(thread, options, work, argument);
}

REPLACE(pid_t, fork, (void)) {
    before_new_process();
    return REAL(fork)();
}

REPLACE(int, posix_spawnp, (pid_t *child, const char *name, const posix_spawn_file_actions_t *actions,
                            const posix_spawnattr_t *options, char *const *arguments, char *const *variables)) {
    before_new_process();
    return REAL(posix_spawnp)(child, name, actions, options, arguments, variables);
}

/* The streams of a C library call neither `read` nor `write` by name, so each library needs its own way in. */
#ifdef __APPLE__
#define PRELOAD_VARIABLE "DYLD_INSERT_LIBRARIES"

static int read_stream(void *stream, char *bytes, int length) { return OWN(read)(fileno(stream), bytes, length); }

static int write_stream(void *stream, const char *bytes, int length) {
    return OWN(write)(fileno(stream), bytes, length);
}

static int watch_streams(void) {
    stdin->_read = read_stream;
    stdout->_write = write_stream;
    return 1;
}

/* Rust's hash maps take their order from this. */
int CCRandomGenerateBytes(void *buffer, size_t length);
REPLACE(int, CCRandomGenerateBytes, (void *buffer, size_t length)) {
    fill(buffer, length);
    return 0;
}
#else
#define PRELOAD_VARIABLE "LD_PRELOAD"

#include "linux.h"

#include <sys/mman.h>

static ssize_t (*real_write_stream)(FILE *, const void *, ssize_t);

static ssize_t read_stream(FILE *stream, void *bytes, ssize_t length) {
    return OWN(read)(fileno(stream), bytes, length);
}

static ssize_t write_stream(FILE *stream, const void *bytes, ssize_t length) {
    silent_glances = 0;
    return real_write_stream(stream, bytes, length);
}

/* Puts a function in the place of another, in one of glibc's tables of a stream's methods. */
static int replace_method(const char *table_name, const char *method_name, void *own) {
    const int methods = 21;
    void **table = dlsym(RTLD_NEXT, table_name), *method = dlsym(RTLD_NEXT, method_name);
    for (int index = 0; table && method && index < methods; index++) {
        if (table[index] != method) continue;
        uintptr_t start = (uintptr_t)&table[index] & -(uintptr_t)getpagesize();
        if (mprotect((void *)start, 1, PROT_READ | PROT_WRITE) != 0) return 0;
        table[index] = own;
        return 1;
    }
    return 0;
}

static int watch_streams(void) {
    page.first_process = (uint64_t)real_pid();
    real_write_stream = dlsym(RTLD_NEXT, "_IO_file_write");
    return replace_method("_IO_file_jumps", "_IO_file_read", read_stream) &&
           replace_method("_IO_wfile_jumps", "_IO_file_read", read_stream) &&
           replace_method("_IO_file_jumps", "_IO_file_write", write_stream);
}
#endif

__attribute__((constructor)) static void start(void) {
    const char *settings = getenv(SETTINGS_VARIABLE);
    if (!settings) return;
    take_settings(settings);
    unsetenv(SETTINGS_VARIABLE);
    unsetenv(PRELOAD_VARIABLE);
    fstat(STDIN_FILENO, &input);
    grader = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 100);
    prepare_library();
    if (watch_streams()) announce(ANNOUNCEMENT("started"));
}
