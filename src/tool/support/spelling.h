// The word that a user probably meant.
#pragma once

#include <stddef.h>

// Start with `Spelling spelling = {.word = word}` and offer each known word.
typedef struct Spelling {
    const char *word;
    const char *nearest; // NULL while none is near enough to suggest; the first of equals
    size_t distance;
} Spelling;

// Letter case, and `-` for `_`, count for nothing. Accepts NULL.
void spelling_offer(Spelling *spelling, const char *known);

// The same over a list that ends with NULL.
const char *spelling_nearest(const char *word, const char *const *known);
