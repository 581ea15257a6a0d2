#include "engine/common/platform/platform.h"

#include <malloc.h>

void *aligned_allocate(size_t alignment, size_t size) {
    return _aligned_malloc(size, alignment);
}

void aligned_release(void *memory) {
    _aligned_free(memory);
}
