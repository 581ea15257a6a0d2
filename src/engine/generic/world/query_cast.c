// Ray and shape casts, in double precision. A ray is a piece with one vertex.
#include "collision/one_way.h"
#include "world/facet_probe.h"
#include "world/soft.h"

#include <stdlib.h>

enum {
    FEW_PIECES = 24,     // a stretch of the path that is near more is halved
    MOST_HALVINGS = 256, // which stops helping where that many pieces overlap
};

// Where a piece of the probe meets one of the world. For a surface, `shape` is its soft body and
// `piece` its facet, and both are marked with OTHER_FACET.
typedef struct Find {
    Touch touch;
    uint32_t shape, piece, own_piece;
} Find;

typedef struct Cast {
    const Probe *probe;
    DVec translation;
    uint32_t own_piece;
    Figure own;
    bool only_first; // otherwise all are kept in the world's `finds`
    Find first;
    bool out_of_memory;
} Cast;

static int by_distance(const void *first, const void *second) {
    const Find *a = first;
    const Find *b = second;
    ORDER_BY(a->touch.fraction, b->touch.fraction)
    ORDER_BY(a->piece, b->piece)
    ORDER_BY(a->own_piece, b->own_piece)
    return 0;
}

static int by_shape_then_distance(const void *a, const void *b) {
    ORDER_BY(((const Find *)a)->shape, ((const Find *)b)->shape)
    return by_distance(a, b);
}

// A one-way shape is there only for what meets its solid side from outside, or already rests on it.
static bool passes_one_way(const Scene *scene, uint32_t piece, const Touch *touch, double gap) {
    if (!piece_has(scene, piece, PIECE_ONE_WAY) || piece_has(scene, piece, PIECE_SENSOR)) {
        return false;
    }
    const Vec up = solid_side(scene, piece, scene->placements.at[piece].rotation);
    return vec_dot(vec_from(touch->normal), up) <= least_facing ||
           -gap > scene->settings.method.contact_margin;
}

static Touch meet_figure(const Cast *cast, const Figure *target, double *gap) {
    const Figure *own = &cast->own;
    const Parting parting = find_parting(own, target, 0);
    const DVec deepest = dvec_add_scaled(farthest_vertex(own, dvec_neg(parting.normal)),
                                         -own->radius, parting.normal);
    *gap = parting.gap;
    return parting.gap < 0 ? (Touch){0, deepest, parting.normal}
                           : slide(own, cast->translation, target);
}

static Touch touch_of(const Cast *cast, uint32_t piece) {
    const Touch miss = {.fraction = INFINITY};
    const Scene *scene = &cast->probe->world->scene;
    const Figure *own = &cast->own;
    const Figure target = piece_seen_from(scene, piece, cast->probe->origin);
    if ((piece_has(scene, piece, PIECE_ONE_SIDED) && is_behind(own, &target)) ||
        (cast->probe->one_sided && is_behind(&target, own))) {
        return miss;
    }
    double gap = 0;
    const Touch touch = meet_figure(cast, &target, &gap);
    return touch.fraction > 1 || passes_one_way(scene, piece, &touch, gap) ? miss : touch;
}

static void keep_find(Cast *cast, Find find) {
    PhysimWorld *world = cast->probe->world;
    if (cast->only_first) {
        cast->first = by_distance(&find, &cast->first) < 0 ? find : cast->first;
    } else if (find.touch.fraction <= 1) {
        cast->out_of_memory |= !ARRAY_PUSH(&world->scene.work.allocator, world->finds, find);
    }
}

static bool cast_against(void *context, uint32_t piece) {
    Cast *cast = context;
    if (probe_sees(cast->probe, piece)) {
        const uint32_t shape = cast->probe->world->scene.pieces.at[piece].shape;
        keep_find(cast, (Find){touch_of(cast, piece), shape, piece, cast->own_piece});
    }
    return true;
}

static bool cast_against_facet(void *context, uint32_t facet) {
    Cast *cast = context;
    const Scene *scene = &cast->probe->world->scene;
    if (!probe_sees_facet(cast->probe, facet)) {
        return true;
    }
    FigureRoom room;
    const Figure target = facet_seen_from(scene, facet, cast->probe->origin, &room);
    if (!(cast->probe->one_sided && is_behind(&target, &cast->own))) {
        double gap = 0;
        keep_find(cast, (Find){meet_figure(cast, &target, &gap),
                               OTHER_FACET | soft_with_facet(scene, facet), OTHER_FACET | facet,
                               cast->own_piece});
    }
    return true;
}

// Holds the cast's piece between two fractions of its way.
static Box stretch_box(const Cast *cast, double from, double to) {
    const Figure *piece = &cast->own;
    const DVec origin = cast->probe->origin;
    return box_union(probe_box(piece, dvec_add_scaled(origin, from, cast->translation)),
                     probe_box(piece, dvec_add_scaled(origin, to, cast->translation)));
}

static bool count_piece(void *context, uint32_t piece) {
    (void)piece;
    uint32_t *count = context;
    return ++*count <= FEW_PIECES;
}

