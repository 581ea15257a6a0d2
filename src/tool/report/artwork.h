// What a scenario looks like, for both the page and the still. It is thinned to fit a budget.
#pragma once

#include "tool/report/extent.h"
#include "tool/report/pose.h"
#include "tool/report/soft_figures.h"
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

// A body that is drawn, or the fixed world, which has joints too. Or else a soft body, whose look
// is empty and whose pose is the mean of its points, unturned.
typedef struct Figure {
    uint32_t body; // SCENARIO_NONE for the world; a soft body's first particle
    uint32_t look;
    PhysimBodyType type;
    Pose start;
} Figure;

// A rod, spring or rope between a point on each of two figures.
typedef struct Link {
    uint32_t figures[2];
    PhysimVec3 points[2];
    uint32_t joint;
    uint32_t soft_points[2]; // from which those count, at a particle; or else SCENARIO_NONE
} Link;

typedef struct Artwork {
    uint32_t dimensions;
    Text paths;
    ARRAY(Look) looks;
    ARRAY(Figure) figures; // those that can move come first, with the soft bodies last of them
    uint32_t moving;
    SoftFigures soft;
    ARRAY(Link) links;
    IndexArray figure_of; // for each body and then the world; SCENARIO_NONE if it is not drawn
    double scale;         // a power of ten: lengths are rounded to 1 / scale
    uint32_t thin;        // see thinning_keeps()
    bool simplified;      // some shapes or their vertices are left out
} Artwork;

typedef struct ArtworkBudget {
    size_t bytes;
    size_t bytes_a_figure; // or a link, or four facets; besides its look and its name
    uint32_t soft_facets;  // beyond which soft bodies are drawn more coarsely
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

// How many of the moving figures come before the soft bodies.
static inline uint32_t artwork_rigid_moving(const Artwork *artwork) {
    return artwork->moving - artwork->soft.list.count;
}

// NULL unless the figure is a soft body.
static inline const SoftFigure *artwork_soft(const Artwork *artwork, uint32_t figure) {
    const uint32_t first = artwork_rigid_moving(artwork);
    return figure >= first && figure < artwork->moving ? &artwork->soft.list.at[figure - first]
                                                       : NULL;
}

// Along the axes that `turn` takes the world's to.
Extent figure_extent(const Artwork *artwork, uint32_t figure, Pose pose, PhysimMat3 turn);
