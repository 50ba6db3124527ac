/* Preloaded into a native program on Linux. The supervisor sees its waits, and shares its clock. */

#define _GNU_SOURCE
#include "pinned.h"

#include "console.h"
#include "posix.h"

#include "linux.h"

#include <sys/mman.h>

#define PAGE_DESCRIPTOR 200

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

static int is_first_thread(void) { return REAL(syscall)(SYS_gettid) == real_pid(); }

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
        count_sleep(length);
        while (has_overslept()) really_rest();
        ADD(now, length);
    }
    errno = saved;
}

/* The supervisor sees both for itself. */
static void before_poll(int descriptor, int may_block) { (void)descriptor, (void)may_block; }
static void before_new_process(void) {}

/* A signal can interrupt a fork while it waits for the supervisor, which no shell expects. */
REPLACE(pid_t, fork, (void)) {
    pid_t child;
    do child = REAL(fork)();
    while (child < 0 && errno == EINTR);
    return child;
}

#include "crash.h"
#include "fork_server.h"

__attribute__((constructor)) static void start(void) {
    if (!shared()->first_process) {
        if (shared()->serves_copies) serve_copies();
        shared()->first_process = (uint64_t)real_pid();
        if (shared()->trace_crashes) trace_crashes();
    }
    prepare_library();
}
