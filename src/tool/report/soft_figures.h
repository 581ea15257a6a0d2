// What is drawn of soft bodies: the particles of their surfaces as points, and facets over those.
#pragma once

#include "tool/scenario/scenario.h"

typedef struct SoftPoint {
    uint32_t body;
    bool pinned; // it is, or a particle that it stands for
} SoftPoint;

typedef struct SoftFigure {
    uint32_t soft; // of the scenario
    uint32_t first_point, point_count;
    uint32_t first_corner, corner_count;
    uint32_t facet_size; // 2 for edges, which follow one another along the line; or 3
    bool pinned;         // somewhere
    bool coarse;         // then its triangles may run either way round
} SoftFigure;

// Zeroed, it is empty.
typedef struct SoftFigures {
    ARRAY(SoftFigure) list;
    ARRAY(SoftPoint) points;
    IndexArray corners; // of the facets, as places in `points`
    // For each body, the point that stands for it. A particle deep in a jelly has SCENARIO_NONE,
    // unless it is pinned or has a joint.
    IndexArray point_of;
    bool perishable; // an event may disable a particle
} SoftFigures;

// Replaces them with those of the soft bodies that thinning_keeps(), which are drawn more coarsely
// if the scenario has more than `most_facets`. False for lack of memory.
bool soft_figures_make(const Scenario *scenario, uint32_t thin, uint32_t most_facets,
                       SoftFigures *figures);
void soft_figures_free(SoftFigures *figures);
