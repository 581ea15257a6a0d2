// Axes through the nearest points of two cores.
#include "geometry/axis_search.h"
#include "geometry/simplex.h"

enum {
    MOST_REFINEMENTS = 64,
};

Shares segments_nearest(const Vec first[2], const Vec second[2]) {
    const DVec u = dvec_from(vec_sub(first[1], first[0]));
    const DVec v = dvec_from(vec_sub(second[1], second[0]));
    const DVec between = dvec_from(vec_sub(second[0], first[0]));
    const double uu = dvec_dot(u, u);
    const double uv = dvec_dot(u, v);
    const double vv = dvec_dot(v, v);
    const double ub = dvec_dot(u, between);
    const double vb = dvec_dot(v, between);
    const double skew = uu * vv - uv * uv;
    const double guess = skew > 1e-13 * uu * vv ? dclamp((ub * uv - vb * uu) / skew, 0, 1) : 0.5;
    const double s = dclamp((ub + guess * uv) / dmax(uu, 1e-100), 0, 1);
    return (Shares){(float)s, (float)dclamp((s * uv - vb) / dmax(vv, 1e-100), 0, 1)};
}

static Axis points_axis(const Facing *facing) {
    const float distance = vec_length(facing->center);
    return (Axis){.separation = distance - facing_radii(facing),
                  .normal =
                      distance > 1e-12F ? vec_scale(-1 / distance, facing->center) : (Vec){0, 1, 0},
                  .owner = facing->larger};
}

// The way between nearest points is at right angles to each segment that has one inside it. Making
// it so keeps it true however near they are.
static Vec square_to(Vec between, const Vec spans[2], const bool inside[2]) {
    DVec way = dvec_from(between);
    const DVec u = dvec_from(spans[inside[0] ? 0 : 1]);
    const DVec across = dvec_cross(dvec_from(spans[0]), dvec_from(spans[1]));
    const double lengths = vec_dot(spans[0], spans[0]) * (double)vec_dot(spans[1], spans[1]);
    if (inside[0] && inside[1] && dvec_dot(across, across) > 1e-10 * lengths) {
        way = dvec_dot(across, way) < 0 ? dvec_neg(across) : across;
    } else if (inside[0] || inside[1]) {
        way = dvec_cross(dvec_cross(u, way), u);
    }
    const double square = dvec_dot(way, way);
    return vec_from(square > 0 ? dvec_scale(1 / sqrt(square), way)
                               : vec3_across(dvec_from(spans[0])));
}

Axis lines_axis(const Facing *facing, Side owner, const Vec own[2], const Vec other[2]) {
    const Shares shares = segments_nearest(own, other);
    const Vec spans[2] = {vec_sub(own[1], own[0]), vec_sub(other[1], other[0])};
    const bool inside[2] = {shares.first > 0 && shares.first<1, shares.second> 0 &&
                            shares.second < 1 && !vec_is_zero(spans[1])};
    const Vec point = vec_add_scaled(other[0], shares.second, spans[1]);
    const Vec between = vec_sub(point, vec_add_scaled(own[0], shares.first, spans[0]));
    const Vec normal = square_to(between, spans, inside);
    Axis axis = {.separation = vec_dot(normal, between) - facing_radii(facing),
                 .normal = normal,
                 .owner = owner,
                 .feature = shares.first == 1,
                 .opposite = shares.second == 1,
                 .point = point};
    axis.kind[owner] = inside[0] ? FEATURE_EDGE : FEATURE_VERTEX;
    axis.kind[side_opposite(owner)] = inside[1] ? FEATURE_EDGE : FEATURE_VERTEX;
    return axis;
}

Axis segments_axis(const Facing *facing) {
    if (facing->side[facing->larger]->count == 1) {
        return points_axis(facing);
    }
    Vec own[2];
    Vec other[2];
    segment_ends(facing, facing->larger, own);
    segment_ends(facing, side_opposite(facing->larger), other);
    return lines_axis(facing, facing->larger, own, other);
}

// Only a huge box needs its planes placed one by one.
static Plane box_plane(const Facing *facing, uint32_t axis, uint32_t *face) {
    const Convex *box = facing->side[facing->larger];
    const Vec normal = basis_rotate(&facing->basis, convex_normal(box, axis));
    const float ahead = vec_dot(normal, facing->center);
    *face = ahead > 0 ? axis + 3 : axis;
    return facing->huge ? facing_huge_plane(facing, *face)
                        : (Plane){ahead > 0 ? vec_neg(normal) : normal,
                                  convex_offset(box, axis) - fabsf(ahead)};
}

