#include "world/query_probe.h"

const ShapePiece point_piece = {.count = 1};

PhysimStatus probe_with_piece(PhysimWorld *world, const ShapePiece *piece, DVec origin,
                              const PhysimQuery *query, Probe *probe) {
    Scene *scene = &world->scene;
    *probe = (Probe){world, origin, piece, 1, physim_query(), .except = NONE};
    if (query && !read_sized(&probe->query, sizeof probe->query, query)) {
        return refuse(world, PHYSIM_INVALID,
                      "the query's `size` is not one that this library knows");
    }
    if (!dvec_is_usable(origin)) {
        return refuse(world, PHYSIM_INVALID, UNUSABLE_QUERY);
    }
    if (scene->work.failure == PHYSIM_NO_MEMORY) {
        return world_outcome(world);
    }
    probe->except = body_index(scene, probe->query.except);
    tidy_trees(scene);
    return PHYSIM_OK;
}

PhysimStatus probe_with_shape(PhysimWorld *world, const PhysimShapeDef *shape, DVec origin,
                              double angle, const PhysimQuery *query, Probe *probe) {
    PhysimShapeDef own = physim_shape_def(PHYSIM_SHAPE_CIRCLE);
    const char *problem =
        read_sized(&own, sizeof own, shape) ? shape_problem(&own) : UNREADABLE_DEF;
    if (problem || !is_usable(angle)) {
        return refuse(world, PHYSIM_INVALID, problem ? problem : UNUSABLE_QUERY);
    }
    const PhysimStatus status = probe_with_piece(world, NULL, origin, query, probe);
    if (status != PHYSIM_OK) {
        return status;
    }
    ShapePieces *pieces = &world->shape_pieces;
    if (!shape_split(&world->scene.work.allocator, &own, pieces)) {
        return refuse(world, PHYSIM_NO_MEMORY, "out of memory");
    }
    const CosSin rotation = trig_cos_sin(angle);
    for (uint32_t i = 0; i < pieces->count; i++) {
        for (uint32_t k = 0; k < pieces->at[i].count; k++) {
            pieces->at[i].vertices[k] = dvec_rotate(rotation, pieces->at[i].vertices[k]);
        }
    }
    probe->pieces = pieces->at;
    probe->piece_count = pieces->count;
    probe->is_shape = true;
    probe->filter = own.filter;
    probe->one_sided = own.type == PHYSIM_SHAPE_CHAIN && own.one_sided;
    return PHYSIM_OK;
}

// A full mask leaves it to a shape's filter, whose group may see what has no category.
bool probe_sees(const Probe *probe, uint32_t piece) {
    const Scene *scene = &probe->world->scene;
    const Piece *seen = &scene->pieces.at[piece];
    const PhysimQuery *query = &probe->query;
    const bool in_mask = (seen->filter.category & query->mask) != 0 ||
                         (probe->is_shape && query->mask == UINT32_MAX);
    return in_mask && seen->body != probe->except &&
           (piece_has(scene, piece, PIECE_SENSOR) ? query->sensors : query->solids) &&
           (!probe->is_shape || filters_agree(probe->filter, seen->filter));
}

Box probe_box(const ShapePiece *piece, DVec place) {
    const Box around = box_of_radius((float)piece->radius * 1.001F + 1e-5F);
    Box box = EMPTY_BOX;
    for (uint32_t i = 0; i < piece->count; i++) {
        box = box_union(box, box_at(dvec_add(place, piece->vertices[i]), around));
    }
    return box;
}
