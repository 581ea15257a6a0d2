// Finds the few names that a pattern could match, among many. It does not copy the names. Zeroed,
// it is empty.
#pragma once

#include "tool/scenario/names.h"

typedef struct NameSearch {
    ARRAY(NameSlot) by_start, by_end; // the same entries, sorted from each end of their names
    bool sorted;
} NameSearch;

typedef struct NameRange {
    const NameSlot *at;
    uint32_t count;
} NameRange;

// A name may be added more than once, and NULL is passed over. False when memory runs out.
bool name_search_add(NameSearch *search, const char *name, uint32_t index);
// Call it once, after the last is added.
void name_search_sort(NameSearch *search);
// The names that start as the pattern does, or those that end as it does, whichever are fewer.
NameRange name_search_candidates(const NameSearch *search, const char *pattern);
void name_search_free(NameSearch *search);
