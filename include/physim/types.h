// Types that every part of the API shares.
//
// A struct that begins with `size` may gain fields at its end in later releases. Start from the
// function that returns its defaults, so that the library knows which fields you were built with.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// On Windows the DLL lists its own exports, so the same headers serve it and the static library.
#if defined(__GNUC__) && !defined(_WIN32)
#define PHYSIM_VISIBLE __attribute__((visibility("default")))
#else
#define PHYSIM_VISIBLE
#endif

#ifdef __GNUC__
#define PHYSIM_NAMELESS __extension__
#else
#define PHYSIM_NAMELESS
#endif

#ifdef __cplusplus
#define PHYSIM_API extern "C" PHYSIM_VISIBLE
#define PHYSIM_ZEROED                                                                              \
    {}
#else
#define PHYSIM_API PHYSIM_VISIBLE
#define PHYSIM_ZEROED                                                                              \
    { 0 }
#endif

typedef struct PhysimWorld PhysimWorld;

typedef struct PhysimVec2 {
    double x, y;
} PhysimVec2;

// A zeroed id names nothing, and the id of a destroyed object is refused for good. Until something
// is destroyed, `index` counts from 0 in order of creation.
typedef struct PhysimBodyId {
    uint32_t index, generation;
} PhysimBodyId;

typedef struct PhysimShapeId {
    uint32_t index, generation;
} PhysimShapeId;

typedef struct PhysimJointId {
    uint32_t index, generation;
} PhysimJointId;

static inline bool physim_same_body(PhysimBodyId a, PhysimBodyId b) {
    return a.index == b.index && a.generation == b.generation;
}

static inline bool physim_same_shape(PhysimShapeId a, PhysimShapeId b) {
    return a.index == b.index && a.generation == b.generation;
}

static inline bool physim_same_joint(PhysimJointId a, PhysimJointId b) {
    return a.index == b.index && a.generation == b.generation;
}

typedef enum PhysimStatus {
    PHYSIM_OK,
    PHYSIM_INVALID,     // a bad argument or definition; nothing changed
    PHYSIM_UNKNOWN_ID,  // the object never existed or was destroyed
    PHYSIM_NO_MEMORY,   // an allocation failed, or a thread could not start
    PHYSIM_TOO_LARGE,   // past one of the limits below
    PHYSIM_NOT_FINITE,  // a body's state overflowed
    PHYSIM_UNSUPPORTED, // this machine lacks the instruction set
    PHYSIM_BAD_SNAPSHOT,
} PhysimStatus;

enum {
    PHYSIM_MAX_BODIES = 1 << 24,
    PHYSIM_MAX_JOINTS = 1 << 24,
    PHYSIM_MAX_PIECES = 1 << 24, // convex pieces and edges, over all shapes
    // Pairs of pieces that are near each other at one time; also at most 500,000 + 100 a piece.
    PHYSIM_MAX_PAIRS = 1 << 24,
    PHYSIM_MAX_THREADS = 64,
};

PHYSIM_API const char *physim_status_text(PhysimStatus status);

// The release, as "major.minor.patch".
PHYSIM_API const char *physim_version(void);

// Rises with every release that changes any result.
PHYSIM_API uint32_t physim_physics_revision(void);
