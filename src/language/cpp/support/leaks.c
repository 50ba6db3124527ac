/* Linked into a sanitized program. At its end, reports the blocks that nothing points to any more.
 *
 * LeakSanitizer would stop the program with ptrace, which isolation and most containers forbid. This asks
 * AddressSanitizer's allocator for the same facts. Wherever it cannot be sure, it reports nothing. */

#ifdef __linux__
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

int __sanitizer_install_malloc_and_free_hooks(void (*)(const void *, size_t), void (*)(const void *));
int __sanitizer_get_ownership(const void *block);
size_t __sanitizer_get_allocated_size(const void *block);
size_t __asan_get_alloc_stack(const void *block, void **frames, size_t most, int *thread);
void *__asan_get_current_fake_stack(void);
void *__asan_addr_is_in_fake_stack(void *stack, void *address, void **start, void **end);
extern void *__libc_stack_end;
extern char __libc_single_threaded __attribute__((weak));

#define MOST_BLOCKS (1 << 22)
#define MOST_FRAMES 30

enum state { LOST, HELD_BY_LOST, REACHED };

/* Every block allocated, and at the end those still in use, in order of address. */
static uintptr_t *blocks;
static size_t count;
static unsigned char *states;
static uint32_t *unvisited;
static size_t unvisited_count;
static int has_ended;
/* The variables of `main` are gone once it returns, and still there when the program calls `exit`. */
static void *stack_at_exit;
static uintptr_t program_base;

static void on_allocation(const void *block, size_t size) {
    size_t index = has_ended ? MOST_BLOCKS : __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
    if (index < MOST_BLOCKS) blocks[index] = (uintptr_t)block;
}

static void on_release(const void *block) {}

__attribute__((weak)) void exit(int status) {
    void (*real)(int) = dlsym(RTLD_NEXT, "exit");
    /* The callers' registers are saved above this variable, where the search finds them. */
    __builtin_unwind_init();
    stack_at_exit = &real;
    real(status);
    __builtin_unreachable();
}

static uintptr_t end_of(size_t index) { return blocks[index] + __sanitizer_get_allocated_size((void *)blocks[index]); }

static int by_address(const void *one, const void *other) {
    uintptr_t left = *(const uintptr_t *)one, right = *(const uintptr_t *)other;
    return (left > right) - (left < right);
}

static void keep_blocks_in_use(void) {
    size_t in_use = 0, distinct = 0;
    for (size_t index = 0; index < count; index++) {
        if (__sanitizer_get_ownership((void *)blocks[index])) blocks[in_use++] = blocks[index];
    }
    qsort(blocks, in_use, sizeof *blocks, by_address);
    for (size_t index = 0; index < in_use; index++) {
        if (distinct == 0 || blocks[distinct - 1] != blocks[index]) blocks[distinct++] = blocks[index];
    }
    count = distinct;
}

/* Raises to a state each block that a word of this memory points into, or just past. */
static void mark_from(uintptr_t start, uintptr_t end, enum state state) {
    const uintptr_t word = sizeof(uintptr_t);
    for (uintptr_t at = (start + word - 1) & -word; at + word <= end; at += word) {
        uintptr_t pointer = *(uintptr_t *)at;
        size_t low = 0, high = count;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (blocks[middle] <= pointer) low = middle + 1;
            else high = middle;
        }
        if (low > 0 && states[low - 1] < state && pointer <= end_of(low - 1)) {
            states[low - 1] = state;
            if (state == REACHED) unvisited[unvisited_count++] = low - 1;
        }
    }
}

/* The program is the first object listed. */
static int mark_from_globals(struct dl_phdr_info *object, size_t size, void *is_first) {
    if (*(int *)is_first) program_base = object->dlpi_addr;
    *(int *)is_first = 0;
    for (int index = 0; index < object->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[index];
        uintptr_t start = 0;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W) start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_TLS) start = (uintptr_t)object->dlpi_tls_data;
        if (start) mark_from(start, start + segment->p_memsz, REACHED);
    }
    return 0;
}

/* The sanitizer keeps some functions' variables in frames of its own, which the stack points to. */
static void mark_from_stack(void) {
    mark_from((uintptr_t)stack_at_exit, (uintptr_t)__libc_stack_end, REACHED);
    for (void **at = stack_at_exit; at < (void **)__libc_stack_end; at++) {
        void *start, *end;
        if (__asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), *at, &start, &end)) {
            mark_from((uintptr_t)start, (uintptr_t)end, REACHED);
        }
    }
}

/* In the form of the sanitizer's own reports, with the calls that allocated one block. */
static void report(size_t bytes, size_t shown) {
    void *frames[MOST_FRAMES];
    int thread;
    size_t depth = __asan_get_alloc_stack((void *)blocks[shown], frames, MOST_FRAMES, &thread);
    fflush(stdout);
    dprintf(2, "==0==ERROR: AddressSanitizer: leak of %zu bytes\n", bytes);
    for (size_t index = 0; index < depth; index++) {
        dprintf(2, "    #%zu (program+%#lx)\n", index, (unsigned long)((uintptr_t)frames[index] - program_base));
    }
}

/* Neither a global nor a block, so that the search does not come upon it. */
static void *new_table(size_t entry_size) {
    return mmap(NULL, MOST_BLOCKS * entry_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

__attribute__((constructor(101))) static void watch_allocations(void) {
    blocks = new_table(sizeof *blocks);
    states = new_table(sizeof *states);
    unvisited = new_table(sizeof *unvisited);
    __sanitizer_install_malloc_and_free_hooks(on_allocation, on_release);
}

/* It runs after the destructors of the program's global objects. */
__attribute__((destructor(101))) static void find_leaks(void) {
    has_ended = 1;
    int had_threads = !&__libc_single_threaded || !__libc_single_threaded;
    if (had_threads || count > MOST_BLOCKS) return;
    keep_blocks_in_use();
    dl_iterate_phdr(mark_from_globals, &(int){1});
    if (stack_at_exit) mark_from_stack();
    while (unvisited_count > 0) {
        size_t index = unvisited[--unvisited_count];
        mark_from(blocks[index], end_of(index), REACHED);
    }
    size_t bytes = 0, shown = count;
    for (size_t index = 0; index < count; index++) {
        if (states[index] != REACHED) mark_from(blocks[index], end_of(index), HELD_BY_LOST);
    }
    /* The head of a lost list says more than its other nodes. */
    for (size_t index = 0; index < count; index++) {
        if (states[index] == REACHED) continue;
        bytes += end_of(index) - blocks[index];
        if (shown == count || states[index] < states[shown]) shown = index;
    }
    if (shown < count) report(bytes, shown);
}
#endif
