// Stands in for the part of <windows.h> that console games use: pauses, colours and the cursor.
#pragma once
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void *HANDLE, *HWND;
typedef int BOOL;
typedef short SHORT;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned int UINT;
typedef unsigned long DWORD;
typedef char TCHAR;
struct COORD { SHORT X, Y; };
struct SMALL_RECT { SHORT Left, Top, Right, Bottom; };
struct CONSOLE_CURSOR_INFO { DWORD dwSize; BOOL bVisible; };
struct CONSOLE_SCREEN_BUFFER_INFO { COORD dwSize, dwCursorPosition; WORD wAttributes; SMALL_RECT srWindow; };

#define TRUE 1
#define FALSE 0
#define TEXT(text) text
#define INVALID_HANDLE_VALUE ((HANDLE)-1)
#define STD_INPUT_HANDLE ((DWORD)-10)
#define STD_OUTPUT_HANDLE ((DWORD)-11)
#define STD_ERROR_HANDLE ((DWORD)-12)
#define CP_UTF8 65001
#define ENABLE_PROCESSED_OUTPUT 1
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 4
#define FOREGROUND_BLUE 1
#define FOREGROUND_GREEN 2
#define FOREGROUND_RED 4
#define FOREGROUND_INTENSITY 8
#define BACKGROUND_BLUE 16
#define BACKGROUND_GREEN 32
#define BACKGROUND_RED 64
#define BACKGROUND_INTENSITY 128

void mazegrade_sleep(unsigned long milliseconds);
unsigned long long mazegrade_ticks();

inline void Sleep(DWORD milliseconds) { mazegrade_sleep(milliseconds); }
inline DWORD GetTickCount() { return mazegrade_ticks() & 0xffffffff; }
inline unsigned long long GetTickCount64() { return mazegrade_ticks(); }
inline BOOL Beep(DWORD, DWORD) { return TRUE; }
inline HANDLE GetStdHandle(DWORD which) { return (HANDLE)which; }
inline BOOL SetConsoleTextAttribute(HANDLE, WORD) { return TRUE; }
inline BOOL SetConsoleCP(UINT) { return TRUE; }
inline BOOL SetConsoleOutputCP(UINT) { return TRUE; }
inline BOOL SetConsoleTitle(const void *) { return TRUE; }
inline BOOL SetConsoleTitleA(const char *) { return TRUE; }
inline BOOL SetConsoleMode(HANDLE, DWORD) { return TRUE; }
inline BOOL GetConsoleMode(HANDLE, DWORD *mode) { *mode = 0; return TRUE; }
inline BOOL SetConsoleCursorInfo(HANDLE, const CONSOLE_CURSOR_INFO *) { return TRUE; }
inline BOOL GetConsoleCursorInfo(HANDLE, CONSOLE_CURSOR_INFO *info) { *info = {25, TRUE}; return TRUE; }
inline BOOL FillConsoleOutputCharacter(HANDLE, TCHAR, DWORD, COORD, DWORD *) { return TRUE; }
inline BOOL FillConsoleOutputAttribute(HANDLE, WORD, DWORD, COORD, DWORD *) { return TRUE; }

inline BOOL GetConsoleScreenBufferInfo(HANDLE, CONSOLE_SCREEN_BUFFER_INFO *info) {
    *info = {{80, 25}, {0, 0}, 7, {0, 0, 79, 24}};
    return TRUE;
}

inline BOOL SetConsoleCursorPosition(HANDLE, COORD place) {
    printf("\033[%d;%dH", place.Y + 1, place.X + 1);
    return TRUE;
}
