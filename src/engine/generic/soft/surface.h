// The surfaces of soft bodies as they stand between steps, for those who ask about them.
#pragma once

#include "soft/forms.h"

// `room` must last as long as the result. Corners that all but coincide count as one.
PlacedHull hull_of_corners(FacetHull *room, const DVec *points, uint32_t count, float radius);

// Writes the bodies at a facet's corners, and returns how many. That is 0 if one is missing.
uint32_t facet_bodies(const Scene *scene, uint32_t soft, uint32_t facet,
                      uint32_t bodies[FACET_CORNERS]);

// For a facet that has all its corners. Facets are counted over all soft bodies.
PlacedHull facet_placed(const Scene *scene, uint32_t soft, uint32_t facet, FacetHull *room);

// Visits at least those whole facets that overlap a box, in an order that must not affect a result.
// A visitor returns false to end the search. After a particle is moved or disabled between steps,
// `soft_changed` must be set.
typedef bool FacetVisitor(void *context, uint32_t soft, uint32_t facet);
void search_facets(const Scene *scene, Box box, FacetVisitor *visit, void *context);
