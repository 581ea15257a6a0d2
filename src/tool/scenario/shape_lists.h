// The vertices, heights and faces of a shape.
#pragma once

#include "tool/scenario/forms.h"

// Reads those that the draft has, into the scenario's storage. `sound` says that its keys were.
void read_shape_lists(const Scope *scope, const cJSON *entry, ShapeDraft *draft, bool sound);

// Takes a mesh's vertices and triangles from its file.
void read_mesh_file(const Scope *scope, const cJSON *entry, ShapeDraft *draft);

// Counts towards the limit on all shapes' lists.
bool add_points(Reader *reader, const cJSON *node, uint64_t count);
// A copy in the scenario's storage, or NULL if it is empty or memory runs out.
void *keep_list(Reader *reader, const void *items, size_t size);
