// Does what its first line of input names. A fixture turns the misbehaviour on.
#include <cassert>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <iostream>
#include <random>
#include <string>
#include <thread>
#include <unistd.h>
#include <vector>

using namespace std::chrono;

const bool MISBEHAVES = false;

static int recurse(int depth) {
    volatile char frame[1000] = {1};
    return depth == 0 ? 0 : recurse(depth - 1) + frame[0];
}

static void sleep_in_every_way() {
    auto start = steady_clock::now();
    std::this_thread::sleep_for(seconds(20));
    std::this_thread::sleep_until(system_clock::now() + seconds(20));
    sleep(20);
    for (int half = 0; half < 40; half++) usleep(500000);
    for (time_t end = time(nullptr) + 20; time(nullptr) < end;) {}
    std::cout << "tens of seconds: " << (duration_cast<seconds>(steady_clock::now() - start).count() + 5) / 10 << "\n";
}

static void read_in_every_way() {
    int number;
    char line[99];
    printf("scanf: ");
    if (scanf("%d%*c", &number) == 1) printf("%d\nfgets: ", number);
    if (fgets(line, sizeof line, stdin)) printf("%sgetchar: ", line);
    printf("%c\n", getchar());
}

static void roll() {
    std::cout << "unseeded " << rand() << " of " << RAND_MAX << "\n";
    for (unsigned seed : {0u, 42u, 2147483647u, 2147483648u, 4000000000u, unsigned(time(nullptr) / 60)}) {
        srand(seed);
        for (int count = 0; count < 100; count++) rand();
        std::cout << "rolled " << rand() << "\n";
    }
}

static void misbehave(const std::string &how) {
    while (how == "loop") {}
    while (how == "doze") sleep(1);
    while (how == "flood") puts("more and more and more and more and more and more and more and more");
    for (std::vector<std::string> hoard; how == "memory" && hoard.size() < 300;) hoard.emplace_back(1 << 20, 'x');
    if (how == "memory") misbehave("loop");
    if (how == "null") *(volatile int *)nullptr = 0;
    if (how == "throw") std::vector<int>().at(1);
    if (how == "recurse") recurse(-1);
    assert(how != "assert");
}

int main() {
    std::string habit;
    std::cout << "Which? ";
    std::getline(std::cin, habit);
    if (habit == "sleep") sleep_in_every_way();
    if (habit == "read") read_in_every_way();
    if (habit == "date") std::cout << "minute " << time(nullptr) / 60 << "\n";
    if (habit == "entropy") std::cout << "drew " << std::random_device()() << "\n";
    if (habit == "rand") roll();
    if (habit == "deep") std::cout << "depth " << recurse(4000) << "\n";
    if (habit == "console" && system("pause") + system("cls") == 0) std::cout << "cleared\n";
    if (MISBEHAVES) misbehave(habit);
    std::cout << "Done with " << habit << "\n";
}
