// Every combination of some keys' values, as `--vary` and `--across` give them. A value is worked
// out when it is wanted, so a range takes the same memory however long it is.
//
// VALUES is a list with commas, each a value as for --set (a vector goes in brackets) or a range:
//   1..8              by ones
//   0..1:step=0.25    by a step
//   10..100:4         that many, evenly spaced
//   10..1000:3:log    that many, in equal ratios; a further :whole rounds them
#pragma once

#include "engine/common/memory.h"
#include "tool/support/number.h"
#include "tool/support/text.h"

// One item of the list.
typedef struct Span {
    const char *literal; // NULL for a range
    double from, to;
    uint64_t count;
    bool logarithmic, whole;
} Span;

typedef struct Axis {
    char *key; // its memory also holds the literals
    ARRAY(Span) spans;
    uint64_t count;
} Axis;

// A zeroed grid has one point, which sets nothing. The last axis changes fastest.
typedef struct Grid {
    ARRAY(Axis) axes;
} Grid;

enum {
    GRID_MOST_AXES = 32,
    GRID_MOST_POINTS = 1000000000,
};

// Adds the axis KEY=VALUES.
bool grid_add(Grid *grid, const char *definition, Error *error);
// The same, before the others.
bool grid_add_first(Grid *grid, const char *definition, Error *error);
void grid_free(Grid *grid);

uint64_t grid_size(const Grid *grid);
// NULL if it has none. Ignores letter case.
const Axis *grid_find(const Grid *grid, const char *key);
// Which of the axis's values a point has.
uint64_t grid_place(const Grid *grid, const Axis *axis, uint64_t point);
// The point that differs from `point` only in having the axis's value number `place`.
uint64_t grid_move(const Grid *grid, const Axis *axis, uint64_t point, uint64_t place);
// It may be written in `number`.
const char *axis_value(const Axis *axis, uint64_t place, char number[NUMBER_SIZE]);

// Adds KEY=VALUE and a zero byte for each axis but `omitted`, which may be NULL.
void grid_add_settings(const Grid *grid, uint64_t point, const Axis *omitted, Text *settings);
