// Allocation through the user's hook, and growable arrays. Every allocation can fail.
#pragma once

#include "physim/world.h"

// A zeroed allocator means the C library's. Memory is aligned to 64 bytes and not cleared.
void *memory_allocate(const PhysimAllocator *allocator, size_t size);
void memory_release(const PhysimAllocator *allocator, void *memory);

// Every ARRAY has this layout, so one function can grow or copy any of them.
typedef struct RawArray {
    void *at;
    uint32_t count, capacity;
} RawArray;

// A zeroed array is empty.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define ARRAY(Type)                                                                                \
    union {                                                                                        \
        struct {                                                                                   \
            Type *at;                                                                              \
            uint32_t count, capacity;                                                              \
        };                                                                                         \
        RawArray raw;                                                                              \
    }
// NOLINTEND(bugprone-macro-parentheses)

typedef ARRAY(uint32_t) IndexArray;

// The index of nothing.
#define NONE UINT32_MAX
typedef ARRAY(uint64_t) KeyArray;

bool raw_array_grow(const PhysimAllocator *allocator, RawArray *array, size_t item_size,
                    size_t capacity);
void raw_array_free(const PhysimAllocator *allocator, RawArray *array);

// Those that can allocate are false, with the array unchanged, when that fails.
#define ARRAY_RESERVE(allocator, array, wanted)                                                    \
    ((size_t)(wanted) <= (array).capacity ||                                                       \
     raw_array_grow(allocator, &(array).raw, sizeof *(array).at, wanted))
#define ARRAY_RESIZE(allocator, array, wanted)                                                     \
    (ARRAY_RESERVE(allocator, array, wanted) && ((array).count = (uint32_t)(wanted), true))
#define ARRAY_PUSH(allocator, array, ...)                                                          \
    (ARRAY_RESERVE(allocator, array, (size_t)(array).count + 1) &&                                 \
     ((array).at[(array).count] = (__VA_ARGS__), (array).count++, true))
#define ARRAY_FREE(allocator, array) raw_array_free(allocator, &(array).raw)

// For code with no hook of its own.
extern const PhysimAllocator default_allocator;

// NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers is no mistake.
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
