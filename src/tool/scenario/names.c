#include "tool/scenario/names.h"

#include "tool/scenario/words.h"

#include <stdlib.h>
#include <string.h>

static NameSlot *slot_for(const NameTable *table, const char *name) {
    const uint64_t hash = word_hash(name);
    for (size_t at = hash ^ hash >> 32;; at++) {
        NameSlot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->name || strcmp(slot->name, name) == 0) {
            return slot;
        }
    }
}

uint32_t names_find(const NameTable *table, const char *name) {
    const NameSlot *slot = table->count > 0 ? slot_for(table, name) : NULL;
    return slot && slot->name ? slot->index : SCENARIO_NONE;
}

static bool grow(NameTable *table) {
    NameTable grown = {.count = table->count, .capacity = table->slots ? 2 * table->capacity : 16};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots) {
        return false;
    }
    for (size_t i = 0; table->slots && i < table->capacity; i++) {
        if (table->slots[i].name) {
            *slot_for(&grown, table->slots[i].name) = table->slots[i];
        }
    }
    free(table->slots);
    *table = grown;
    return true;
}

bool names_add(NameTable *table, const char *name, uint32_t index) {
    if (2 * table->count >= table->capacity && !grow(table)) {
        return false;
    }
    *slot_for(table, name) = (NameSlot){name, index};
    table->count++;
    return true;
}

void names_set(NameTable *table, const char *name, uint32_t index) {
    slot_for(table, name)->index = index;
}

void names_free(NameTable *table) {
    free(table->slots);
    *table = (NameTable){0};
}
