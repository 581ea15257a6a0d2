// The shapes that overlap a point, a box or a shape.
#include "world/facet_probe.h"
#include "world/soft.h"

typedef struct Overlap {
    const Probe *probe;
    Figure figure;
    bool out_of_memory;
} Overlap;

// `owner` is a shape, or a soft body marked with OTHER_FACET.
static void note_if_touching(Overlap *overlap, const Figure *target, uint32_t owner) {
    Scene *scene = &overlap->probe->world->scene;
    overlap->out_of_memory |=
        find_parting(&overlap->figure, target, QUERY_TOLERANCE).gap <= QUERY_TOLERANCE &&
        !ARRAY_PUSH(&scene->work.allocator, scene->scratch.keys, owner);
}

static bool note_overlap(void *context, uint32_t piece) {
    Overlap *overlap = context;
    const Scene *scene = &overlap->probe->world->scene;
    if (probe_sees(overlap->probe, piece)) {
        const Figure target = piece_seen_from(scene, piece, overlap->probe->origin);
        note_if_touching(overlap, &target, scene->pieces.at[piece].shape);
    }
    return !overlap->out_of_memory;
}

static bool note_facet_overlap(void *context, uint32_t facet) {
    Overlap *overlap = context;
    const Scene *scene = &overlap->probe->world->scene;
    const KeyArray *found = &scene->scratch.keys;
    const uint32_t owner = OTHER_FACET | soft_with_facet(scene, facet);
    const bool known = found->count > 0 && found->at[found->count - 1] == owner;
    if (!known && probe_sees_facet(overlap->probe, facet)) {
        FigureRoom room;
        const Figure target = facet_seen_from(scene, facet, overlap->probe->origin, &room);
        note_if_touching(overlap, &target, owner);
    }
    return !overlap->out_of_memory;
}

static PhysimStatus list_overlaps(const Probe *probe, PhysimShapeId *shapes, size_t capacity,
                                  size_t *count) {
    Scene *scene = &probe->world->scene;
    KeyArray *found = &scene->scratch.keys;
    found->count = 0;
    Overlap overlap = {.probe = probe};
    for (uint32_t i = 0; i < probe->piece_count; i++) {
        FigureRoom room;
        overlap.figure = probe_figure(probe, i, &room);
        const Box box = probe_box(&overlap.figure, probe->origin);
        scene_query(scene, box, note_overlap, &overlap);
        query_facets(scene, box, note_facet_overlap, &overlap);
    }
    if (overlap.out_of_memory ||
        !sort_unique_keys(&scene->work.allocator, found, &scene->scratch.spare_keys)) {
        return refuse(probe->world, PHYSIM_NO_MEMORY, "out of memory");
    }
    *count = count_written(shapes, capacity, found->count);
    for (size_t i = 0; shapes && i < *count; i++) {
        const uint32_t owner = key_low(found->at[i]);
        shapes[i] = owner & OTHER_FACET ? (PhysimShapeId){0} : shape_id(scene, owner);
    }
    return PHYSIM_OK;
}

PhysimStatus physim_world_overlap_point(PhysimWorld *world, DVec point, const PhysimQuery *query,
                                        PhysimShapeId *shapes, size_t capacity, size_t *count) {
    STANDARD_FLOAT_MODE;
    *count = 0;
    Probe probe;
    const PhysimStatus status = probe_with_piece(world, &point_piece, point, query, &probe);
    return status == PHYSIM_OK ? list_overlaps(&probe, shapes, capacity, count) : status;
}

PhysimStatus physim_world_overlap_box(PhysimWorld *world, DVec lower, DVec upper,
                                      const PhysimQuery *query, PhysimShapeId *shapes,
                                      size_t capacity, size_t *count) {
    STANDARD_FLOAT_MODE;
    *count = 0;
    if (!dvec_is_usable(lower) || !dvec_is_usable(upper)) {
        return refuse(world, PHYSIM_INVALID, UNUSABLE_QUERY);
    }
    if (!dvec_at_most(lower, upper)) {
        return refuse(world, PHYSIM_INVALID, "the box's lower corner is beyond its upper");
    }
    Probe probe;
    ShapePiece room;
    PhysimStatus status = probe_with_piece(world, &point_piece, lower, query, &probe);
    status = status == PHYSIM_OK ? make_box_probe(&probe, lower, upper, &room) : status;
    return status == PHYSIM_OK ? list_overlaps(&probe, shapes, capacity, count) : status;
}

PhysimStatus physim_world_overlap_shape(PhysimWorld *world, const PhysimShapeDef *shape,
                                        DVec position, Attitude attitude, const PhysimQuery *query,
                                        PhysimShapeId *shapes, size_t capacity, size_t *count) {
    STANDARD_FLOAT_MODE;
    *count = 0;
    Probe probe;
    const PhysimStatus status = probe_with_shape(world, shape, position, attitude, query, &probe);
    return status == PHYSIM_OK ? list_overlaps(&probe, shapes, capacity, count) : status;
}
