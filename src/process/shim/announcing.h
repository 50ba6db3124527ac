/* With no supervisor, the shim keeps the clock itself and announces in the program's output what the
 * grader must know. The other end is portable/shim.rs. */

#define SETTINGS_VARIABLE "MAZEGRADE_PIN"
/* Each is written at once, so that no other output comes inside it. */
#define ANNOUNCEMENT(word) "\036mazegrade " word "\037"

/* Each shim defines these. */
static void announce(const char *announcement);
static void really_sleep(uint64_t length);

static struct page page = {.sleep_limit = UINT64_MAX};
static struct page *shared(void) { return &page; }

static struct {
    uint64_t seed;
    uint64_t is_interactive; /* lines are typed one by one, and not given all at once */
    uint64_t lines;
    int is_mid_line;
} typing;

static volatile int has_threads;

/* The settings are numbers of 16 hexadecimal digits, each followed by a space. */
static void take_settings(const char *text) {
    uint64_t *const fields[] = {
        &page.seed, &page.force, &page.epoch, &page.now, &page.sleep_limit, &typing.seed, &typing.is_interactive,
    };
    for (size_t index = 0; index < sizeof fields / sizeof *fields; index++, text++) {
        uint64_t value = 0;
        for (; *text != ' '; text++) value = value << 4 | (*text <= '9' ? *text - '0' : *text - 'a' + 10);
        *fields[index] = value;
    }
    page.readings = page.draws = 0;
}

/* In the middle of a long line the pipe may be empty for a moment, with no turn over. */
static int may_await_line(void) { return typing.is_interactive && !typing.is_mid_line; }

static void note_input(const void *bytes, long length) {
    if (length > 0) typing.is_mid_line = ((const char *)bytes)[length - 1] != '\n';
}

/* The next line takes from 1 to 3 seconds to type, as `Pin::typing_time` has it. */
static void announce_wait(void) {
    typing.lines++;
    ADD(now, SECOND + split_mix(typing.seed, typing.lines + 1) % (2 * SECOND));
    page.readings = page.slept = 0;
    announce(ANNOUNCEMENT("waiting"));
}

static void before_new_thread(void) {
    if (!has_threads) announce(ANNOUNCEMENT("threads"));
    has_threads = 1;
}

/* Another program has no shim, and may read the input. */
static void before_new_process(void) { announce(ANNOUNCEMENT("process")); }

static void sleep_for(uint64_t length) {
    uint64_t deadline = page.now + length;
    if (has_threads) {
        /* Nothing here knows which thread should run next. */
        really_sleep(length);
    } else {
        count_sleep(length);
        if (has_overslept()) announce(ANNOUNCEMENT("overslept"));
        while (has_overslept()) really_sleep(SECOND);
    }
    if (page.now < deadline) page.now = deadline;
}
