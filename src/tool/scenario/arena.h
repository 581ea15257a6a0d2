// Many small allocations that are freed together. A zeroed arena is empty.
#pragma once

#include <stdarg.h>
#include <stddef.h>

typedef struct Arena {
    struct ArenaBlock *block;
    size_t used;
} Arena;

// Each returns NULL when memory runs out. Memory is aligned for doubles and pointers.
void *arena_allocate(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_text(Arena *arena, const char *text);
__attribute__((format(printf, 2, 3))) char *arena_format(Arena *arena, const char *format, ...);
__attribute__((format(printf, 2, 0))) char *arena_vformat(Arena *arena, const char *format,
                                                          va_list arguments);

void arena_free(Arena *arena);
