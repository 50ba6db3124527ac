// Prints what a program could seed itself from, or lets time pass.
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <thread>
#include <unistd.h>

using namespace std::chrono;

static void print_sources() {
    long values[4] = {};
    getrandom(&values[0], sizeof(long), 0);
    getentropy(&values[1], sizeof(long));
    syscall(SYS_getrandom, &values[2], sizeof(long), 0);
    std::ifstream("/dev/urandom").read(reinterpret_cast<char *>(&values[3]), sizeof(long));
    timeval now;
    gettimeofday(&now, nullptr);
    printf("%ld %ld %ld %ld ", values[0], values[1], values[2], values[3]);
    printf("%ld %ld %ld ", time(nullptr), clock(), now.tv_usec);
    printf("%ld %u %d", steady_clock::now().time_since_epoch().count(), std::random_device()(), getpid());
}

static void pass_a_minute() {
    time_t start = time(nullptr);
    sleep(10);
    std::this_thread::sleep_until(system_clock::now() + seconds(10));
    for (clock_t end = clock() + 10 * CLOCKS_PER_SEC; clock() < end;) {}
    std::mutex mutex;
    std::unique_lock<std::mutex> lock(mutex);
    std::condition_variable().wait_for(lock, seconds(10));
    std::thread one([] { sleep(20), printf("second "); });
    std::thread other([] { sleep(5), printf("first "); });
    one.join(), other.join();
    printf("%ld", (time(nullptr) - start + 1) / 10 * 10);
}

int main(int, char **arguments) {
    auto is = [&](const char *name) { return strcmp(arguments[1], name) == 0; };
    alarm(60);
    if (is("sources")) print_sources();
    if (is("minute")) pass_a_minute();
    if (is("constant")) srand(42);
    if (is("constant") || is("unseeded")) printf("%d", rand());
    while (is("clock")) {
        auto start = steady_clock::now();
        getchar();
        printf("%f", duration<double>(steady_clock::now() - start).count());
    }
}
