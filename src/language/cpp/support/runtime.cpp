// Linked into a C++ submission that needs it. It includes only C headers, which compile in no time.

#include <stdio.h>

#ifdef MAZEGRADE_UNBUFFER
// On a pipe, a prompt from printf would otherwise arrive after its answer.
static const int is_unbuffered = setvbuf(stdout, 0, _IONBF, 0);
#endif

// The work of the stand-ins for Windows' headers.
#ifndef _WIN32
#include <time.h>
#include <unistd.h>

void mazegrade_sleep(unsigned long milliseconds) {
    fflush(stdout);
    timespec span = {time_t(milliseconds / 1000), long(milliseconds % 1000) * 1000000};
    nanosleep(&span, 0);
}

unsigned long long mazegrade_ticks() {
    timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000ULL + now.tv_nsec / 1000000;
}

static char keys[256];
static long keys_read, keys_used;
static bool was_polled;

// As on Windows, keys bypass stdin's buffer. The Enter that ends a line of keys is not one of them.
int mazegrade_key() {
    was_polled = false;
    if (keys_used >= keys_read) {
        fflush(stdout);
        keys_used = 0;
        keys_read = read(0, keys, sizeof keys);
        if (keys_read <= 0) return EOF;
        if (keys_read > 1 && keys[keys_read - 1] == '\n') keys_read--;
    }
    char key = keys[keys_used++];
    return key == '\n' ? '\r' : key;
}

// No the first time, which ends a loop that discards keys, and then yes, which ends one that waits for a key.
int mazegrade_key_is_ready() {
    bool is_ready = was_polled || keys_used < keys_read;
    was_polled = true;
    return is_ready;
}
#endif
