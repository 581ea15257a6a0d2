// Ray and shape casts, in closed form and double precision. A ray is a piece with one vertex.
//
// Two convex pieces that slide without turning first meet where a vertex of one reaches the other,
// grown by both radii. So every cast is a few rays against rounded polygons.
#include "engine/2d/world/world.h"

enum {
    FEW_PIECES = 24,     // a stretch of the path that is near more is halved
    MOST_HALVINGS = 256, // which stops helping where that many pieces overlap
};

// A face reaches this many metres past its ends, so that rounding opens no crack.
static const double face_overhang = 1e-9;

// Relative to where the cast starts.
typedef struct Touch {
    double fraction; // infinite for a miss
    DVec point, normal;
} Touch;

typedef struct Cast {
    const Scene *scene;
    DVec origin, translation;
    ShapePiece piece; // turned, and relative to `origin`
    PhysimFilter filter;
    bool is_ray; // it has only a mask, which no shape's own mask overrules
    bool one_sided;
    Touch first;
    uint32_t first_piece;
} Cast;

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
            if (along >= -face_overhang &&
                along <= dvec_length(face_edge(target, i)) + face_overhang) {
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

// For pieces that start apart.
static Touch slide(const ShapePiece *own, DVec shift, const ShapePiece *target) {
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

static DVec farthest_vertex(const ShapePiece *piece, DVec direction) {
    DVec farthest = piece->vertices[0];
    for (uint32_t i = 1; i < piece->count; i++) {
        if (dvec_dot(direction, dvec_sub(piece->vertices[i], farthest)) > 0) {
            farthest = piece->vertices[i];
        }
    }
    return farthest;
}

// The direction out of the target along which the two are farthest apart, or overlap least.
typedef struct Parting {
    double gap;
    DVec normal;
} Parting;

static void try_direction(const ShapePiece *own, const ShapePiece *target, DVec normal,
                          Parting *best) {
    const DVec between =
        dvec_sub(farthest_vertex(own, dvec_neg(normal)), farthest_vertex(target, normal));
    const double gap = dvec_dot(normal, between) - (own->radius + target->radius);
    if (gap > best->gap && (normal.x != 0 || normal.y != 0)) {
        *best = (Parting){gap, normal};
    }
}

// It is a face's normal, or joins two vertices. The search ends at any that shows them apart.
static Parting find_parting(const ShapePiece *own, const ShapePiece *target) {
    Parting best = {.gap = -INFINITY};
    for (uint32_t i = 0; i < target->count && best.gap < 0; i++) {
        try_direction(own, target, face_normal(target, i), &best);
    }
    for (uint32_t i = 0; i < own->count && best.gap < 0; i++) {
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

static bool is_behind(const ShapePiece *piece, const ShapePiece *one_sided) {
    const DVec centroid = hull_core_centroid(piece->vertices, piece->count);
    return dvec_cross(face_edge(one_sided, 0), dvec_sub(centroid, one_sided->vertices[0])) > 0;
}

static ShapePiece target_piece(const Cast *cast, uint32_t piece) {
    const Scene *scene = cast->scene;
    const Hull *hull = piece_hull(scene, piece);
    const CosSin rotation = scene->bodies.at[scene->pieces.at[piece].body].rotation;
    const DVec center = dvec_sub(scene->placements.at[piece].center, cast->origin);
    ShapePiece target = {.count = hull->convex.count, .radius = hull->convex.radius};
    for (uint32_t i = 0; i < target.count; i++) {
        target.vertices[i] = dvec_add(center, dvec_rotate(rotation, hull->exact[i]));
    }
    return target;
}

static bool cast_against(void *context, uint32_t piece) {
    Cast *cast = context;
    const Scene *scene = cast->scene;
    const PhysimFilter filter = scene->pieces.at[piece].filter;
    const bool wanted = cast->is_ray ? (filter.category & cast->filter.mask) != 0
                                     : filters_agree(cast->filter, filter);
    if (!wanted || piece_has(scene, piece, PIECE_SENSOR)) {
        return true;
    }
    const ShapePiece *own = &cast->piece;
    const ShapePiece target = target_piece(cast, piece);
    if ((piece_has(scene, piece, PIECE_ONE_SIDED) && is_behind(own, &target)) ||
        (cast->one_sided && is_behind(&target, own))) {
        return true;
    }
    const Parting parting = find_parting(own, &target);
    const DVec deepest = dvec_add_scaled(farthest_vertex(own, dvec_neg(parting.normal)),
                                         -own->radius, parting.normal);
    const Touch touch = parting.gap < 0 ? (Touch){0, deepest, parting.normal}
                                        : slide(own, cast->translation, &target);
    if (touch.fraction < cast->first.fraction ||
        (touch.fraction == cast->first.fraction && piece < cast->first_piece)) {
        cast->first = touch;
        cast->first_piece = piece;
    }
    return true;
}

// Holds the cast's piece between two fractions of its way.
static Box stretch_box(const Cast *cast, double from, double to) {
    const DVec start = dvec_add_scaled(cast->origin, from, cast->translation);
    const DVec end = dvec_add_scaled(cast->origin, to, cast->translation);
    const Box around = box_of_radius((float)cast->piece.radius * 1.001F + 1e-5F);
    Box box = EMPTY_BOX;
    for (uint32_t i = 0; i < cast->piece.count; i++) {
        box = box_union(box, box_at(dvec_add(start, cast->piece.vertices[i]), around));
        box = box_union(box, box_at(dvec_add(end, cast->piece.vertices[i]), around));
    }
    return box;
}

static bool count_piece(void *context, uint32_t piece) {
    (void)piece;
    uint32_t *count = context;
    return ++*count <= FEW_PIECES;
}

// The box of a long slanting path holds much that it never nears, so the path is taken in
// stretches, nearest first. Each piece is tried against all of it, so they affect no result.
static void cast_piece(Cast *cast) {
    const double shortest = box_half_perimeter(stretch_box(cast, 0, 0));
    uint32_t halvings = 0;
    double interval = 1;
    for (double from = 0;;) {
        const double to = dmin(from + interval, cast->first.fraction);
        const Box box = stretch_box(cast, from, to);
        uint32_t count = 0;
        scene_query(cast->scene, box, count_piece, &count);
        if (count > FEW_PIECES && halvings < MOST_HALVINGS &&
            (to - from) * dvec_length(cast->translation) > shortest) {
            halvings++;
            interval /= 2;
            continue;
        }
        scene_query(cast->scene, box, cast_against, cast);
        if (to >= cast->first.fraction) {
            return;
        }
        from = to;
        interval *= 2;
    }
}

static PhysimStatus begin_cast(PhysimWorld *world, DVec origin, DVec translation, Cast *cast) {
    Scene *scene = &world->scene;
    if (!dvec_is_usable(origin) || !dvec_is_usable(translation)) {
        return refuse(world, PHYSIM_INVALID, "a number of the cast is not finite, or is too large");
    }
    if (scene->work.failure == PHYSIM_NO_MEMORY) {
        return world_outcome(world);
    }
    for (int kind = 0; kind < TREE_KINDS;
         kind++) { // without memory for it, a search is just slower
        (void)tree_tidy(&scene->work.allocator, &scene->trees[kind], &scene->scratch.tree);
    }
    *cast = (Cast){.scene = scene,
                   .origin = origin,
                   .translation = translation,
                   .first = {.fraction = 1},
                   .first_piece = NONE};
    return PHYSIM_OK;
}

static PhysimHit hit_of(const Cast *cast) {
    if (cast->first_piece == NONE) {
        return (PhysimHit){0};
    }
    const Piece *piece = &cast->scene->pieces.at[cast->first_piece];
    return (PhysimHit){true,
                       body_id(cast->scene, piece->body),
                       shape_id(cast->scene, piece->shape),
                       cast->first.fraction,
                       dvec_add(cast->origin, cast->first.point),
                       cast->first.normal};
}

PhysimStatus physim_world_cast_ray(PhysimWorld *world, PhysimVec2 origin, PhysimVec2 translation,
                                   uint32_t mask, PhysimHit *hit) {
    STANDARD_FLOAT_MODE;
    *hit = (PhysimHit){0};
    Cast cast;
    const PhysimStatus status = begin_cast(world, origin, translation, &cast);
    if (status != PHYSIM_OK) {
        return status;
    }
    cast.piece.count = 1;
    cast.filter.mask = mask;
    cast.is_ray = true;
    cast_piece(&cast);
    *hit = hit_of(&cast);
    return PHYSIM_OK;
}

PhysimStatus physim_world_cast_shape(PhysimWorld *world, const PhysimShapeDef *shape,
                                     PhysimVec2 position, double angle, PhysimVec2 translation,
                                     PhysimHit *hit) {
    STANDARD_FLOAT_MODE;
    *hit = (PhysimHit){0};
    PhysimShapeDef own = physim_shape_def(PHYSIM_SHAPE_CIRCLE);
    const char *problem =
        read_sized(&own, sizeof own, shape) ? shape_problem(&own) : UNREADABLE_DEF;
    if (problem || !is_usable(angle)) {
        return refuse(world, PHYSIM_INVALID,
                      problem ? problem : "the angle is not finite, or is too large");
    }
    Cast cast;
    const PhysimStatus status = begin_cast(world, position, translation, &cast);
    if (status != PHYSIM_OK) {
        return status;
    }
    if (!shape_split(&world->scene.work.allocator, &own, &world->shape_pieces)) {
        return refuse(world, PHYSIM_NO_MEMORY, "out of memory");
    }
    cast.filter = own.filter;
    cast.one_sided = own.type == PHYSIM_SHAPE_CHAIN && own.one_sided;
    const CosSin rotation = trig_cos_sin(angle);
    for (uint32_t i = 0; i < world->shape_pieces.count; i++) {
        cast.piece = world->shape_pieces.at[i];
        for (uint32_t k = 0; k < cast.piece.count; k++) {
            cast.piece.vertices[k] = dvec_rotate(rotation, cast.piece.vertices[k]);
        }
        cast_piece(&cast);
    }
    *hit = hit_of(&cast);
    return PHYSIM_OK;
}
