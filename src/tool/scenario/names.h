// A hash table from names to indices. It does not copy the names. Zeroed, it is empty.
#pragma once

#include "tool/scenario/scenario.h"

typedef struct NameSlot {
    const char *name;
    uint32_t index;
} NameSlot;

typedef struct NameTable {
    NameSlot *slots;
    size_t count, capacity;
} NameTable;

// SCENARIO_NONE if it is not there.
uint32_t names_find(const NameTable *table, const char *name);
// For a name that is not there yet. False when memory runs out.
bool names_add(NameTable *table, const char *name, uint32_t index);
// For one that is.
void names_set(NameTable *table, const char *name, uint32_t index);
void names_free(NameTable *table);
