// What a scenario looks like, for both the page and the still. It is thinned to fit a budget.
#pragma once

#include "tool/report/extent.h"
#include "tool/report/pose.h"
#include "tool/scenario/scenario.h"
#include "tool/support/text.h"

typedef enum Layer {
    LAYER_SOLID,
    LAYER_LINE,
    LAYER_SENSOR,
    LAYER_GUIDE, // joints, and the arrows of one-way shapes
    LAYER_COUNT,
} Layer;

// A shape that has a colour of its own, or of its body's.
typedef struct Patch {
    Layer layer;
    const char *colour, *path;
} Patch;

// Bodies that look alike share one.
typedef struct Look {
    size_t paths[LAYER_COUNT]; // where each layer's path data starts in Artwork.paths
    size_t patches;            // and the rest of its shapes, for artwork_next_patch()
    Extent extent;             // of its shapes
} Look;

// A body that is drawn, or the fixed world, which has joints too.
typedef struct Figure {
    uint32_t body; // SCENARIO_NONE for the world
    uint32_t look;
    PhysimBodyType type;
    Pose start;
} Figure;

// A rod, spring or rope between a point on each of two figures.
typedef struct Link {
    uint32_t figures[2];
    PhysimVec3 points[2];
    uint32_t joint;
} Link;

typedef struct Artwork {
    uint32_t dimensions;
    Text paths;
    ARRAY(Look) looks;
    ARRAY(Figure) figures; // those that can move come first
    uint32_t moving;
    ARRAY(Link) links;
    IndexArray figure_of; // for each body and then the world; SCENARIO_NONE if it is not drawn
    double scale;         // a power of ten: lengths are rounded to 1 / scale
    uint32_t thin;        // see thinning_keeps()
    bool simplified;      // some shapes or their vertices are left out
} Artwork;

typedef struct ArtworkBudget {
    size_t bytes;
    size_t bytes_a_figure; // or a link; besides its look and its name
} ArtworkBudget;

// Free it whether or not this succeeds.
bool artwork_create(const Scenario *scenario, ArtworkBudget budget, Artwork *artwork, Error *error);
void artwork_free(Artwork *artwork);

// `at` starts as a look's `patches`. False after the last.
bool artwork_next_patch(const Artwork *artwork, size_t *at, Patch *patch);

// The one that the scenario gives a shape or its body, or NULL.
const char *shape_colour(const Scenario *scenario, const ScenarioShape *shape);

static inline Extent artwork_extent(const Artwork *artwork, uint32_t figure) {
    return artwork->looks.at[artwork->figures.at[figure].look].extent;
}

// Along the axes that `turn` takes the world's to.
Extent figure_extent(const Artwork *artwork, uint32_t figure, Pose pose, PhysimMat3 turn);
