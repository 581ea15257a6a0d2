// The fields of a snapshot, listed once for measuring, writing and reading.
//
// A snapshot holds what the scene is, and not how it is laid out in memory: lists, trees, hulls'
// planes and the solver's plan are made again on loading. All numbers are little-endian.
#pragma once

#include "world/codec.h"
#include "world/world.h"

#define LAST_JOINT_KIND (DIMENSIONS == 2 ? JOINT_GEAR : JOINT_SPHERICAL)

// Reading fills the arrays of an empty world's scene with records whose indices are in range.
void code_scene(Codec *codec, PhysimWorld *world);

// Checks that what was read hangs together, and makes the rest of the scene from it. `settled` is
// each piece's box when the trees last settled.
bool complete_scene(Scene *scene, const Box *settled);

// Likewise for soft bodies, which format 3 adds at the end of format 2.
void code_soft(Codec *codec, Scene *scene);
bool complete_soft(Scene *scene);

// The rest is written for each dimension.

void code_attitude(Codec *codec, Body *body);
void code_geometry(Codec *codec, Shape *shape);
void code_joint_frames(Codec *codec, Joint *joint);
void code_manifold(Codec *codec, Contact *contact);
void code_point_ids(Codec *codec, Contact *contact);

// Makes the rest of how a body turns. False if what was read cannot be right.
bool complete_attitude(Body *body, const BodyProfile *profile);

// Works out from their pieces what format 1 did not keep of shapes. False if there never was such a
// format.
bool infer_shapes(Scene *scene);
