#include "engine/common/platform/platform.h"

#include <stdlib.h>

void *aligned_allocate(size_t alignment, size_t size) {
    return aligned_alloc(alignment, size);
}

void aligned_release(void *memory) {
    free(memory);
}
