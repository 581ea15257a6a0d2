// How a body takes to turning. In a plane that is one number, and a free body keeps its spin.
#pragma once

#include "math/vec.h"

typedef bool FixedRotation;

typedef struct FreeTurn {
    DSpin path, end;
} FreeTurn;
