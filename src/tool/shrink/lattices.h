// A soft body's particles follow from its spacing and its vertices, and are named by number. So a
// change to those changes what the names mean.
#pragma once

#include "tool/shrink/candidate.h"

// Reads a scenario back with the particles that its definitions now give, and without whatever may
// refer to the old ones.
bool make_lattices(const Scenario *scenario, Candidate *made, Error *error);

// For a scenario in which such definitions were changed, and whose particles are still the old
// ones. What refers to a particle is passed to the nearest new one, for when it is written.
bool follow_new_lattices(Scenario *scenario, Error *error);

// Whether each soft body of `edited` has as many particles as that of its name had `before`.
bool keeps_lattices(const Scenario *before, const Scenario *edited);
