// Linked into a copy of the program, physim_faulty, to show that checks can fail. The linker sends
// the program's calls here. The environment chooses the fault:
//
//   FAIL_ALLOCATION=N   the Nth allocation fails, and leaves the file $FAIL_MARK
//   FLIP_STEP=N         body 1 has the lowest bit of its y flipped at step N
//   FLIP_WHEN=threads   only on several threads
//   FLIP_WHEN=snapshot, FLIP_WHEN=rollback   at the step after that kind of restore instead
//   PHYSICS_REVISION=N  it claims that revision
#include "physim/physim.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names.
#define WRAP(Result, name, ...)                                                                    \
    Result __real_##name(__VA_ARGS__);                                                             \
    Result __wrap_##name(__VA_ARGS__);                                                             \
    Result __wrap_##name(__VA_ARGS__)
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

static long setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : -1;
}

static bool allocation_fails(void) {
    static atomic_long count;
    if (++count != setting("FAIL_ALLOCATION")) {
        return false;
    }
    const char *mark = getenv("FAIL_MARK");
    const int file = mark ? creat(mark, 0600) : -1;
    if (file >= 0) {
        close(file);
    }
    errno = ENOMEM;
    return true;
}

WRAP(void *, malloc, size_t size) {
    return allocation_fails() ? NULL : __real_malloc(size);
}

WRAP(void *, calloc, size_t count, size_t size) {
    return allocation_fails() ? NULL : __real_calloc(count, size);
}

WRAP(void *, realloc, void *memory, size_t size) {
    return allocation_fails() ? NULL : __real_realloc(memory, size);
}

WRAP(void *, aligned_alloc, size_t alignment, size_t size) {
    return allocation_fails() ? NULL : __real_aligned_alloc(alignment, size);
}

WRAP(char *, strdup, const char *text) {
    return allocation_fails() ? NULL : __real_strdup(text);
}

WRAP(uint32_t, physim_physics_revision, void) {
    const long claimed = setting("PHYSICS_REVISION");
    return claimed < 0 ? __real_physim_physics_revision() : (uint32_t)claimed;
}

// Of the world that this thread made last. The bit is flipped while it is 0.
static _Thread_local long steps_to_flip;

static bool flips_when(const char *occasion) {
    const char *when = getenv("FLIP_WHEN");
    return strcmp(when ? when : "", occasion) == 0;
}

WRAP(PhysimStatus, physim_world_create, const PhysimWorldDef *def, PhysimWorld **world) {
    const bool flips = flips_when("") || (flips_when("threads") && def->threads > 1);
    steps_to_flip = flips ? setting("FLIP_STEP") : -1;
    return __real_physim_world_create(def, world);
}

WRAP(PhysimStatus, physim_world_load, PhysimWorld *world, const void *buffer, size_t size) {
    const PhysimStatus status = __real_physim_world_load(world, buffer, size);
    steps_to_flip = flips_when("snapshot") ? 1 : -1;
    return status;
}

WRAP(PhysimStatus, physim_world_rewind, PhysimWorld *world, const PhysimCheckpoint *checkpoint) {
    steps_to_flip = flips_when("rollback") ? 1 : -1;
    return __real_physim_world_rewind(world, checkpoint);
}

WRAP(PhysimStatus, physim_world_step, PhysimWorld *world, double dt) {
    steps_to_flip--;
    return __real_physim_world_step(world, dt);
}

WRAP(size_t, physim_world_read_moved, const PhysimWorld *world, PhysimBodyState *states,
     uint32_t *indices) {
    const size_t count = __real_physim_world_read_moved(world, states, indices);
    if (steps_to_flip == 0 && states) {
        *(unsigned char *)&states[1].position.y ^= 1;
    }
    return count;
}