// The box of a long slanting path holds much that it never nears, so the path is taken in
// stretches, nearest first. Each piece is tried against all of it, so they affect no result.
static void cast_piece(Cast *cast) {
    const Scene *scene = &cast->probe->world->scene;
    const double shortest = box_half_perimeter(stretch_box(cast, 0, 0));
    uint32_t halvings = 0;
    double interval = 1;
    for (double from = 0;;) {
        const double to = dmin(from + interval, cast->first.touch.fraction);
        const Box box = stretch_box(cast, from, to);
        uint32_t count = 0;
        scene_query(scene, box, count_piece, &count);
        query_facets(scene, box, count_piece, &count);
        if (count > FEW_PIECES && halvings < MOST_HALVINGS &&
            (to - from) * dvec_length(cast->translation) > shortest) {
            halvings++;
            interval /= 2;
            continue;
        }
        scene_query(scene, box, cast_against, cast);
        query_facets(scene, box, cast_against_facet, cast);
        if (to >= cast->first.touch.fraction) {
            return;
        }
        from = to;
        interval *= 2;
    }
}

// Leaves each shape's nearest, in order of distance. Returns how many that is.
static uint32_t order_finds(Find *finds, uint32_t count) {
    if (count == 0) {
        return 0;
    }
    qsort(finds, count, sizeof *finds, by_shape_then_distance);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++) {
        if (finds[i].shape != finds[kept - 1].shape) {
            finds[kept++] = finds[i];
        }
    }
    qsort(finds, kept, sizeof *finds, by_distance);
    return kept;
}

static PhysimHit hit_of(const Probe *probe, const Find *find) {
    const Scene *scene = &probe->world->scene;
    const DVec point = dvec_add(probe->origin, find->touch.point);
    const bool soft = (find->piece & OTHER_FACET) != 0;
    const uint32_t body = soft ? nearest_corner(scene, find->piece & ~OTHER_FACET, point)
                               : scene->pieces.at[find->piece].body;
    return (PhysimHit){true,
                       body_id(scene, body),
                       soft ? (PhysimShapeId){0} : shape_id(scene, find->shape),
                       find->touch.fraction,
                       point,
                       find->touch.normal};
}

static PhysimStatus list_hits(const Probe *probe, DVec translation, PhysimHit *hits,
                              size_t capacity, size_t *count) {
    PhysimWorld *world = probe->world;
    if (!dvec_is_usable(translation)) {
        return refuse(world, PHYSIM_INVALID, UNUSABLE_QUERY);
    }
    Cast cast = {.probe = probe,
                 .translation = translation,
                 .only_first = hits && capacity <= 1,
                 .first = {.touch.fraction = 1, .piece = NONE}};
    world->finds.count = 0;
    for (; cast.own_piece < probe->piece_count; cast.own_piece++) {
        FigureRoom room;
        cast.own = probe_figure(probe, cast.own_piece, &room);
        cast_piece(&cast);
    }
    if (cast.out_of_memory) {
        return refuse(world, PHYSIM_NO_MEMORY, "out of memory");
    }
    const uint32_t total = cast.only_first ? cast.first.piece != NONE
                                           : order_finds(world->finds.at, world->finds.count);
    *count = count_written(hits, capacity, total);
    for (size_t i = 0; hits && i < *count; i++) {
        hits[i] = hit_of(probe, cast.only_first ? &cast.first : &world->finds.at[i]);
    }
    return PHYSIM_OK;
}

PhysimStatus physim_world_cast_ray_all(PhysimWorld *world, DVec origin, DVec translation,
                                       const PhysimQuery *query, PhysimHit *hits, size_t capacity,
                                       size_t *count) {
    STANDARD_FLOAT_MODE;
    *count = 0;
    Probe probe;
    const PhysimStatus status = probe_with_piece(world, &point_piece, origin, query, &probe);
    return status == PHYSIM_OK ? list_hits(&probe, translation, hits, capacity, count) : status;
}

PhysimStatus physim_world_cast_shape_all(PhysimWorld *world, const PhysimShapeDef *shape,
                                         DVec position, Attitude attitude, DVec translation,
                                         const PhysimQuery *query, PhysimHit *hits, size_t capacity,
                                         size_t *count) {
    STANDARD_FLOAT_MODE;
    *count = 0;
    Probe probe;
    const PhysimStatus status = probe_with_shape(world, shape, position, attitude, query, &probe);
    return status == PHYSIM_OK ? list_hits(&probe, translation, hits, capacity, count) : status;
}

PhysimStatus physim_world_cast_ray(PhysimWorld *world, DVec origin, DVec translation, uint32_t mask,
                                   PhysimHit *hit) {
    PhysimQuery query = physim_query();
    query.mask = mask;
    size_t count = 0;
    *hit = (PhysimHit){0};
    return physim_world_cast_ray_all(world, origin, translation, &query, hit, 1, &count);
}

PhysimStatus physim_world_cast_shape(PhysimWorld *world, const PhysimShapeDef *shape, DVec position,
                                     Attitude attitude, DVec translation, PhysimHit *hit) {
    size_t count = 0;
    *hit = (PhysimHit){0};
    return physim_world_cast_shape_all(world, shape, position, attitude, translation, NULL, hit, 1,
                                       &count);
}
