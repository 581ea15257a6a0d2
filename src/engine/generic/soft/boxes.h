// A tree of boxes over each soft body's facets. Its shape is fixed by their order, so fitting it to
// a new pose is one pass. A facet's box holds its particles' rooms, and its thickness.
#pragma once

#include "soft/fabric.h"

// Lays the trees out, and fits them to where the particles are. False if memory runs out.
bool plant_boxes(Scene *scene);

// After all of a soft body's rooms have been set. Every box then counts as changed.
void fit_boxes(Fabrics *fabrics, uint32_t soft);

// Fits them to particles that go from where they are by their `shifts`, or stay if that is NULL,
// and moves the soft body in the tree of all. It leaves those paths in `origins` and `places`.
void fit_to_paths(Scene *scene, uint32_t soft, const PackedTwist *shifts);

// To change some rooms: begin, change them, and refit. Only their boxes then count as changed.
void begin_refitting(Fabric *fabric);
void change_room(const Scene *scene, uint32_t particle, QuadBox room);
QuadBox refit_boxes(const Scene *scene, uint32_t soft); // returns what holds their facets

// Tells the tree of all where it is now.
void publish_box(Fabrics *fabrics, uint32_t soft);

static inline QuadBox fabric_box(const Fabrics *fabrics, uint32_t soft) {
    const Fabric *fabric = &fabrics->of.at[soft];
    return fabrics->boxes.at[fabric->level_start[fabric->top_level]];
}

static inline bool fabric_has_changed(const Fabrics *fabrics, uint32_t soft) {
    const Fabric *fabric = &fabrics->of.at[soft];
    return fabrics->stamps.at[fabric->level_start[fabric->top_level]] == fabric->stamp;
}

// Its place in the first level.
static inline uint32_t leaf_of(const Fabric *fabric, uint32_t facet) {
    return facet < fabric->lone_facets.first
               ? facet - fabric->facets.first
               : facet - fabric->lone_facets.first + fabric->facets.count;
}

static inline QuadBox facet_box(const Fabrics *fabrics, uint32_t facet) {
    const Fabric *fabric = &fabrics->of.at[fabrics->facets.at[facet].soft];
    return fabrics->boxes.at[fabric->level_start[0] + leaf_of(fabric, facet)];
}

typedef enum BoxSearch {
    ALL_BOXES,
    CHANGED_BOXES, // of two, either
} BoxSearch;

// These visit live facets in a fixed order, and are false if a visitor ended the search.
bool search_boxes(const Scene *scene, uint32_t soft, QuadBox box, BoxSearch which,
                  TreeVisitor *visit, void *context);

// The two may be one, and then each two of its facets are visited once.
typedef bool FacetPairVisitor(void *context, uint32_t facet, uint32_t other);
bool search_box_pairs(const Scene *scene, uint32_t soft, uint32_t other, BoxSearch which,
                      FacetPairVisitor *visit, void *context);

// Over all soft bodies, in an order that must not affect a result.
void search_all_boxes(const Scene *scene, Box box, TreeVisitor *visit, void *context);
