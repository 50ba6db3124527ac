/* The console commands that games run each turn, done here without the cost of a shell. */

#include <string.h>

static void print(const char *text);

/* `word` is in lower case. */
static int starts_with_word(const char *command, const char *word) {
    while (*word && (*command | ('a' - 'A')) == *word) command++, word++;
    return !*word && strchr(" >|", *command);
}

/* Returns whether it was such a command. */
static inline int run_console_command(const char *command) {
    static const char *const silent[] = {"pause", "color", "title", "chcp", "mode", "timeout"};
    if (!command || strpbrk(command, "&;\n")) return 0;
    command += strspn(command, " @");
    if (starts_with_word(command, "cls") || starts_with_word(command, "clear")) {
        print("\033[H\033[2J");
        return 1;
    }
    if (starts_with_word(command, "sleep")) {
        const char *letter = command + strlen("sleep");
        uint64_t length = 0;
        for (letter += strspn(letter, " "); *letter >= '0' && *letter <= '9'; letter++) {
            length = length * 10 + (*letter - '0') * SECOND;
        }
        if (*letter == '.' && letter[1] >= '0' && letter[1] <= '9') length += (letter[1] - '0') * SECOND / 10;
        sleep_for(length);
        return 1;
    }
    for (size_t index = 0; index < sizeof silent / sizeof *silent; index++) {
        if (starts_with_word(command, silent[index])) return 1;
    }
    return 0;
}
