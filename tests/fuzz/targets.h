// A fuzz target for each reader. Each takes any bytes, and aborts if a promise is broken.
// They run from the project's root.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct FuzzTarget {
    const char *name;
    void (*run)(const uint8_t *bytes, size_t size);
} FuzzTarget;

extern const FuzzTarget fuzz_targets[]; // ends with a NULL name
