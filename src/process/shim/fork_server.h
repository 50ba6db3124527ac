/* Makes the first process a server of copies of itself. linux/fork_server.rs has the other side. */

#include <sched.h>
#include <sys/prctl.h>

/* Returns in each copy, and never in the server. */
static void serve_copies(void) {
    /* The C library keeps a thread's id, and only the kernel knows where. */
    int *own_id = NULL;
    if (prctl(PR_GET_TID_ADDRESS, &own_id) != 0 || !own_id || *own_id != real_pid()) _exit(127);
    unsetenv("LD_BIND_NOW");
    /* Architectures differ on which of the last two arguments is that address. */
    const long flags = CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD;
    long copy;
    while ((copy = REAL(syscall)(SYS_clone, flags, 0L, 0L, own_id, own_id)) != 0) {
        if (copy < 0) _exit(127);
    }
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* This greets the supervisor, which replaces the standard descriptors and the page's meanwhile. */
    REAL(syscall)(SYS_kill, 0L, 0L);
    mmap(shared(), sizeof(struct page), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, PAGE_DESCRIPTOR, 0);
    errno = 0;
}

/* Some programs take an address for their seed, so the stack moves with ours. */
REPLACE(int, __libc_start_main, (void *main, int count, char **words, void *a, void *b, void *c, void *d)) {
    volatile char padding[1 + mix(3) % 1024 * 16];
    padding[0] = 0;
    return REAL(__libc_start_main)(main, count, words, a, b, c, d) + padding[0];
}
