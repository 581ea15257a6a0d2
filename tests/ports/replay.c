// Makes a tape's calls, and prints the hash of each frame.
#include "calls.h"

#include <stdlib.h>
#include <string.h>

static PhysimWorld *world;

static PhysimStatus renew_world(PhysimWorldDef def) {
    def.simd = replay_simd;
    def.threads = replay_threads;
    physim_world_destroy(world);
    return physim_world_create(&def, &world);
}

static PhysimStatus create_world(void) {
    PhysimWorldDef def = physim_world_def();
    PhysimMethod method;
    carry_world_def(&def, &method);
    def.method = &method;
    puts("step,hash");
    return renew_world(def);
}

// The snapshot that this build writes must be the recorder's to the byte, so that one could read
// it. The run then goes on from the recorder's, in a new world.
static PhysimStatus exchange_snapshots(void) {
    uint32_t length = 0;
    CARRY(length);
    void *theirs = carry_array(NULL, 0);
    void *own = malloc(length);
    size_t size = 0;
    if (!own || physim_world_save(world, own, length, &size) != PHYSIM_OK || size != length ||
        memcmp(own, theirs, size) != 0) {
        tape_fail("a snapshot differs from the recorder's");
    }
    PhysimStatus status = renew_world(physim_world_def());
    status = status == PHYSIM_OK ? physim_world_load(world, theirs, size) : status;
    free(own);
    free(theirs);
    return status;
}

static PhysimStatus create_body(void) {
    PhysimBodyDef *def = carry_array(NULL, 0);
    PhysimBodyId body;
    const PhysimStatus status = physim_body_create(world, def, &body);
    free(def);
    return status;
}

static PhysimStatus create_joint(void) {
    PhysimJointDef *def = carry_array(NULL, 0);
    const PhysimStatus status = physim_joint_create(world, def, NULL);
    free(def);
    return status;
}

static PhysimStatus create_shapes(void) {
    PhysimBodyId body;
    uint32_t count = 0;
    CARRY(body), CARRY(count);
    PhysimShapeDef *defs = calloc(count + 1, sizeof *defs);
    const PhysimShapeDef **list = calloc(count + 1, sizeof(PhysimShapeDef *));
    if (!defs || !list) {
        tape_fail("out of memory");
    }
    for (uint32_t i = 0; i < count; i++) {
        defs[i].size = sizeof *defs;
        carry_shape_def(&defs[i]);
        list[i] = &defs[i];
    }
    const PhysimStatus status = physim_shapes_create(world, body, list, count, NULL, NULL);
    for (uint32_t i = 0; i < count; i++) {
#define FREE_ARRAY(field, length) free((void *)defs[i].field);
        SHAPE_ARRAYS(FREE_ARRAY)
    }
    free(list);
    free(defs);
    return status;
}

static PhysimStatus create_soft_body(void) {
    PhysimSoftDef def = {.size = sizeof def};
    carry_soft_def(&def);
    const PhysimStatus status = physim_soft_create(world, &def, NULL);
#define FREE_SOFT_ARRAY(field, length) free((void *)def.field);
    SOFT_ARRAYS(FREE_SOFT_ARRAY)
    return status;
}

static PhysimStatus apply_impulse(void) {
    PhysimBodyId body;
    DVec impulse;
    CARRY(body), CARRY(impulse);
    DVec *point = carry_array(NULL, 0);
    const PhysimStatus status = physim_body_apply_impulse(world, body, impulse, point);
    free(point);
    return status;
}

static PhysimStatus print_hash(void) {
    uint32_t step = 0;
    CARRY(step);
    printf("%lu,%016llx\n", (unsigned long)step, (unsigned long long)physim_world_hash(world));
    return PHYSIM_OK;
}

// NOLINTBEGIN(bugprone-macro-parentheses): they declare variables.
#define ONE(call, A)                                                                               \
    static PhysimStatus replay_##call(void) {                                                      \
        A a;                                                                                       \
        CARRY(a);                                                                                  \
        return call(world, a);                                                                     \
    }
#define TWO(call, A, B)                                                                            \
    static PhysimStatus replay_##call(void) {                                                      \
        A a;                                                                                       \
        B b;                                                                                       \
        CARRY(a), CARRY(b);                                                                        \
        return call(world, a, b);                                                                  \
    }
#define THREE(call, A, B, C)                                                                       \
    static PhysimStatus replay_##call(void) {                                                      \
        A a;                                                                                       \
        B b;                                                                                       \
        C c;                                                                                       \
        CARRY(a), CARRY(b), CARRY(c);                                                              \
        return call(world, a, b, c);                                                               \
    }
#define FOUR(call, A, B, C, D)                                                                     \
    static PhysimStatus replay_##call(void) {                                                      \
        A a;                                                                                       \
        B b;                                                                                       \
        C c;                                                                                       \
        D d;                                                                                       \
        CARRY(a), CARRY(b), CARRY(c), CARRY(d);                                                    \
        return call(world, a, b, c, d);                                                            \
    }
// NOLINTEND(bugprone-macro-parentheses)
PLAIN_CALLS(ONE, TWO, THREE, FOUR)

static const struct {
    const char *name;
    PhysimStatus (*replay)(void);
} calls[] = {{NAME_OF(physim_world_hash), print_hash},
             {NAME_OF(physim_world_create), create_world},
             {NAME_OF(physim_world_load), exchange_snapshots},
             {NAME_OF(physim_body_create), create_body},
             {NAME_OF(physim_shapes_create), create_shapes},
             {NAME_OF(physim_soft_create), create_soft_body},
             {NAME_OF(physim_joint_create), create_joint},
             {NAME_OF(physim_body_apply_impulse), apply_impulse},
#define ENTRY(call, ...) {NAME_OF(call), replay_##call},
             PLAIN_CALLS(ENTRY, ENTRY, ENTRY, ENTRY)};

bool replay_dimension(const char *name) {
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        if (strcmp(name, calls[i].name) == 0) {
            const PhysimStatus status = calls[i].replay();
            if (status != PHYSIM_OK) {
                fprintf(stderr, "%s: ", name);
                tape_fail(physim_status_text(status));
            }
            return true;
        }
    }
    return false;
}