Axis point_box_axis(const Facing *facing) {
    Plane planes[3];
    uint32_t faces[3];
    uint32_t highest = 0;
    uint32_t outside = 0;
    uint32_t vertex = 0;
    Vec between = {0};
    for (uint32_t i = 0; i < 3; i++) {
        planes[i] = box_plane(facing, i, &faces[i]);
        highest = planes[i].offset < planes[highest].offset ? i : highest;
        outside |= (uint32_t)(planes[i].offset < 0) << i;
        vertex |= (uint32_t)(faces[i] == i) << i;
        between = vec_add_scaled(between, maxf(-planes[i].offset, 0), planes[i].normal);
    }
    const float distance = vec_length(between);
    if ((outside & (outside - 1)) == 0 || distance < 1e-12F) {
        return facing_vertex_over_face(facing, facing->larger, faces[highest], planes[highest], 0);
    }
    Axis axis = {.separation = distance - facing_radii(facing),
                 .normal = vec_scale(1 / distance, between),
                 .owner = facing->larger,
                 .feature = vertex};
    if (outside != 7) {
        axis.kind[facing->larger] = FEATURE_EDGE;
        axis.feature =
            convex_edge_between(facing->side[facing->larger], vertex, vertex ^ 7 ^ outside);
    }
    return axis;
}

// The larger hull's vertex that reaches farthest along a direction, and the smaller's against it.
static SimplexCorner corner_along(const Facing *facing, DVec direction) {
    const Convex *larger = facing->side[facing->larger];
    const Convex *smaller = facing->side[side_opposite(facing->larger)];
    const Vec rough = vec_from(direction);
    SimplexCorner corner = {.vertices = {0, convex_lowest_vertex(smaller, rough)}};
    corner.to = dvec_from(convex_vertex(smaller, corner.vertices[1]));
    if (facing->huge) {
        corner.vertices[0] =
            convex_farthest_exact(larger, dvec_unrotate(facing->exact_rotation, direction));
        corner.from = facing_exact_vertex(facing, corner.vertices[0]);
    } else {
        corner.vertices[0] = facing_lowest_vertex(facing, facing->larger, vec_neg(rough));
        corner.from = dvec_from(facing_vertex(facing, facing->larger, corner.vertices[0]));
    }
    return corner;
}

// The edge that one core's corners lie along, or else the vertex that weighs most.
static uint32_t name_feature(const Convex *convex, const Simplex *simplex, int which,
                             uint8_t *kind) {
    uint32_t heaviest = 0;
    for (uint32_t i = 1; i < simplex->count; i++) {
        heaviest = simplex->weights[i] > simplex->weights[heaviest] ? i : heaviest;
    }
    const uint32_t vertex = simplex->corners[heaviest].vertices[which];
    for (uint32_t i = 0; i < simplex->count; i++) {
        const uint32_t other = simplex->corners[i].vertices[which];
        const uint32_t edge =
            other == vertex ? UINT32_MAX : convex_edge_between(convex, vertex, other);
        if (edge != UINT32_MAX) {
            *kind = FEATURE_EDGE;
            return edge;
        }
    }
    *kind = FEATURE_VERTEX;
    return vertex;
}

void try_nearest_points(const Facing *facing, float tie, float margin, Axis *best) {
    const Side sides[2] = {facing->larger, side_opposite(facing->larger)};
    const double radii = facing_radii(facing);
    const double to_beat = dmax(best->separation + radii + tie, 1e-12);
    const double enough = dmax(margin + radii + tie, to_beat);
    Simplex simplex;
    simplex.count = 0;
    SimplexCorner corner = corner_along(
        facing, dvec_from(best->owner == sides[0] ? best->normal : vec_neg(best->normal)));
    // Once no corner helps, the distance is found. Until then only the gap along the way is sure.
    double gap = INFINITY;
    for (int i = 0; simplex_add(&simplex, &corner); i++) {
        const double square = dvec_dot(simplex.between, simplex.between);
        if (square <= to_beat * to_beat) {
            break;
        }
        corner = corner_along(facing, simplex.between);
        const double reach = dvec_dot(simplex.between, dvec_sub(corner.to, corner.from));
        if ((reach > 0 && reach * reach > enough * enough * square) || i == MOST_REFINEMENTS) {
            gap = reach / sqrt(square);
            break;
        }
    }
    const double distance = dvec_length(simplex.between);
    gap = dmin(gap, distance);
    if (!(gap > to_beat)) {
        const DVec point = simplex_point(&simplex);
        axis_move_point(
            best, vec_from(best->owner == sides[0] ? point : dvec_sub(point, simplex.between)));
        return;
    }
    *best = (Axis){.separation = (float)(gap - radii),
                   .normal = vec_from(dvec_scale(1 / distance, simplex.between)),
                   .owner = sides[0],
                   .point = vec_from(simplex_point(&simplex))};
    best->feature = name_feature(facing->side[sides[0]], &simplex, 0, &best->kind[sides[0]]);
    best->opposite = name_feature(facing->side[sides[1]], &simplex, 1, &best->kind[sides[1]]);
}
