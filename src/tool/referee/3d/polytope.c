#include "tool/referee/3d/polytope.h"

#include "engine/common/memory.h"

static const double seen_share = 1.0 / 64; // of the tolerance

static void set_facet(Polytope *polytope, uint32_t index, uint32_t a, uint32_t b, uint32_t c) {
    const DVec *points = polytope->points;
    const DVec across = dvec_cross(dvec_sub(points[b], points[a]), dvec_sub(points[c], points[a]));
    const double length = dvec_length(across);
    const DVec normal = dvec_scale(length > 0 ? 1 / length : 0, across);
    polytope->facets[index] =
        (Facet){.normal = normal, .offset = dvec_dot(normal, points[a]), .corners = {a, b, c}};
}

// The way from the point, line or plane of the first `count` points to another.
static DVec offset_from_span(const DVec *points, uint32_t count, DVec point) {
    const DVec offset = dvec_sub(point, points[0]);
    if (count == 1) {
        return offset;
    }
    const DVec along = dvec_unit(dvec_sub(points[1], points[0]));
    if (count == 2) {
        return dvec_cross(along, dvec_cross(offset, along));
    }
    const DVec normal = dvec_unit(dvec_cross(along, dvec_sub(points[2], points[0])));
    return dvec_scale(dvec_dot(normal, offset), normal);
}

// Adds a point of the set that is off the span of those so far.
static bool widen(Polytope *polytope, FarthestPoint *farthest, const void *set, DVec *flat) {
    DVec *points = polytope->points;
    const uint32_t count = polytope->point_count;
    DVec ways[] = {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}};
    if (count > 1) {
        const DVec along = dvec_unit(dvec_sub(points[1], points[0]));
        ways[0] = count == 2 ? vec3_across(along)
                             : dvec_unit(dvec_cross(along, dvec_sub(points[2], points[0])));
        ways[1] = dvec_cross(along, ways[0]);
    }
    double widest = polytope->tolerance;
    for (uint32_t i = 0; i < 2 * (4 - count); i++) {
        const DVec way = i % 2 ? dvec_neg(ways[i / 2]) : ways[i / 2];
        const DVec point = farthest(set, way);
        const double width = dvec_dot(way, dvec_sub(point, points[0]));
        if (width > widest) {
            widest = width;
            points[count] = point;
            polytope->point_count = count + 1;
        }
    }
    *flat = ways[0];
    return polytope->point_count > count;
}

bool polytope_begin(Polytope *polytope, FarthestPoint *farthest, const void *set, DVec *flat) {
    static const uint32_t corners[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    static const uint32_t neighbours[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    DVec *points = polytope->points;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < polytope->point_count; i++) {
        if (dvec_length(offset_from_span(points, kept, points[i])) > polytope->tolerance) {
            points[kept++] = points[i];
        }
    }
    for (polytope->point_count = kept; polytope->point_count < 4;) {
        if (!widen(polytope, farthest, set, flat)) {
            return false;
        }
    }
    const DVec up = dvec_cross(dvec_sub(points[1], points[0]), dvec_sub(points[2], points[0]));
    if (dvec_dot(up, dvec_sub(points[3], points[0])) > 0) {
        const DVec first = points[0];
        points[0] = points[1];
        points[1] = first;
    }
    for (uint32_t i = 0; i < 4; i++) {
        set_facet(polytope, i, corners[i][0], corners[i][1], corners[i][2]);
        for (uint32_t k = 0; k < 3; k++) {
            polytope->facets[i].neighbours[k] = neighbours[i][k];
        }
    }
    polytope->facet_count = 4;
    return true;
}

// What a point sees of the polytope: `count` facets, listed in `slots`, with `edges` around them.
typedef struct View {
    uint32_t count, edges;
    uint32_t start; // a corner on its rim
} View;

static View look_from(Polytope *polytope, uint32_t first, DVec point) {
    Facet *facets = polytope->facets;
    View view = {.count = 1};
    polytope->slots[0] = first;
    facets[first].seen = true;
    for (uint32_t i = 0; i < view.count; i++) {
        const Facet *facet = &facets[polytope->slots[i]];
        for (uint32_t k = 0; k < 3; k++) {
            Facet *other = &facets[facet->neighbours[k]];
            if (other->seen) {
                continue;
            }
            if (dvec_dot(other->normal, point) - other->offset > seen_share * polytope->tolerance) {
                other->seen = true;
                polytope->slots[view.count++] = facet->neighbours[k];
            } else {
                view.start = facet->corners[k];
                polytope->rims[view.start] =
                    (Rim){facet->corners[(k + 1) % 3], facet->neighbours[k], NONE};
                view.edges++;
            }
        }
    }
    return view;
}

static bool is_one_loop(const Polytope *polytope, View view) {
    uint32_t corner = view.start;
    for (uint32_t i = 1; i <= view.edges; i++) {
        corner = polytope->rims[corner].to;
        if (corner == view.start) {
            return i == view.edges;
        }
    }
    return false;
}

// Fills the place of a facet that is gone with the last one.
static void close_gap(Polytope *polytope, uint32_t gap) {
    Facet *facets = polytope->facets;
    while (facets[polytope->facet_count - 1].seen) {
        polytope->facet_count--;
    }
    if (gap >= polytope->facet_count) {
        return;
    }
    const uint32_t last = --polytope->facet_count;
    facets[gap] = facets[last];
    for (uint32_t i = 0; i < 9; i++) {
        uint32_t *link = &facets[facets[gap].neighbours[i / 3]].neighbours[i % 3];
        *link = *link == last ? gap : *link;
    }
}

bool polytope_add(Polytope *polytope, uint32_t facet, DVec point) {
    if (polytope->point_count == polytope->room) {
        return false;
    }
    Facet *facets = polytope->facets;
    Rim *rims = polytope->rims;
    const View view = look_from(polytope, facet, point);
    if (!is_one_loop(polytope, view)) {
        for (uint32_t i = 0; i < view.count; i++) {
            facets[polytope->slots[i]].seen = false;
        }
        return false;
    }
    const uint32_t tip = polytope->point_count++;
    polytope->points[tip] = point;
    for (uint32_t i = 0, from = view.start; i < view.edges; i++, from = rims[from].to) {
        rims[from].facet = i < view.count ? polytope->slots[i] : polytope->facet_count++;
        set_facet(polytope, rims[from].facet, from, rims[from].to, tip);
    }
    for (uint32_t i = 0, from = view.start; i < view.edges; i++, from = rims[from].to) {
        const Rim rim = rims[from];
        Facet *outer = &facets[rim.outer];
        outer->neighbours[outer->corners[0] == rim.to   ? 0
                          : outer->corners[1] == rim.to ? 1
                                                        : 2] = rim.facet;
        facets[rim.facet].neighbours[0] = rim.outer;
        facets[rim.facet].neighbours[1] = rims[rim.to].facet;
        facets[rims[rim.to].facet].neighbours[2] = rim.facet;
    }
    for (uint32_t i = view.edges; i < view.count; i++) {
        close_gap(polytope, polytope->slots[i]);
    }
    return true;
}
