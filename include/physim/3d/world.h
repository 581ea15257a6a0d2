// Making, stepping and destroying a world: see physim/world.h.
#pragma once

#include "physim/3d/types.h"
#include "physim/world.h"

typedef struct Physim3WorldDef {
    uint32_t size;
    uint32_t threads;
    PhysimSimd simd;
    bool sleep, contact_events, destroy_events, profile;
    PhysimVec3 gravity;
    double restitution_threshold, hit_speed;
    const PhysimMethod *method;
    PhysimAllocator allocator;
} Physim3WorldDef;

static inline Physim3WorldDef physim3_world_def(void) {
    const PhysimWorldDef flat = physim_world_def();
    Physim3WorldDef def = PHYSIM_ZEROED;
    def.size = sizeof def;
    def.threads = flat.threads;
    def.sleep = flat.sleep;
    def.gravity.y = flat.gravity.y;
    def.restitution_threshold = flat.restitution_threshold;
    return def;
}

PHYSIM_API PhysimStatus physim3_world_create(const Physim3WorldDef *def, Physim3World **world);
PHYSIM_API void physim3_world_destroy(Physim3World *world);
PHYSIM_API PhysimStatus physim3_world_step(Physim3World *world, double dt);
PHYSIM_API PhysimStatus physim3_world_set_gravity(Physim3World *world, PhysimVec3 gravity);
PHYSIM_API PhysimStatus physim3_world_set_pair_filter(Physim3World *world, PhysimPairFilter *filter,
                                                      void *context);
PHYSIM_API PhysimSimd physim3_world_simd(const Physim3World *world);
PHYSIM_API const char *physim3_world_error(const Physim3World *world);
PHYSIM_API PhysimBodyId physim3_world_failed_body(const Physim3World *world);
