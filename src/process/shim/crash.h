/* Records where in the program's own code a fatal signal struck. */

#include <link.h>
#include <ucontext.h>

/* Only glibc has it. */
int backtrace(void **frames, int size) __attribute__((weak));

#if defined(__x86_64__)
#define INSTRUCTION(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define STACK(context) ((context)->uc_mcontext.gregs[REG_RSP])
#else
#define INSTRUCTION(context) ((context)->uc_mcontext.pc)
#define STACK(context) ((context)->uc_mcontext.sp)
#endif

static struct {
    uintptr_t base, start, end;
} code;
static uintptr_t stack_top;

/* The executable is the first object listed. */
static int find_code(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    code.base = object->dlpi_addr;
    for (int index = 0; index < object->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[index];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) {
            code.start = code.base + segment->p_vaddr;
            code.end = code.start + segment->p_memsz;
        }
    }
    return 1;
}

static void record(uintptr_t address) {
    static int length;
    if (address >= code.start && address < code.end && length < TRACE_LENGTH) {
        shared()->trace[length++] = address - code.base;
    }
}

static void on_fatal_signal(int signal, siginfo_t *details, void *raw_context) {
    const uintptr_t stack_size = 8 << 20, slack = 256 << 10;
    const ucontext_t *context = raw_context;
    uintptr_t struck = INSTRUCTION(context), stack = STACK(context), touched = (uintptr_t)details->si_addr;
    if (is_first_process()) {
        int is_on_stack = touched + slack > stack && touched < stack_top;
        int is_stack_full = is_first_thread() && stack_top - stack > stack_size - slack;
        shared()->overflowed_stack = signal == SIGSEGV && is_on_stack && is_stack_full;
        record(struck);
        /* If the stack is too damaged to walk, the second fault ends the process. */
        void *frames[2 * TRACE_LENGTH];
        int count = backtrace ? backtrace(frames, 2 * TRACE_LENGTH) : 0;
        for (int index = 0; index < count; index++) {
            /* A return address is just past its call. */
            if ((uintptr_t)frames[index] != struck) record((uintptr_t)frames[index] - 1);
        }
    }
    raise(signal);
}

static void trace_crashes(void) {
    static char spare_stack[128 << 10];
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    stack_top = (uintptr_t)__builtin_frame_address(0);
    dl_iterate_phdr(find_code, NULL);
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    static const struct sigaction action = {
        .sa_sigaction = on_fatal_signal,
        .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND,
    };
    for (size_t index = 0; index < sizeof fatal / sizeof *fatal; index++) sigaction(fatal[index], &action, NULL);
}
