// Ray and shape casts, in closed form and double precision. A ray is a piece with one vertex.
#include "engine/2d/world/query_geometry.h"
#include "engine/2d/world/world.h"

enum {
    FEW_PIECES = 24,     // a stretch of the path that is near more is halved
    MOST_HALVINGS = 256, // which stops helping where that many pieces overlap
};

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
    const ShapePiece target = piece_seen_from(scene, piece, cast->origin);
    if ((piece_has(scene, piece, PIECE_ONE_SIDED) && is_behind(own, &target)) ||
        (cast->one_sided && is_behind(&target, own))) {
        return true;
    }
    const Parting parting = find_parting(own, &target, 0);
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
    tidy_trees(scene);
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
