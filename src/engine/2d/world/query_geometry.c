// Two convex pieces that slide without turning first meet where a vertex of one reaches the other,
// grown by both radii. So every cast is a few rays against rounded polygons.
#include "world/query_probe.h"

static DVec face_edge(const ShapePiece *piece, uint32_t face) {
    return dvec_sub(piece->vertices[(face + 1) % piece->count], piece->vertices[face]);
}

static DVec face_normal(const ShapePiece *piece, uint32_t face) {
    return dvec_unit(dvec_right(face_edge(piece, face)));
}

// Keeps the earlier of `touch` and the ray's entry into the core of `target`, grown by `radius`.
static void cast_vertex(DVec from, DVec shift, const ShapePiece *target, double radius,
                        Touch *touch) {
    const double length = dvec_length(shift);
    const DVec heading = dvec_unit(shift);
    for (uint32_t i = 0; i < target->count; i++) {
        const DVec offset = dvec_sub(from, target->vertices[i]);
        const DVec normal = face_normal(target, i);
        const double closing = -dvec_dot(normal, shift);
        const double gap = dvec_dot(normal, offset) - radius;
        if (closing > 0 && gap >= 0 && gap < touch->fraction * closing) {
            const double fraction = gap / closing;
            const double along = dvec_cross(normal, dvec_add_scaled(offset, fraction, shift));
            if (along >= -QUERY_TOLERANCE &&
                along <= dvec_length(face_edge(target, i)) + QUERY_TOLERANCE) {
                *touch = (Touch){fraction, dvec_add_scaled(from, fraction, shift), normal};
            }
        }
        const double ahead = -dvec_dot(heading, offset);
        const double aside = dvec_cross(heading, offset);
        if (ahead > 0 && fabs(aside) < radius) {
            const double back = sqrt((radius - aside) * (radius + aside));
            const double fraction = dmax(ahead - back, 0) / length;
            const DVec outward =
                dvec_add_scaled(dvec_scale(aside, dvec_left(heading)), -back, heading);
            if (fraction < touch->fraction) {
                *touch =
                    (Touch){fraction, dvec_add_scaled(from, fraction, shift), dvec_unit(outward)};
            }
        }
    }
}

Touch slide(const ShapePiece *own, DVec shift, const ShapePiece *target) {
    const double radius = own->radius + target->radius;
    Touch touch = {.fraction = INFINITY};
    for (uint32_t i = 0; i < own->count; i++) {
        cast_vertex(own->vertices[i], shift, target, radius, &touch);
    }
    touch.point = dvec_add_scaled(touch.point, -own->radius, touch.normal);
    for (uint32_t i = 0; i < target->count && own->count > 1; i++) {
        Touch reverse = {.fraction = touch.fraction};
        cast_vertex(target->vertices[i], dvec_neg(shift), own, radius, &reverse);
        if (reverse.fraction < touch.fraction) {
            const DVec normal = dvec_neg(reverse.normal);
            touch = (Touch){reverse.fraction,
                            dvec_add_scaled(target->vertices[i], target->radius, normal), normal};
        }
    }
    return touch;
}

DVec farthest_vertex(const ShapePiece *piece, DVec direction) {
    DVec farthest = piece->vertices[0];
    for (uint32_t i = 1; i < piece->count; i++) {
        if (dvec_dot(direction, dvec_sub(piece->vertices[i], farthest)) > 0) {
            farthest = piece->vertices[i];
        }
    }
    return farthest;
}

static void try_direction(const ShapePiece *own, const ShapePiece *target, DVec normal,
                          Parting *best) {
    const DVec between =
        dvec_sub(farthest_vertex(own, dvec_neg(normal)), farthest_vertex(target, normal));
    const double gap = dvec_dot(normal, between) - (own->radius + target->radius);
    if (gap > best->gap && (normal.x != 0 || normal.y != 0)) {
        *best = (Parting){gap, normal};
    }
}

// The direction is a face's normal, or joins two vertices.
Parting find_parting(const ShapePiece *own, const ShapePiece *target, double enough) {
    Parting best = {.gap = -INFINITY};
    for (uint32_t i = 0; i < target->count && best.gap <= enough; i++) {
        try_direction(own, target, face_normal(target, i), &best);
    }
    for (uint32_t i = 0; i < own->count && best.gap <= enough; i++) {
        try_direction(own, target, dvec_neg(face_normal(own, i)), &best);
        for (uint32_t k = 0; k < target->count; k++) {
            const DVec between = dvec_sub(own->vertices[i], target->vertices[k]);
            try_direction(own, target, dvec_unit(between), &best);
        }
    }
    if (best.gap == -INFINITY) { // two circles about one centre
        try_direction(own, target, (DVec){0, 1}, &best);
    }
    return best;
}

bool is_behind(const ShapePiece *piece, const ShapePiece *one_sided) {
    const DVec centroid = hull_core_centroid(piece->vertices, piece->count);
    return dvec_cross(face_edge(one_sided, 0), dvec_sub(centroid, one_sided->vertices[0])) > 0;
}

ShapePiece piece_seen_from(const Scene *scene, uint32_t piece, DVec origin) {
    const Hull *hull = piece_hull(scene, piece);
    const CosSin rotation = scene->bodies.at[scene->pieces.at[piece].body].rotation;
    const DVec center = dvec_sub(scene->placements.at[piece].center, origin);
    ShapePiece target = {.count = hull->convex.count, .radius = hull->convex.radius};
    for (uint32_t i = 0; i < target.count; i++) {
        target.vertices[i] = dvec_add(center, dvec_rotate(rotation, hull->exact[i]));
    }
    return target;
}

// From its point nearest the world's origin, a vast box keeps the precision of its near sides.
PhysimStatus make_box_probe(Probe *probe, DVec lower, DVec upper, ShapePiece *room) {
    probe->origin = (DVec){dclamp(0, lower.x, upper.x), dclamp(0, lower.y, upper.y)};
    const DVec low = dvec_sub(lower, probe->origin);
    const DVec high = dvec_sub(upper, probe->origin);
    *room = (ShapePiece){{low, {high.x, low.y}, high, {low.x, high.y}}, 4, 0};
    probe->pieces = room;
    return PHYSIM_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): in space the room is written.
Figure probe_figure(const Probe *probe, uint32_t piece, FigureRoom *room) {
    (void)room;
    Figure figure = probe->pieces[piece];
    for (uint32_t i = 0; i < figure.count; i++) {
        figure.vertices[i] = dvec_rotate(probe->rotation, figure.vertices[i]);
    }
    return figure;
}

Box probe_box(const ShapePiece *piece, DVec place) {
    const Box around = box_of_radius((float)piece->radius * 1.001F + 1e-5F);
    Box box = EMPTY_BOX;
    for (uint32_t i = 0; i < piece->count; i++) {
        box = box_union(box, box_at(dvec_add(place, piece->vertices[i]), around));
    }
    return box;
}
