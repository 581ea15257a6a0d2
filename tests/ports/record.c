// Stands between the program and the library, by the linker's --wrap, and writes the tape.
#include "calls.h"

#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// bugprone-macro-parentheses)
#define JOINED(a, b) a##b
#define REAL(call) JOINED(__real_, call)
#define WRAP(call, ...)                                                                            \
    PhysimStatus REAL(call)(__VA_ARGS__);                                                          \
    PhysimStatus JOINED(__wrap_, call)(__VA_ARGS__);                                               \
    PhysimStatus JOINED(__wrap_, call)(__VA_ARGS__)

#define ONE(call, A)                                                                               \
    WRAP(call, PhysimWorld *world, A a) {                                                          \
        record_name(NAME_OF(call));                                                                \
        CARRY(a);                                                                                  \
        return REAL(call)(world, a);                                                               \
    }
#define TWO(call, A, B)                                                                            \
    WRAP(call, PhysimWorld *world, A a, B b) {                                                     \
        record_name(NAME_OF(call));                                                                \
        CARRY(a), CARRY(b);                                                                        \
        return REAL(call)(world, a, b);                                                            \
    }
#define THREE(call, A, B, C)                                                                       \
    WRAP(call, PhysimWorld *world, A a, B b, C c) {                                                \
        record_name(NAME_OF(call));                                                                \
        CARRY(a), CARRY(b), CARRY(c);                                                              \
        return REAL(call)(world, a, b, c);                                                         \
    }
#define FOUR(call, A, B, C, D)                                                                     \
    WRAP(call, PhysimWorld *world, A a, B b, C c, D d) {                                           \
        record_name(NAME_OF(call));                                                                \
        CARRY(a), CARRY(b), CARRY(c), CARRY(d);                                                    \
        return REAL(call)(world, a, b, c, d);                                                      \
    }
PLAIN_CALLS(ONE, TWO, THREE, FOUR)

static PhysimWorld *latest;
static bool reading; // the newest world is one of those in which the reader tries a soft body

// Snapshots are taken at steps 2, 8, 32 and so on.
static void record_own_frame(uint32_t step) {
    record_name(NAME_OF(physim_world_hash));
    CARRY(step);
    if ((step & (step - 1)) == 0 && (step & 0xaaaaaaaaU) != 0) {
        size_t size = 0;
        physim_world_save(latest, NULL, 0, &size);
        void *bytes = malloc(size);
        if (!bytes || physim_world_save(latest, bytes, size, &size) != PHYSIM_OK) {
            tape_fail("the world cannot be saved");
        }
        uint32_t length = (uint32_t)size;
        record_name(NAME_OF(physim_world_load));
        CARRY(length);
        free(carry_array(bytes, size));
    }
}

WRAP(physim_world_create, const PhysimWorldDef *def, PhysimWorld **world) {
    reading = !def->method;
    if (reading) {
        return REAL(physim_world_create)(def, world);
    }
    PhysimWorldDef own = *def;
    PhysimMethod method = *def->method;
    record_name(NAME_OF(physim_world_create));
    carry_world_def(&own, &method);
    const PhysimStatus status = REAL(physim_world_create)(def, world);
    latest = *world;
    record_frame = record_own_frame;
    return status;
}

WRAP(physim_body_create, PhysimWorld *world, const PhysimBodyDef *def, PhysimBodyId *body) {
    if (!reading) {
        record_name(NAME_OF(physim_body_create));
        carry_array(def, sizeof *def);
    }
    return REAL(physim_body_create)(world, def, body);
}

WRAP(physim_joint_create, PhysimWorld *world, const PhysimJointDef *def, PhysimJointId *joint) {
    record_name(NAME_OF(physim_joint_create));
    carry_array(def, sizeof *def);
    return REAL(physim_joint_create)(world, def, joint);
}

WRAP(physim_shapes_create, PhysimWorld *world, PhysimBodyId body, const PhysimShapeDef *const *defs,
     size_t count, PhysimShapeId *shapes, size_t *added) {
    uint32_t length = (uint32_t)count;
    record_name(NAME_OF(physim_shapes_create));
    CARRY(body), CARRY(length);
    for (size_t i = 0; i < count; i++) {
        PhysimShapeDef def = *defs[i];
        carry_shape_def(&def);
    }
    return REAL(physim_shapes_create)(world, body, defs, count, shapes, added);
}

WRAP(physim_soft_create, PhysimWorld *world, const PhysimSoftDef *def, PhysimSoftId *soft) {
    if (!reading) {
        PhysimSoftDef own = *def;
        record_name(NAME_OF(physim_soft_create));
        carry_soft_def(&own);
    }
    return REAL(physim_soft_create)(world, def, soft);
}

WRAP(physim_body_apply_impulse, PhysimWorld *world, PhysimBodyId body, DVec impulse,
     const DVec *point) {
    record_name(NAME_OF(physim_body_apply_impulse));
    CARRY(body), CARRY(impulse);
    carry_array(point, sizeof *point);
    return REAL(physim_body_apply_impulse)(world, body, impulse, point);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, bugprone-macro-parentheses)
