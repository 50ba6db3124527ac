/* The console commands that games run each turn, done here without the cost of a shell. */

#include <strings.h>

static int starts_with_word(const char *command, const char *word) {
    size_t length = strlen(word);
    return strncasecmp(command, word, length) == 0 && strchr(" >|", command[length]);
}

int system(const char *command) {
    static const char *const silent[] = {"pause", "color", "title", "chcp", "mode"};
    if (!command || strpbrk(command, "&;\n")) return REAL(system)(command);
    command += strspn(command, " @");
    if (starts_with_word(command, "cls") || starts_with_word(command, "clear")) {
        static const char clear[] = "\033[H\033[2J";
        return write(STDOUT_FILENO, clear, sizeof clear - 1) < 0;
    }
    for (size_t index = 0; index < sizeof silent / sizeof *silent; index++) {
        if (starts_with_word(command, silent[index])) return 0;
    }
    return REAL(system)(command);
}

/* A signal can interrupt a fork while it waits for the supervisor, which no shell expects. */
pid_t fork(void) {
    pid_t child;
    do child = REAL(fork)();
    while (child < 0 && errno == EINTR);
    return child;
}
