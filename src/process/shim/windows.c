/* Linked into a native program on Windows, which preloads nothing. Before `main` it replaces functions in
 * the import tables of the program and its runtime libraries, so it exports no name of its own.
 *
 * With FOR_RUST it leaves out all that needs a particular C library. */

#include <windows.h>

#include "pinned.h"

#include "announcing.h"
#include "console.h"

#define REPLACE(type, name, parameters)  \
    static type(*real_##name) parameters; \
    static type own_##name parameters

/* The same for a function of Windows itself, which on 32 bits is called in another way. */
#define REPLACE_SYSTEM(type, name, parameters)    \
    static type(WINAPI *real_##name) parameters; \
    static type WINAPI own_##name parameters

static HANDLE input;
/* A copy of stdout, which the program may close or reopen on a file. */
static HANDLE grader;
static int has_processes;

static void print(const char *text) {
    DWORD written;
    WriteFile(grader, text, strlen(text), &written, NULL);
}

static void announce(const char *announcement) { print(announcement); }

static void really_sleep(uint64_t length) { SleepEx(length / MILLISECOND, FALSE); }

/* Input */

static void before_read(HANDLE file) {
    DWORD unread;
    if (file == input && may_await_line() && PeekNamedPipe(file, NULL, 0, NULL, &unread, NULL) && unread == 0) {
        announce_wait();
    }
}

REPLACE_SYSTEM(BOOL, ReadFile, (HANDLE file, void *bytes, DWORD length, DWORD *count, void *overlapped)) {
    before_read(file);
    BOOL is_read = real_ReadFile(file, bytes, length, count, overlapped);
    if (is_read && file == input && count) note_input(bytes, *count);
    return is_read;
}

/* Rust reads with this. The second word of `status` is the number of bytes read. */
REPLACE_SYSTEM(LONG, NtReadFile, (HANDLE file, HANDLE event, void *callback, void *context, ULONG_PTR *status,
                                  void *bytes, ULONG length, void *offset, void *key)) {
    before_read(file);
    LONG error = real_NtReadFile(file, event, callback, context, status, bytes, length, offset, key);
    if (!error && file == input) note_input(bytes, status[1]);
    return error;
}

/* Time */

#define TICKS_IN_A_SECOND 10000000ull
#define SECONDS_FROM_1601_TO_1970 11644473600ull

REPLACE_SYSTEM(void, GetSystemTimeAsFileTime, (FILETIME *time)) {
    uint64_t ticks = read_date() / (SECOND / TICKS_IN_A_SECOND) + SECONDS_FROM_1601_TO_1970 * TICKS_IN_A_SECOND;
    time->dwLowDateTime = (DWORD)ticks;
    time->dwHighDateTime = ticks >> 32;
}

REPLACE_SYSTEM(BOOL, QueryPerformanceCounter, (LARGE_INTEGER *ticks)) {
    ticks->QuadPart = read_clock() / (SECOND / TICKS_IN_A_SECOND);
    return TRUE;
}

REPLACE_SYSTEM(BOOL, QueryPerformanceFrequency, (LARGE_INTEGER *ticks)) {
    ticks->QuadPart = TICKS_IN_A_SECOND;
    return TRUE;
}

REPLACE_SYSTEM(uint64_t, GetTickCount64, (void)) { return read_date() / MILLISECOND; }
REPLACE_SYSTEM(DWORD, GetTickCount, (void)) { return (DWORD)own_GetTickCount64(); }

REPLACE_SYSTEM(void, Sleep, (DWORD milliseconds)) { sleep_for(milliseconds * MILLISECOND); }

/* MinGW's `nanosleep` waits for an event that only another thread could set. */
REPLACE_SYSTEM(DWORD, WaitForSingleObject, (HANDLE object, DWORD milliseconds)) {
    int is_sleep = milliseconds != 0 && milliseconds != INFINITE && !has_threads && !has_processes;
    DWORD result = real_WaitForSingleObject(object, is_sleep ? 0 : milliseconds);
    if (is_sleep && result == WAIT_TIMEOUT) sleep_for(milliseconds * MILLISECOND);
    return result;
}

/* Without a timer, Rust sleeps with `Sleep`. */
REPLACE_SYSTEM(HANDLE, CreateWaitableTimerExW, (void *security, void *name, DWORD flags, DWORD access)) {
    (void)security, (void)name, (void)flags, (void)access;
    return NULL;
}

/* Entropy */

REPLACE_SYSTEM(BOOL, ProcessPrng, (void *buffer, size_t length)) {
    fill(buffer, length);
    return TRUE;
}

REPLACE_SYSTEM(BOOLEAN, SystemFunction036, (void *buffer, ULONG length)) { return own_ProcessPrng(buffer, length); }

REPLACE_SYSTEM(LONG, BCryptGenRandom, (void *algorithm, void *buffer, ULONG length, ULONG flags)) {
    (void)algorithm, (void)flags;
    fill(buffer, length);
    return 0;
}

/* Threads and processes */

REPLACE_SYSTEM(HANDLE, CreateThread, (void *security, SIZE_T stack, void *work, void *argument, DWORD flags, DWORD *id)) {
    before_new_thread();
    return real_CreateThread(security, stack, work, argument, flags, id);
}

/* Where there is no console, a child would open a window for one. */
#define REPLACE_CREATE_PROCESS(name)                                                                          \
    REPLACE_SYSTEM(BOOL, name, (void *program, void *line, void *security, void *thread_security, BOOL inherits, \
                                DWORD flags, void *variables, void *folder, void *startup, void *started)) {  \
        has_processes = 1;                                                                                    \
        before_new_process();                                                                                 \
        return real_##name(program, line, security, thread_security, inherits, flags | CREATE_NO_WINDOW,      \
                           variables, folder, startup, started);                                              \
    }
REPLACE_CREATE_PROCESS(CreateProcessA)
REPLACE_CREATE_PROCESS(CreateProcessW)

#ifndef FOR_RUST
#include "windows_c.h"
#endif

/* Import tables */

struct replacement {
    const char *name;
    void *own;
    void *real; /* where to keep the function that is replaced */
};

#define ALIAS(name, function) {name, (void *)own_##function, &real_##function}
#define NAMED(function) ALIAS(#function, function)

REPLACE_SYSTEM(void *, GetProcAddress, (HMODULE module, const char *name));

static const struct replacement replacements[] = {
    NAMED(ReadFile), NAMED(NtReadFile), NAMED(GetProcAddress),
    NAMED(GetSystemTimeAsFileTime), ALIAS("GetSystemTimePreciseAsFileTime", GetSystemTimeAsFileTime),
    NAMED(QueryPerformanceCounter), NAMED(QueryPerformanceFrequency),
    NAMED(GetTickCount64), NAMED(GetTickCount), ALIAS("timeGetTime", GetTickCount),
    NAMED(Sleep), NAMED(WaitForSingleObject), NAMED(CreateWaitableTimerExW),
    NAMED(ProcessPrng), NAMED(SystemFunction036), NAMED(BCryptGenRandom),
    NAMED(CreateThread), NAMED(CreateProcessA), NAMED(CreateProcessW),
#ifndef FOR_RUST
    REPLACEMENTS_FOR_C
#endif
};

/* What the program gets in place of the function of this name. */
static void *replacement_of(const char *name, void *function) {
    for (size_t index = 0; index < sizeof replacements / sizeof *replacements; index++) {
        const struct replacement *replacement = &replacements[index];
        if (strcmp(name, replacement->name) != 0) continue;
        if (!*(void **)replacement->real) *(void **)replacement->real = function;
        return replacement->own;
    }
    return function;
}

/* Libraries look up at run time what old versions of Windows lack. A small number stands for no name. */
static void *WINAPI own_GetProcAddress(HMODULE module, const char *name) {
    void *function = real_GetProcAddress(module, name);
    return function && (ULONG_PTR)name > 0xFFFF ? replacement_of(name, function) : function;
}

static void replace_imports(HMODULE module) {
    char *base = (char *)module;
    if (!base) return;
    IMAGE_NT_HEADERS *headers = (IMAGE_NT_HEADERS *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    DWORD imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (IMAGE_IMPORT_DESCRIPTOR *library = (void *)(base + imports); imports && library->Name; library++) {
        if (!library->OriginalFirstThunk) continue;
        ULONG_PTR *name = (ULONG_PTR *)(base + library->OriginalFirstThunk);
        for (void **slot = (void **)(base + library->FirstThunk); *name; name++, slot++) {
            if (IMAGE_SNAP_BY_ORDINAL(*name)) continue;
            void *own = replacement_of((const char *)((IMAGE_IMPORT_BY_NAME *)(base + *name))->Name, *slot);
            DWORD protection;
            if (own == *slot || !VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &protection)) continue;
            *slot = own;
            VirtualProtect(slot, sizeof *slot, protection, &protection);
        }
    }
}

static void start(void) {
    /* The first is the program itself. */
    static const char *const modules[] = {
        NULL, "msvcrt.dll", "ucrtbase.dll", "libstdc++-6.dll", "libc++.dll", "libwinpthread-1.dll",
    };
    static char settings[256];
    if (!GetEnvironmentVariableA(SETTINGS_VARIABLE, settings, sizeof settings)) return;
    SetEnvironmentVariableA(SETTINGS_VARIABLE, NULL);
    take_settings(settings);
    input = GetStdHandle(STD_INPUT_HANDLE);
    HANDLE self = GetCurrentProcess();
    DuplicateHandle(self, GetStdHandle(STD_OUTPUT_HANDLE), self, &grader, 0, FALSE, DUPLICATE_SAME_ACCESS);
#ifndef FOR_RUST
    prepare_library();
#endif
    for (size_t index = 0; index < sizeof modules / sizeof *modules; index++) {
        replace_imports(GetModuleHandleA(modules[index]));
    }
    announce(ANNOUNCEMENT("started"));
}

#ifdef FOR_RUST
/* Both MinGW's and Microsoft's linker gather constructors here. */
__attribute__((used, section(".CRT$XCT"))) static void (*const constructor)(void) = start;
#else
/* Before the constructors of the program's own globals. */
__attribute__((constructor(101))) static void constructor(void) { start(); }
#endif
