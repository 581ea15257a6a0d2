// No worker ever runs, so the caller of a pool takes every share of the work.
#include "engine/common/platform/platform.h"

bool thread_start(Thread *thread) {
    (void)thread;
    return true;
}

void thread_join(Thread *thread) {
    (void)thread;
}

void thread_yield(void) {
}

void monitor_init(Monitor *monitor) {
    (void)monitor;
}

void monitor_destroy(Monitor *monitor) {
    (void)monitor;
}

void monitor_enter(Monitor *monitor) {
    (void)monitor;
}

void monitor_leave(Monitor *monitor) {
    (void)monitor;
}

void monitor_wait(Monitor *monitor) {
    (void)monitor;
}

void monitor_wake_all(Monitor *monitor) {
    (void)monitor;
}
