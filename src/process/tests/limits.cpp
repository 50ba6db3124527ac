// Misbehaves as the argument names. Should no limit stop it, it takes little and ends within a minute.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/resource.h>
#include <unistd.h>

static char megabyte[1 << 20];

static void *rest(void *) { return pause(), nullptr; }
static void *nothing(void *) { return nullptr; }
static int recurse(int depth) { return recurse(depth + 1) + 1; }

static void write_file(const char *name, int megabytes, bool is_deleted) {
    FILE *file = fopen(name, "w");
    if (is_deleted) remove(name);
    while (megabytes-- > 0) fwrite(megabyte, sizeof megabyte, 1, file);
}

static long microseconds_of_cpu() {
    rusage used;
    getrusage(RUSAGE_SELF, &used);
    return (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
}

// Does what each line of input names.
static void obey() {
    char order[16];
    while (write(1, "?", 1) == 1 && scanf("%15s", order) == 1) {
        while (strcmp(order, "loop") == 0) {}
        if (strcmp(order, "block") == 0) pause();
        long start = microseconds_of_cpu();
        while (strcmp(order, "work") == 0 && microseconds_of_cpu() - start < 60000) {}
    }
}

int main(int, char **arguments) {
    auto is = [&](const char *name) { return strcmp(arguments[1], name) == 0; };
    pthread_t thread;
    char name[16];
    alarm(60);
    if (is("sleep-with-thread")) pthread_create(&thread, nullptr, rest, nullptr);
    if (is("obey")) obey();
    while (is("loop")) {}
    while (is("sleep") || is("sleep-with-thread")) usleep(1);
    if (is("block")) pause();
    while (is("flood")) puts("the same line, over and over and over and over and over and over again");
    while (is("chatter") && getchar() != EOF) fwrite(megabyte, sizeof megabyte / 2, 1, stdout);
    for (int count = 0; count < 100; count++) {
        snprintf(name, sizeof name, "file%d", count);
        if (is("memory")) memset(malloc(1 << 20), 1, 1 << 20);
        if (is("processes") && fork() == 0) alarm(60), pause(), _exit(0);
        if (is("threads")) pthread_create(&thread, nullptr, rest, nullptr);
        if (is("brief-threads")) pthread_create(&thread, nullptr, nothing, nullptr), pthread_join(thread, nullptr);
        if (is("files") || is("deleted-files")) write_file(name, count < 8, is("deleted-files"));
    }
    if (is("deleted-files")) pause();
    if (is("file")) write_file("big", 8, false);
    for (int depth = 0; is("nest") && depth < 3000; depth++) {
        if (mkdir("deep", 0700) != 0 || chdir("deep") != 0) return 1;
    }
    if (is("null")) *static_cast<volatile int *>(nullptr) = 1;  // struck here
    if (is("recurse")) recurse(0);
    if (is("abort")) abort();
    if (is("kill-itself")) kill(getpid(), SIGKILL);
}
