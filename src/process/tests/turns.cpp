// Echoes each line after a prompt, waiting for it in the way that the argument names.
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char *mode;
static char line[64];
static sem_t typed;
static volatile long ticks;

static bool is(const char *name) { return strcmp(mode, name) == 0; }

static void *read_lines(void *) {
    while (fgets(line, sizeof line, stdin)) sem_post(&typed);
    return nullptr;
}

static void *tick(void *) {
    for (;; ticks++) {
        if (is("timer")) sleep(1);
    }
}

static void wait_for_input() {
    pollfd polled = {0, POLLIN, 0};
    int available = 0;
    if (is("poll")) poll(&polled, 1, -1);
    while (is("poll-loop") && poll(&polled, 1, 0) == 0) usleep(10000);
    while (is("available") && available == 0) ioctl(0, FIONREAD, &available);
    for (int ready = 0; is("select") && ready == 0;) {
        fd_set set;
        FD_ZERO(&set);
        FD_SET(0, &set);
        timeval timeout = {0, 100000};
        ready = select(1, &set, nullptr, nullptr, &timeout);
    }
    if (is("epoll")) {
        int events = epoll_create1(0);
        epoll_event event = {EPOLLIN, {}};
        epoll_ctl(events, EPOLL_CTL_ADD, 0, &event);
        epoll_wait(events, &event, 1, -1);
        close(events);
    }
}

static bool next_line(FILE *input) {
    if (is("thread")) {
        sem_wait(&typed);
        for (volatile int work = 0; work < 300000; work++) {}
        usleep(500000);
        return true;
    }
    while (is("thread-timeout")) {
        timespec deadline;
        clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_sec++;
        if (sem_timedwait(&typed, &deadline) == 0) return true;
    }
    while (is("nonblocking")) {
        memset(line, 0, sizeof line);
        if (read(0, line, sizeof line) > 0) return true;
    }
    wait_for_input();
    return fgets(line, sizeof line, input);
}

int main(int, char **arguments) {
    alarm(60);
    mode = arguments[1];
    pthread_t thread;
    sem_init(&typed, 0, 0);
    if (is("thread") || is("thread-timeout")) pthread_create(&thread, nullptr, read_lines, nullptr);
    if (is("exit-beside-reader")) pthread_create(&thread, nullptr, read_lines, nullptr), sleep(1), exit(3);
    if (is("timer") || is("spinner")) pthread_create(&thread, nullptr, tick, nullptr);
    if (is("nonblocking")) fcntl(0, F_SETFL, O_NONBLOCK);
    if (is("child") && fork() != 0) return wait(nullptr) < 0;
    if (is("child")) alarm(60);
    if (is("file") && !freopen("main.cpp", "r", stdin)) return 1;
    if (is("count")) {
        long count = 0;
        while (getchar() != EOF) count++;
        return printf("%ld", count) < 0;
    }
    FILE *input = is("dev-stdin") ? fopen("/dev/stdin", "r") : stdin;
    for (printf("> "); next_line(input); printf("> ")) {
        printf("you ");
        fprintf(stderr, "typed ");
        printf("%s", line);
    }
    printf("bye");
    return 7;
}
