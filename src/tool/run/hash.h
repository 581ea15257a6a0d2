// The hashes of docs/determinism.md: a digest for each block of bodies, a step's hash over those,
// and the run's over its steps'. A block in which nothing changed costs nothing.
#pragma once

#include "tool/trace/frame.h"

typedef struct Hasher Hasher;

// NULL for want of memory.
Hasher *hasher_create(uint32_t body_count);
// Accepts NULL.
void hasher_destroy(Hasher *hasher);

// The hash of a frame. The first frame must name every body as changed.
uint64_t hasher_step(Hasher *hasher, const Frame *frame);

// Adds a step's hash to the run's.
void hasher_extend(Hasher *hasher, uint64_t step_hash);
uint64_t hasher_total(const Hasher *hasher);

// XXH3-64.
uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);
