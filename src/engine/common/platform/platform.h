// All that the library asks of the system and the processor. Each part has a file for each kind of
// them, named PART_KIND.c, and cmake/platform.cmake chooses among those.
#pragma once

#include "physim/world.h"

// --- clock

// Wall time, for reports only: no result may depend on it.
double clock_seconds(void);

// --- aligned

// `size` is a multiple of `alignment`. NULL on failure.
void *aligned_allocate(size_t alignment, size_t size);
void aligned_release(void *memory);

// --- threads

// These have room for the system's own records.
typedef struct Thread {
    void (*run)(void *argument);
    void *argument;
    _Alignas(8) unsigned char native[8];
} Thread;

// A lock with a condition.
typedef struct Monitor {
    _Alignas(16) unsigned char native[128];
} Monitor;

// Runs `run`. Where there are no threads it succeeds and runs nothing.
bool thread_start(Thread *thread);
void thread_join(Thread *thread);
void thread_yield(void);

void monitor_init(Monitor *monitor);
void monitor_destroy(Monitor *monitor);
void monitor_enter(Monitor *monitor);
void monitor_leave(Monitor *monitor);
// These two are called inside it.
void monitor_wait(Monitor *monitor);
void monitor_wake_all(Monitor *monitor);

// --- processor

// Its rounding, its treatment of subnormals and its traps.
typedef uint64_t FloatMode;

extern const FloatMode standard_float_mode;
FloatMode processor_float_mode(void);
void processor_set_float_mode(FloatMode mode);

// The width of an instruction set's kernels, or 0 if this processor lacks it.
uint32_t processor_lanes(PhysimSimd simd);

// Between the tries of a thread that spins.
void processor_pause(void);
