// Finding the places in a mesh where a game's bodies could be. A level's faces may point any way
// and its surfaces need not close, so this goes by how often rays along the axes cross them.
#pragma once

#include "engine/common/random.h"
#include "engine/common/sort.h"
#include "engine/common/vec3.h"
#include "tool/support/mesh_file.h"

typedef struct Region {
    double low[3], high[3];
} Region;

typedef struct OpenSpace {
    const MeshFile *mesh;
    KeyArray order;      // of the triangles, by place; the low half of a key is an index
    ARRAY(Region) nodes; // a binary tree over them: those below node i are 2i and 2i + 1
    Region region;       // to pick from
    double width;        // of the mesh, where that is greatest
    double clearance;
    bool indoors; // the mesh mostly encloses its own box, as a room does
    bool floored; // it has surfaces that face up or down
} OpenSpace;

// False for want of memory. Free it whether or not this succeeds.
bool open_space_create(const MeshFile *mesh, OpenSpace *space);
void open_space_free(OpenSpace *space);

// Decides what is open, for bodies of that radius. It comes before any pick.
void open_space_survey(OpenSpace *space, double clearance, Random *random);
// False if it finds none.
bool open_space_pick(const OpenSpace *space, Random *random, PhysimVec3 *place);
