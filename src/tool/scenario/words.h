// Matching the words that people type against the ones that are known.
#pragma once

#include "tool/support/spelling.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Letter case and inner `_`, `-` and spaces do not count: `angularVelocity` is `angular_velocity`.
bool words_match(const char *typed, const char *known);

// The index in a list that ends with NULL, or -1.
int words_find(const char *typed, const char *const *known);

// `*` stands for any text.
bool pattern_matches(const char *pattern, const char *text);

// The same on every machine and in every release: seeded shorthand depends on it.
uint64_t word_hash(const char *word);

enum {
    HINT_SIZE = 128
};

// `; did you mean "word"?`, or nothing for NULL.
const char *spelling_hint(const char *word, char hint[HINT_SIZE]);

// As in "a, b or c", from a list that ends with NULL. Bit i of `chosen` lets word i in.
const char *words_list(const char *const *words, uint32_t chosen, char *text, size_t size);
