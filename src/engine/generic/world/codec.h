// Reading, writing or measuring a snapshot's values, through the same calls.
#pragma once

#include "scene/scene.h"

typedef struct Codec {
    const unsigned char *in; // NULL unless reading
    unsigned char *out;      // NULL unless writing
    size_t at, size;
    uint32_t format;
    bool broken; // the input is not a snapshot that this library wrote
} Codec;

void code_bytes(Codec *codec, void *bytes, size_t size);

#define CODE(codec, field) code_bytes(codec, &(field), sizeof(field))

void code_flag(Codec *codec, bool *flag);

// Returns the index that was coded, which must be below the limit.
uint32_t code_index(Codec *codec, uint32_t index, size_t limit);

#define CODE_CHOICE(codec, field, last) ((field) = code_index(codec, field, (last) + 1))
#define CODE_INDEX(codec, field, array) ((field) = code_index(codec, field, (array).count))

// Codes an array's length, and on reading makes it that long and zeroed.
uint32_t code_length(Codec *codec, Scene *scene, RawArray *array, size_t item_size);

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable.
#define CODE_EACH(codec, scene, array, i)                                                          \
    for (uint32_t i = 0, length = code_length(codec, scene, &(array).raw, sizeof *(array).at);     \
         i < length && !(codec)->broken; i++)
// NOLINTEND(bugprone-macro-parentheses)
