#include "tool/scenario/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = 8,
    FIRST_BLOCK = 960,
    LARGEST_BLOCK = 64 << 20, // so large that freeing it gives it back to the system
};

typedef struct ArenaBlock {
    struct ArenaBlock *previous;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
} ArenaBlock;

static ArenaBlock *add_block(Arena *arena, size_t needed) {
    size_t size = arena->block ? 2 * arena->block->size : FIRST_BLOCK;
    size = size < LARGEST_BLOCK ? size : LARGEST_BLOCK;
    size = size > needed ? size : needed;
    ArenaBlock *block = malloc(sizeof *block + size);
    if (block) {
        block->previous = arena->block;
        block->size = size;
        *arena = (Arena){block, 0};
    }
    return block;
}

void *arena_allocate(Arena *arena, size_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if ((!arena->block || size > arena->block->size - arena->used) && !add_block(arena, size)) {
        return NULL;
    }
    arena->used += size;
    return arena->block->bytes + arena->used - size;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_allocate(arena, size);
    return copy && size > 0 ? memcpy(copy, bytes, size) : copy;
}

char *arena_text(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = length < 0 ? NULL : arena_allocate(arena, (size_t)length + 1);
    if (text) {
        vsnprintf(text, (size_t)length + 1, format, arguments);
    }
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(Arena *arena) {
    while (arena->block) {
        ArenaBlock *previous = arena->block->previous;
        free(arena->block);
        arena->block = previous;
    }
}
