#include "engine/common/input.h"

#include <string.h>

bool read_grown(void *whole, size_t whole_size, size_t first_size, const void *given) {
    uint32_t size = 0;
    if (given) {
        memcpy(&size, given, sizeof size);
    }
    if (!given || (size < whole_size && size != first_size)) {
        return false;
    }
    for (size_t i = whole_size; i < size; i++) {
        if (((const unsigned char *)given)[i] != 0) {
            return false;
        }
    }
    memcpy(whole, given, size < whole_size ? size : whole_size);
    return true;
}

PhysimStatus write_sized(void *given, const void *whole, size_t whole_size) {
    uint32_t size = 0;
    if (given) {
        memcpy(&size, given, sizeof size);
    }
    if (!given || size < whole_size) { // no release before these calls had a smaller one
        return PHYSIM_INVALID;
    }
    memcpy(given, whole, whole_size);
    memcpy(given, &size, sizeof size);
    return PHYSIM_OK;
}

bool allocator_is_whole(const PhysimAllocator *allocator) {
    return !allocator->allocate == !allocator->release;
}
