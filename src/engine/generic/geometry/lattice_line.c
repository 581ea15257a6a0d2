// Particles along a line: a rope, or a balloon in a plane.
#include "geometry/lattice_draft.h"

bool draft_weld_line(Draft *draft, const PhysimSoftDef *def, bool closed, PointArray *welded) {
    const DVec *vertices = def->vertices;
    const uint32_t last = def->vertex_count - 1;
    double length = 0;
    DSpin twice_area = {0};
    for (uint32_t i = 0; i < last; i++) {
        const DVec edge = dvec_sub(vertices[i + 1], vertices[i]);
        length += dvec_length(edge);
        twice_area = dspin_add(twice_area, dvec_cross(dvec_sub(vertices[i], vertices[0]), edge));
    }
    const double width = closed && length > 0 ? dspin_size(twice_area) / length : INFINITY;
    const double near = WELDING_SHARE * dmin(dmin(draft->spacing, length / last), width);
    for (uint32_t i = 0; i <= last; i++) {
        const bool repeats =
            i > 0 && dvec_distance(welded->at[welded->count - 1], vertices[i]) <= near;
        if (!repeats && !DRAFT_PUSH(draft, *welded, vertices[i])) {
            return false;
        }
    }
    while (closed && welded->count > 1 &&
           dvec_distance(welded->at[welded->count - 1], vertices[0]) <= near) {
        welded->count--;
    }
    return true;
}

static bool join_in_turn(Draft *draft, bool closed) {
    Lattice *lattice = draft->lattice;
    const uint32_t count = lattice->points.count - !closed;
    if (!DRAFT_RESIZE(draft, lattice->links, count) ||
        !DRAFT_RESIZE(draft, lattice->facets, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t next = i + 1 < lattice->points.count ? i + 1 : 0;
        lattice->links.at[i] = (LatticeLink){{i, next}, false};
        uint32_t *corner = lattice->facets.at[i].corner;
        corner[FACET_CORNERS - 1] = NONE;
        corner[0] = i;
        corner[1] = next;
    }
    return true;
}

bool draft_line(Draft *draft, const PointArray *vertices, bool closed) {
    const uint32_t edges = vertices->count - !closed;
    double particles = !closed;
    for (uint32_t i = 0; i < edges; i++) {
        particles +=
            parts_within(dvec_distance(vertices->at[i], vertices->at[(i + 1) % vertices->count]),
                         draft->spacing);
    }
    bool made = draft_admits(draft, particles);
    for (uint32_t i = 0; made && i < edges; i++) {
        const DVec from = vertices->at[i];
        const DVec to = vertices->at[(i + 1) % vertices->count];
        const double parts = parts_within(dvec_distance(from, to), draft->spacing);
        for (uint32_t k = 0; made && k < parts; k++) {
            made = draft_add_point(draft, dvec_lerp(from, to, k / parts));
        }
    }
    return made && (closed || draft_add_point(draft, vertices->at[edges])) &&
           join_in_turn(draft, closed);
}
