// Some engines only know an angle up to whole turns. The spin says how many went missing.
#pragma once

#include <stdbool.h>

typedef enum Wrapping {
    WRAPPING_UNKNOWN,
    WRAPPING_NEVER, // an angle lay outside every range that is wrapped to
    WRAPPING_SEEN,
} Wrapping;

// How a body turned between two of its rows, in rad.
typedef struct Turn {
    double written;     // the later angle, as it stands in the trace
    double change;      // from the earlier one
    double first, last; // what the spin at each row would have made of the time between
} Turn;

// Gives the whole turns to add to `change`, and learns of the trace's `wrapping`. False if there is
// no telling.
bool unwrap_turn(Wrapping *wrapping, Turn turn, double *whole_turns);
