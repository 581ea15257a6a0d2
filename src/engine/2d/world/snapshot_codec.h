// The fields of a snapshot, listed once for measuring, writing and reading.
//
// A snapshot holds what the scene is, and not how it is laid out in memory: lists, trees, hulls'
// planes and the solver's plan are made again on loading. All numbers are little-endian.
#pragma once

#include "world/codec.h"
#include "world/world.h"

// Reading fills the arrays of an empty world's scene with records whose indices are in range.
void code_scene(Codec *codec, PhysimWorld *world);

// Checks that what was read hangs together, and makes the rest of the scene from it. `settled` is
// each piece's box when the trees last settled.
bool complete_scene(Scene *scene, const Box *settled);

// Works out from their pieces what format 1 did not keep of shapes.
void infer_shapes(Scene *scene);
