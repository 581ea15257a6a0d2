// Some engines only know an angle up to whole turns. The spin says how many went missing.
#pragma once

#include <stdbool.h>

// What a trace's angles have shown so far. Zeroed, it has seen none.
typedef struct Wrapping {
    double lowest, highest;
    bool seen; // turns have gone missing
} Wrapping;

// How a body turned between two of its rows, in rad.
typedef struct Turn {
    double change;
    double first, last; // what the spin at each row would have made of the time between
} Turn;

// Takes in an angle as written, and says whether all so far could be wrapped, to ±π or to 0…2π.
bool wrapping_admits(Wrapping *wrapping, double angle);

// The whole turns to add to the change, or NaN if there is no telling.
double missing_turns(const Wrapping *wrapping, Turn turn);
