// Checking what a user hands to the library.
#pragma once

#include "physim/world.h"

#include <math.h>

// Larger numbers would overflow single precision in the solver.
#define LARGEST_INPUT 1e15

static inline bool is_usable(double value) {
    return fabs(value) <= LARGEST_INPUT;
}

static inline bool is_usable_size(double value) {
    return value >= 0 && value <= LARGEST_INPUT;
}

// Copies a user's struct, which begins with its size, over one that holds the defaults. False if
// it is NULL, of a size that no release gave it, or from a later release with new fields set.
bool read_grown(void *whole, size_t whole_size, size_t first_size, const void *given);

// Copies all that the user's struct has room for, and leaves it its `size`.
PhysimStatus write_sized(void *given, const void *whole, size_t whole_size);

// What a list returns when it has `total` items for a user's array, which may be NULL.
static inline size_t count_written(const void *items, size_t capacity, size_t total) {
    return items && capacity < total ? capacity : total;
}

// NULL, or static text that says what is wrong.
const char *method_problem(const PhysimMethod *method);

// It has both functions or neither.
bool allocator_is_whole(const PhysimAllocator *allocator);
