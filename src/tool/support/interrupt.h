// For work that has something to save when it is told to stop. Without interrupt_defer(), a signal
// ends the program at once.
#pragma once

#include <stdbool.h>

// From now on SIGINT, SIGTERM and SIGHUP are only noted. One that is ignored stays so.
void interrupt_defer(void);
// Any thread may ask.
bool interrupt_pending(void);
// Stops deferring, and lets a signal that was noted take its course.
void interrupt_resume(void);
