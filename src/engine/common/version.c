#include "physim/types.h"

// Raise it with any change to any hash, once the current one has been released.
enum {
    PHYSICS_REVISION = 2,
};

const char *physim_version(void) {
    return PHYSIM_VERSION;
}

uint32_t physim_physics_revision(void) {
    return PHYSICS_REVISION;
}

const char *physim_status_text(PhysimStatus status) {
    switch (status) {
    case PHYSIM_OK:
        return "no error";
    case PHYSIM_INVALID:
        return "invalid argument";
    case PHYSIM_UNKNOWN_ID:
        return "unknown or destroyed id";
    case PHYSIM_NO_MEMORY:
        return "out of memory";
    case PHYSIM_TOO_LARGE:
        return "past a size limit";
    case PHYSIM_NOT_FINITE:
        return "a body's state is not finite";
    case PHYSIM_UNSUPPORTED:
        return "this machine lacks that instruction set";
    case PHYSIM_BAD_SNAPSHOT:
        return "not a valid snapshot";
    }
    return "unknown status";
}
