// Assimp skips a damaged vertex of an OBJ file, which shifts all later ones, and names no lines.
#pragma once

#include "tool/support/text.h"

// Checks the vertices and faces, and leaves only those in the text, so that nothing but geometry
// can fail and no other file is opened.
bool obj_check(const char *path, Text *text, Error *error);
