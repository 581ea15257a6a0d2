// Assimp, which is loaded only when a mesh file is read: linking it would slow every start.
#pragma once

#include "tool/support/text.h"

#include <assimp/scene.h>

// Reads the file at `path`, or else its `contents`, and cuts polygons into triangles. `format` is
// an extension without its dot. NULL on failure.
const struct aiScene *assimp_import(const char *path, const Text *contents, const char *format,
                                    Error *error);
void assimp_release(const struct aiScene *scene);
