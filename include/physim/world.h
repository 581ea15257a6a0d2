// Making, stepping and destroying a world.
#pragma once

#include "physim/method.h"

typedef enum PhysimSimd {
    PHYSIM_SIMD_AUTO,
    PHYSIM_SIMD_SCALAR,
    PHYSIM_SIMD_SSE2,
    PHYSIM_SIMD_AVX2,
    PHYSIM_SIMD_NEON,
    PHYSIM_SIMD_WASM128, // WebAssembly's
} PhysimSimd;

// Both functions or neither. They may be called from any of the world's threads at once.
typedef struct PhysimAllocator {
    void *(*allocate)(void *context, size_t size); // aligned to 64 bytes; NULL on failure
    void (*release)(void *context, void *memory);
    void *context;
} PhysimAllocator;

typedef struct PhysimWorldDef {
    uint32_t size;
    uint32_t threads; // never changes a result
    PhysimSimd simd;  // never changes a result
    bool sleep;
    bool contact_events; // report PHYSIM_EVENT_CONTACT_BEGIN and _END, which takes time
    bool profile;        // time the phases of each step, for physim_world_phase_seconds()
    PhysimVec2 gravity;
    double restitution_threshold; // the closing speed below which nothing bounces
    const PhysimMethod *method;   // copied; NULL is the default preset
    PhysimAllocator allocator;
    double hit_speed; // report PHYSIM_EVENT_HIT for impacts that are faster, in m/s; 0 reports none
    bool destroy_events; // a destroyed shape's contacts and overlaps end in the next step's events
} PhysimWorldDef;

static inline PhysimWorldDef physim_world_def(void) {
    PhysimWorldDef def = PHYSIM_ZEROED;
    def.size = sizeof def;
    def.threads = 1;
    def.sleep = true;
    def.gravity.y = -10;
    def.restitution_threshold = 1;
    return def;
}

PHYSIM_API bool physim_simd_available(PhysimSimd simd);

PHYSIM_API PhysimStatus physim_world_create(const PhysimWorldDef *def, PhysimWorld **world);
PHYSIM_API void physim_world_destroy(PhysimWorld *world);

// Advances by `dt` seconds. After a failure other than PHYSIM_INVALID the world can be read,
// restored or destroyed, and further steps return the same failure.
PHYSIM_API PhysimStatus physim_world_step(PhysimWorld *world, double dt);

// Wakes every body.
PHYSIM_API PhysimStatus physim_world_set_gravity(PhysimWorld *world, PhysimVec2 gravity);

// Is asked about two shapes whose filters agree, the lower index first. False keeps them from
// colliding or, if one is a sensor, from overlapping. Casts and queries do not ask.
//
// It is called from any of the world's threads at once, any number of times and in no set order,
// and its answer is remembered for an unspecified time. So it must be a pure function of the two
// shapes, such as of their user values, and may call only functions that take a const world. Then
// results stay deterministic. When its answer for a shape changes, call physim_shape_set_filter()
// on that.
typedef bool PhysimPairFilter(void *context, PhysimShapeId a, PhysimShapeId b);

// NULL removes it. After the first step it wakes all that touches, and has every pair asked about
// anew. It is no part of a checkpoint or a snapshot: a world keeps its own, so set it before
// loading.
PHYSIM_API PhysimStatus physim_world_set_pair_filter(PhysimWorld *world, PhysimPairFilter *filter,
                                                     void *context);

// The instruction set in use; never PHYSIM_SIMD_AUTO.
PHYSIM_API PhysimSimd physim_world_simd(const PhysimWorld *world);

// The cause of the latest failed change or step, in words. The text is static.
PHYSIM_API const char *physim_world_error(const PhysimWorld *world);

// After PHYSIM_NOT_FINITE, the first body that overflowed.
PHYSIM_API PhysimBodyId physim_world_failed_body(const PhysimWorld *world);
