// The triangles of an OBJ, STL or glTF file. Assimp reads it, and is loaded when first needed.
#pragma once

#include "physim/3d/types.h"
#include "tool/support/error.h"

#include <stdint.h>

// All of a file's objects, each where its nodes put it. Equal vertices are one, in the order of
// their first use. Points, lines and triangles that use a vertex twice are left out.
typedef struct MeshFile {
    PhysimVec3 *vertices; // all finite
    uint32_t *triangles;  // three indices each
    uint32_t vertex_count, triangle_count;
} MeshFile;

// Whether the name ends in .obj, .stl, .gltf or .glb.
bool mesh_file_is_named(const char *path);
// A file with no triangle is an error. Messages name the file. Any thread may call it.
bool mesh_file_read(const char *path, MeshFile *mesh, Error *error);
void mesh_file_free(MeshFile *mesh);
