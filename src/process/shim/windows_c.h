/* What only C and C++ programs need on Windows: the C library's own clocks and dice, the console, and
 * crashes. */

#include "rand.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

REPLACE(int64_t, _time64, (int64_t *copy)) {
    int64_t now = read_date() / SECOND;
    if (copy) *copy = now;
    return now;
}

/* The old name takes a number as wide as a pointer. */
REPLACE(intptr_t, time, (intptr_t *copy)) {
    intptr_t now = own__time64(NULL);
    if (copy) *copy = now;
    return now;
}

REPLACE(long, clock, (void)) { return read_clock() / MILLISECOND; }
REPLACE(void, srand, (unsigned seed)) { seed_rand(forced(seed)); }
REPLACE(int, rand, (void)) { return next_rand(); }
REPLACE(int, _getpid, (void)) { return seeded_pid(); }

/* libstdc++'s `std::random_device`. The linker puts these in, since that library may be part of the program. */
unsigned __wrap__ZNSt13random_device9_M_getvalEv(void) { return draw(); }
unsigned __wrap__ZNSt13random_device16_M_getval_pretr1Ev(void) { return draw(); }

REPLACE(int, rand_s, (unsigned *number)) {
    *number = draw();
    return 0;
}

/* What a block held before differs between runs, and the grade must not. */
REPLACE(void *, malloc, (size_t size)) { return calloc(1, size); }

/* The console */

REPLACE(int, system, (const char *command)) { return run_console_command(command) ? 0 : real_system(command); }

static char keys[256];
static DWORD keys_read, keys_used;
static int was_polled;

/* Keys come from the lines that are typed, as they do for the stand-in of <conio.h> on other systems. */
REPLACE(int, _getch, (void)) {
    was_polled = 0;
    if (keys_used >= keys_read) {
        keys_used = keys_read = 0;
        if (!own_ReadFile(input, keys, sizeof keys, &keys_read, NULL) || keys_read == 0) return EOF;
        if (keys_read > 1 && keys[keys_read - 1] == '\n') keys_read--;
    }
    char key = keys[keys_used++];
    return key == '\n' ? '\r' : key;
}

REPLACE(int, _getche, (void)) { return putchar(own__getch()); }

REPLACE(int, _kbhit, (void)) {
    int is_ready = was_polled || keys_used < keys_read;
    was_polled = 1;
    return is_ready;
}

REPLACE_SYSTEM(BOOL, Beep, (DWORD pitch, DWORD milliseconds)) {
    (void)pitch, (void)milliseconds;
    return TRUE;
}

REPLACE_SYSTEM(BOOL, SetConsoleCursorPosition, (HANDLE console, COORD place)) {
    (void)console;
    printf("\033[%d;%dH", place.Y + 1, place.X + 1);
    return TRUE;
}

/* Crashes */

#define STATUS_OF_ABORT 0xC0000409

/* Where the program's file says that it starts. The loader has changed the copy of this in memory. */
static ULONG_PTR base_in_file(DWORD place_of_headers) {
    static WCHAR path[1024];
    static IMAGE_NT_HEADERS headers;
    DWORD count;
    GetModuleFileNameW(NULL, path, sizeof path / sizeof *path);
    HANDLE file = CreateFileW(path, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    SetFilePointer(file, place_of_headers, NULL, FILE_BEGIN);
    ReadFile(file, &headers, sizeof headers, &count, NULL);
    return headers.OptionalHeader.ImageBase;
}

static void crash(DWORD status) {
    char *base = (char *)GetModuleHandleA(NULL);
    IMAGE_NT_HEADERS *headers = (IMAGE_NT_HEADERS *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    USHORT(WINAPI * walk_stack)(ULONG, ULONG, void **, ULONG *) =
        (void *)GetProcAddress(GetModuleHandleA("ntdll.dll"), "RtlCaptureStackBackTrace");
    void *frames[TRACE_LENGTH];
    int count = walk_stack ? walk_stack(0, TRACE_LENGTH, frames, NULL) : 0;
    ULONG_PTR start = count ? base_in_file((char *)headers - base) : 0;
    for (int index = 0; index < count; index++) {
        /* A return address is just past its call. */
        ULONG_PTR offset = (char *)frames[index] - 1 - base;
        char announcement[64];
        sprintf(announcement, ANNOUNCEMENT("frame %p"), (void *)(start + offset));
        if (offset < headers->OptionalHeader.SizeOfImage) announce(announcement);
    }
    TerminateProcess(GetCurrentProcess(), status);
}

/* The library's own would end the program with status 3, as if it had chosen to. */
REPLACE(void, abort, (void)) { crash(STATUS_OF_ABORT); }

static void on_abort(int number) {
    (void)number;
    own_abort();
}

static LPTOP_LEVEL_EXCEPTION_FILTER earlier_filter;

/* An uncaught C++ exception also passes here, on its way to `terminate`. */
static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
    DWORD status = exception->ExceptionRecord->ExceptionCode;
    if (status >> 28 == 0xC) crash(status);
    return earlier_filter ? earlier_filter(exception) : EXCEPTION_CONTINUE_SEARCH;
}

static void prepare_library(void) {
    /* A prompt must arrive before the read that follows it, and in order with stderr. */
    setvbuf(stdout, NULL, _IONBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);
    own_srand(1);
    signal(SIGABRT, on_abort);
    /* Room in which to report a full stack. Old headers do not declare this function. */
    BOOL(WINAPI * keep_stack)(ULONG *) = (void *)GetProcAddress(GetModuleHandleA("kernel32.dll"), "SetThreadStackGuarantee");
    if (keep_stack) keep_stack(&(ULONG){64 << 10});
    earlier_filter = SetUnhandledExceptionFilter(on_exception);
}

#define REPLACEMENTS_FOR_C                                                                           \
    NAMED(_time64), NAMED(time), NAMED(clock), NAMED(srand), NAMED(rand), NAMED(rand_s),             \
    NAMED(_getpid), NAMED(system), NAMED(_getch), NAMED(_getche), NAMED(_kbhit), NAMED(Beep),        \
    NAMED(SetConsoleCursorPosition), NAMED(abort), NAMED(malloc),
