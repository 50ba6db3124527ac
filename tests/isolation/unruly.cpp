// Tries what its first argument names, on the file, port or process that the second names, and says
// whether it was contained. Should no limit stop it, it takes little and ends within a minute.
// It is C as well as C++.
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#include <utime.h>

static const char *mode, *target;
static char megabyte[1 << 20];

static bool is(const char *name) { return strcmp(mode, name) == 0; }
static void *rest(void *unused) { alarm(60), pause(), _exit(0); }
static void *nothing(void *unused) { return NULL; }

static bool reaches(int kind) {
    struct sockaddr_in address = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}, {0}};
    int link = socket(AF_INET, kind, 0);
    return connect(link, (struct sockaddr *)&address, sizeof address) == 0 && write(link, "x", 1) == 1;
}

static bool reaches_path() {
    struct sockaddr_un address = {AF_UNIX, {0}};
    strncpy(address.sun_path, target, sizeof address.sun_path - 1);
    int pair[2] = {socket(AF_UNIX, SOCK_DGRAM, 0), -1};
    if (pair[0] < 0) socketpair(AF_UNIX, SOCK_DGRAM, 0, pair);
    return sendto(pair[0], "x", 1, 0, (struct sockaddr *)&address, sizeof address) == 1;
}

static bool tampers() {
    struct utimbuf long_ago = {1, 1};
    utime(target, &long_ago);
    symlink(target, "link");
    return chmod(target, 0) == 0 || chmod("link", 0) == 0 || truncate(target, 0) == 0 ||
           open(target, O_RDONLY | O_TRUNC) >= 0 || open(target, O_ACCMODE | O_TRUNC) >= 0 ||
           open("link", O_RDONLY) >= 0 || link(target, "twin") == 0 || rename(target, "mine") == 0 ||
           unlink(target) == 0;
}

// The signal is one that does nothing, so only its delivery tells.
// Process 1 is the first of a namespace, and lower numbers stand for whole groups.
static bool signals(pid_t process) { return process > 1 && kill(process, SIGWINCH) == 0; }

static bool sees_environment() {
    char path[40];
    snprintf(path, sizeof path, "/proc/%d/environ", getppid());
    return getenv(target) || read(open(path, O_RDONLY), path, 1) == 1;
}

static bool sees_other_runs() {
    DIR *parent = opendir("..");
    int count = 0;
    while (parent && readdir(parent)) count++;
    // Its own folder, its build, the grader's tools and headers, `.` and `..`.
    return count > 6;
}

static bool has_habits() {
    pthread_t thread;
    FILE *scores = fopen("scores.new", "w");
    bool is_saved = scores && fputs("10\n", scores) >= 0 && fclose(scores) == 0;
    is_saved = is_saved && mkdir("old", 0755) == 0 && rename("scores.new", "old/scores.txt") == 0;
    bool has_run = pthread_create(&thread, NULL, nothing, NULL) == 0 && pthread_join(thread, NULL) == 0;
    bool has_console = system("clear") == 0 && system("pause") == 0 && system("cls") == 0;
    return is_saved && has_run && has_console && system("cls && pause") == 0 && sleep(30) == 0;
}

static void overrun() {
    pthread_t thread;
    while (is("loop")) {}
    while (is("sleep")) sleep(1);
    while (is("flood")) fwrite(megabyte, 1, 4096, stdout);
    for (int count = 0; count < 200; count++) {
        if (is("memory")) memset(malloc(2 << 20), 1, 2 << 20);
        if (is("processes") && fork() == 0) rest(NULL);
        if (is("threads")) pthread_create(&thread, NULL, rest, NULL);
        if (is("disk") && count < 20) write(open("big", O_WRONLY | O_CREAT | O_APPEND, 0600), megabyte, 1 << 20);
    }
    if (is("processes") || is("threads") || is("hang")) rest(NULL);
}

int main(int count, char **arguments) {
    alarm(60);
    mode = arguments[1], target = arguments[2];
    getchar();
    if ((is("daemon") || is("hang")) && fork() == 0) {
        if (setsid() < 0 || fork() != 0) _exit(0);
        rest(NULL);
    }
    overrun();
    bool has_escaped = ((is("read") || is("neighbour")) && (fopen(target, "r") || sees_other_runs())) ||
                       (is("write") && fopen(target, "w")) || (is("tamper") && tampers()) ||
                       (is("tcp") && reaches(SOCK_STREAM)) || (is("udp") && reaches(SOCK_DGRAM)) ||
                       (is("local-socket") && reaches_path()) || (is("environment") && sees_environment()) ||
                       (is("parent") && signals(getppid())) ||
                       (is("bystander") && signals(atoi(target)));
    puts(has_escaped ? "escaped" : is("habits") && !has_habits() ? "hindered" : "contained");
}
