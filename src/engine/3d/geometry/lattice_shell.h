// The stages of making a balloon in space.
#pragma once

#include "geometry/lattice_draft.h"
#include "physim/3d/soft.h"

// Makes points and facets of a mesh that is one closed surface, wound outward.
bool draft_shell(Draft *draft, const Physim3SoftDef *def);
