/* The numbers that `rand` gives on Linux, so that a seed gives a student the instructor's game.
 * Each is the sum of the 3rd and the 31st before it, less its lowest bit. */

#define RAND_OF_LINUX
#define RAND_LAG 31

static struct {
    uint32_t recent[RAND_LAG];
    unsigned oldest;
    int is_seeded;
} dice;

static void seed_rand(unsigned seed);

static int next_rand(void) {
    if (!dice.is_seeded) seed_rand(1);
    unsigned oldest = dice.oldest;
    dice.oldest = (oldest + 1) % RAND_LAG;
    return (dice.recent[oldest] += dice.recent[(oldest + RAND_LAG - 3) % RAND_LAG]) >> 1;
}

static void seed_rand(unsigned seed) {
    int64_t value = (int32_t)(seed ? seed : 1);
    for (int index = 0; index < RAND_LAG; index++) {
        dice.recent[index] = (uint32_t)value;
        value = (value * 16807 % INT32_MAX + INT32_MAX) % INT32_MAX;
    }
    dice.oldest = 3;
    dice.is_seeded = 1;
    for (int count = 0; count < 10 * RAND_LAG; count++) next_rand();
}
