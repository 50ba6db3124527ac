// Stands in for <conio.h>: single keys, taken from the lines that are typed.
#pragma once
#include <stdio.h>

int mazegrade_key();
int mazegrade_key_is_ready();

inline int _getch() { return mazegrade_key(); }
inline int getch() { return mazegrade_key(); }
inline int _getche() { return putchar(mazegrade_key()); }
inline int getche() { return _getche(); }
inline int _kbhit() { return mazegrade_key_is_ready(); }
inline int kbhit() { return mazegrade_key_is_ready(); }
inline int _putch(int letter) { return putchar(letter); }
