#include "engine/common/memory.h"

#include "engine/common/platform/platform.h"

#include <string.h>

enum {
    ALIGNMENT = 64,
    SMALLEST_CAPACITY = 8,
};

const PhysimAllocator default_allocator = {0};

void *memory_allocate(const PhysimAllocator *allocator, size_t size) {
    if (size > SIZE_MAX - ALIGNMENT) {
        return NULL;
    }
    size = (size / ALIGNMENT + 1) * ALIGNMENT;
    return allocator->allocate ? allocator->allocate(allocator->context, size)
                               : aligned_allocate(ALIGNMENT, size);
}

void memory_release(const PhysimAllocator *allocator, void *memory) {
    if (!allocator->release) {
        aligned_release(memory);
    } else if (memory) {
        allocator->release(allocator->context, memory);
    }
}

bool raw_array_grow(const PhysimAllocator *allocator, RawArray *array, size_t item_size,
                    size_t capacity) {
    const size_t roomy = (size_t)array->capacity + array->capacity / 2 + SMALLEST_CAPACITY;
    capacity = capacity > roomy ? capacity : roomy;
    if (capacity > UINT32_MAX || capacity > SIZE_MAX / item_size) {
        return false;
    }
    void *grown = memory_allocate(allocator, capacity * item_size);
    if (!grown) {
        return false;
    }
    if (array->count > 0) {
        memcpy(grown, array->at, array->count * item_size);
    }
    memory_release(allocator, array->at);
    array->at = grown;
    array->capacity = (uint32_t)capacity;
    return true;
}

void raw_array_free(const PhysimAllocator *allocator, RawArray *array) {
    memory_release(allocator, array->at);
    *array = (RawArray){0};
}
