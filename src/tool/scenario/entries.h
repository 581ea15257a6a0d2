// Walking a list whose entries may be repeated, conditional or have variables of their own.
#pragma once

#include "tool/scenario/reader.h"

typedef void Visit(const Scope *scope, const cJSON *entry, void *context);

typedef struct ListKind {
    const char *items; // a plural, for messages
    double limit;
    bool has_places; // whether a layout can move its entries
    bool of_values;  // entries are plain values, or objects with a "value" key
    Visit *visit;
} ListKind;

// Visits each copy of each entry, in order. `list` may be NULL.
void each_entry(const Scope *outer, const cJSON *list, const ListKind *kind, void *context);

// The first of `keys` that an object has, or -1.
int first_key(const cJSON *object, const char *const *keys);

// Where a point of a copy ends up, if the copy turns about the origin.
PhysimVec3 copy_point(const Copy *copy, PhysimVec3 point);
PhysimVec3 copy_direction(const Copy *copy, PhysimVec3 direction);
// The same for something that turns about its own position.
Placement copy_place(const Copy *copy, Placement own);

// From a group's frame to the world's. `use` may be NULL.
Placement use_place(const GroupUse *use, Placement local);
