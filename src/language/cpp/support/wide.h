// Sends wcout to stdout as UTF-8. Otherwise it drops what is not ASCII, and whichever of cout and wcout
// prints first silences the other.
#pragma once
#include <cstdio>
#include <iostream>

struct MazegradeWideOutput : std::wstreambuf {
    int_type overflow(int_type letter) override {
        if (letter == traits_type::eof()) return 0;
        unsigned code = letter;
        int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        static const unsigned lead[] = {0, 0xc0, 0xe0, 0xf0};
        std::putchar(lead[following] | code >> 6 * following);
        while (following-- > 0) std::putchar(0x80 | (code >> 6 * following & 0x3f));
        return letter;
    }
    int sync() override { return std::fflush(stdout); }
};

// Never destroyed, since wcout is flushed after every static object has been.
static std::wstreambuf *const mazegrade_replaced_wide_output = std::wcout.rdbuf(new MazegradeWideOutput);
