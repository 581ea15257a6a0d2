// A tape of the calls that the program makes of the library in a run. Replaying it needs only the
// library, so a port can run any scenario, from its first body to its last event.
//
// Each entry is a call's name and then its arguments' bytes. Their layouts are the same on all the
// targets, but for pointers.
#pragma once

#include "physim/world.h"

#include <stdio.h>

typedef struct Tape {
    FILE *file;
    bool recording;
} Tape;

extern Tape tape;

enum {
    NAME_SIZE = 48,
};

_Noreturn void tape_fail(const char *problem);

// Writes, or reads.
void carry(void *data, size_t size);
#define CARRY(value) carry(&(value), sizeof(value))

// Returns `items` or, when reading, new memory.
void *carry_array(const void *items, size_t size);

void record_name(const char *name);

// For the latest world: it is called for each frame of a run.
extern void (*record_frame)(uint32_t step);

// What the replay runs on.
extern PhysimSimd replay_simd;
extern uint32_t replay_threads;

// Each is false for a name that is not of its dimension.
bool replay_2d(const char *name);
bool replay_3d(const char *name);
