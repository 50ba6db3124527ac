// Stands in for <conio.h>: single keys, taken from the lines that are typed.
#pragma once
#include <mazegrade-runtime.h>
#include <stdio.h>

static inline int _getch(void) { return mazegrade_key(); }
static inline int getch(void) { return mazegrade_key(); }
static inline int _getche(void) { return putchar(mazegrade_key()); }
static inline int getche(void) { return _getche(); }
static inline int _kbhit(void) { return mazegrade_key_is_ready(); }
static inline int kbhit(void) { return mazegrade_key_is_ready(); }
static inline int _putch(int letter) { return putchar(letter); }
