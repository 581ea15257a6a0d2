// The fields of a snapshot, listed once for measuring, writing and reading.
//
// A snapshot holds what the scene is, and not how it is laid out in memory: lists, trees, hulls'
// planes and the solver's plan are made again on loading. All numbers are little-endian.
#pragma once

#include "engine/2d/world/world.h"

typedef struct Codec {
    const unsigned char *in; // NULL unless reading
    unsigned char *out;      // NULL unless writing
    size_t at, size;
    uint32_t format;
    bool broken; // the input is not a snapshot that this library wrote
} Codec;

void code_bytes(Codec *codec, void *bytes, size_t size);

#define CODE(codec, field) code_bytes(codec, &(field), sizeof(field))

// Reading fills the arrays of an empty world's scene with records whose indices are in range.
void code_scene(Codec *codec, PhysimWorld *world);

// Checks that what was read hangs together, and makes the rest of the scene from it. `settled` is
// each piece's box when the trees last settled.
bool complete_scene(Scene *scene, const Box *settled);

// Works out from their pieces what format 1 did not keep of shapes.
void infer_shapes(Scene *scene);
