// The vertices, heights and faces of a shape or a soft body.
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

// Leaves a list of points in the reader's `vertices`, each moved as `copy` says.
bool read_points(const Scope *scope, const cJSON *list, const char *plural, Copy copy);
// Copies of those in the scenario's storage.
const PhysimVec3 *keep_points(Reader *reader);
DVec *keep_plane_points(Reader *reader);
// Their corners are among those points. `list` may be NULL.
const uint32_t *read_faces(const Scope *scope, const cJSON *list, int corners, uint32_t *count);

typedef enum OutlineKind {
    OUTLINE_LINE,
    OUTLINE_LOOP,
    OUTLINE_POLYGON, // a loop that does not cross or touch itself
} OutlineKind;

// Drops repeated points, and reports what is left if it is not of that kind.
bool check_outline(Reader *reader, const cJSON *node, DVec *points, uint32_t *point_count,
                   OutlineKind kind);
bool has_volume(const PhysimVec3 *points, uint32_t count);
