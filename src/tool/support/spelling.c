#include "tool/support/spelling.h"

#include <stdbool.h>
#include <string.h>

enum {
    LONGEST = 64,
};

static int folded(char c) {
    return c == '-' ? '_' : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool same(char a, char b) {
    return folded(a) == folded(b);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// The fewest insertions, deletions, replacements and swaps of neighbours that turn a into b.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] =
                least(least(row[j - 1], above[j]) + 1, above[j - 1] + !same(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
                row[j] = least(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void spelling_offer(Spelling *spelling, const char *known) {
    const size_t length = strlen(spelling->word), known_length = known ? strlen(known) : 0;
    if (length == 0 || length > LONGEST || known_length == 0 || known_length > LONGEST) {
        return;
    }
    const size_t distance = edit_distance(spelling->word, length, known, known_length);
    const size_t shorter = least(length, known_length), longer = length + known_length - shorter;
    const bool shortened =
        shorter >= 3 && edit_distance(spelling->word, shorter, known, shorter) == 0;
    if ((3 * distance <= longer || shortened) &&
        (!spelling->nearest || distance < spelling->distance)) {
        spelling->nearest = known;
        spelling->distance = distance;
    }
}

const char *spelling_nearest(const char *word, const char *const *known) {
    Spelling spelling = {.word = word};
    for (; *known; known++) {
        spelling_offer(&spelling, *known);
    }
    return spelling.nearest;
}
