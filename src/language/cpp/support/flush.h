// Makes fflush(stdin) drop the line break that scanf left, as it does on Windows.
#pragma once
#include <mazegrade-runtime.h>
#ifdef __cplusplus
#include <cstdio>
#else
#include <stdio.h>
#endif

static inline int mazegrade_fflush(FILE *file) { return file == stdin ? mazegrade_drop_line_break() : fflush(file); }
#ifdef __cplusplus
namespace std { using ::mazegrade_fflush; }
#endif
#define fflush mazegrade_fflush
