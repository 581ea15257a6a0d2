// Soft bodies' surfaces as queries and sensors see them.
#pragma once

#include "world/query_probe.h"

// Calls `visit` for each facet that is present and whose box overlaps `box`.
void query_facets(const Scene *scene, Box box, TreeVisitor *visit, void *context);

Box facet_bounds(const Scene *scene, uint32_t facet);

bool probe_sees_facet(const Probe *probe, uint32_t facet);

// As piece_seen_from().
Figure facet_seen_from(const Scene *scene, uint32_t facet, DVec origin, FigureRoom *room);

// The body of its corner that is nearest a point.
uint32_t nearest_corner(const Scene *scene, uint32_t facet, DVec point);
