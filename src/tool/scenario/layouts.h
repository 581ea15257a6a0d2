// Where a repeat puts its copies.
#pragma once

#include "tool/scenario/forms.h"

// One copy's place in a layout. The first is zeroed.
typedef struct Cell {
    uint32_t index, column, row, layer;
} Cell;

double layout_size(const RepeatDraft *repeat);
bool layout_moves_copies(const RepeatDraft *repeat);
Cell layout_next(const RepeatDraft *repeat, Cell cell);
// The scope's copy, taken on to that cell.
Copy layout_place(const Scope *scope, const RepeatDraft *repeat, Cell cell);
