// Stands in for the part of <windows.h> that console games use: pauses, colours and the cursor.
#pragma once
#include <mazegrade-runtime.h>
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
typedef struct { SHORT X, Y; } COORD;
typedef struct { SHORT Left, Top, Right, Bottom; } SMALL_RECT;
typedef struct { DWORD dwSize; BOOL bVisible; } CONSOLE_CURSOR_INFO;
typedef struct { COORD dwSize, dwCursorPosition; WORD wAttributes; SMALL_RECT srWindow; } CONSOLE_SCREEN_BUFFER_INFO;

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

// These take any arguments and succeed.
#define Beep(...) mazegrade_succeed()
#define SetConsoleTextAttribute(...) mazegrade_succeed()
#define SetConsoleCP(...) mazegrade_succeed()
#define SetConsoleOutputCP(...) mazegrade_succeed()
#define SetConsoleTitle(...) mazegrade_succeed()
#define SetConsoleTitleA(...) mazegrade_succeed()
#define SetConsoleTitleW(...) mazegrade_succeed()
#define SetConsoleMode(...) mazegrade_succeed()
#define SetConsoleCursorInfo(...) mazegrade_succeed()
#define FillConsoleOutputCharacter(...) mazegrade_succeed()
#define FillConsoleOutputAttribute(...) mazegrade_succeed()
static inline BOOL mazegrade_succeed(void) { return TRUE; }

static inline void Sleep(DWORD milliseconds) { mazegrade_sleep(milliseconds); }
static inline DWORD GetTickCount(void) { return mazegrade_ticks() & 0xffffffff; }
static inline unsigned long long GetTickCount64(void) { return mazegrade_ticks(); }
static inline HANDLE GetStdHandle(DWORD which) { return (HANDLE)which; }
static inline BOOL GetConsoleMode(HANDLE console, DWORD *mode) { *mode = 0; return TRUE; }
static inline BOOL GetConsoleCursorInfo(HANDLE console, CONSOLE_CURSOR_INFO *info) {
    CONSOLE_CURSOR_INFO usual = {25, TRUE};
    *info = usual;
    return TRUE;
}

static inline BOOL GetConsoleScreenBufferInfo(HANDLE console, CONSOLE_SCREEN_BUFFER_INFO *info) {
    CONSOLE_SCREEN_BUFFER_INFO usual = {{80, 25}, {0, 0}, 7, {0, 0, 79, 24}};
    *info = usual;
    return TRUE;
}

static inline BOOL SetConsoleCursorPosition(HANDLE console, COORD place) {
    printf("\033[%d;%dH", place.Y + 1, place.X + 1);
    return TRUE;
}
