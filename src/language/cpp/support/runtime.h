// What runtime.c does for the stand-ins.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif
void mazegrade_sleep(unsigned long milliseconds);
unsigned long long mazegrade_ticks(void);
int mazegrade_drop_line_break(void);
int mazegrade_key(void);
int mazegrade_key_is_ready(void);
#ifdef __cplusplus
}
#endif
