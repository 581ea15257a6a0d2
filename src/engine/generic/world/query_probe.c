#include "world/query_probe.h"

#include "world/shape_forms.h"

const ShapePiece point_piece = {.count = 1};

PhysimStatus probe_with_piece(PhysimWorld *world, const ShapePiece *piece, DVec origin,
                              const PhysimQuery *query, Probe *probe) {
    Scene *scene = &world->scene;
    *probe = (Probe){world, origin, DROT_IDENTITY, piece, 1, physim_query(), .except = NONE};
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
                              Attitude attitude, const PhysimQuery *query, Probe *probe) {
    PhysimShapeDef own = physim_shape_def(ANY_SHAPE_TYPE);
    const char *problem =
        read_sized(&own, sizeof own, shape) ? shape_problem(&own) : UNREADABLE_DEF;
    if (problem || !attitude_is_usable(attitude)) {
        return refuse(world, PHYSIM_INVALID, problem ? problem : BAD_ATTITUDE);
    }
    const PhysimStatus status = probe_with_piece(world, NULL, origin, query, probe);
    if (status != PHYSIM_OK) {
        return status;
    }
    ShapePieces *pieces = &world->shape_pieces;
    if (!shape_split(&world->scene.work.allocator, &own, pieces)) {
        return refuse(world, PHYSIM_NO_MEMORY, "out of memory");
    }
    probe->rotation = attitude_rotation(attitude);
    probe->pieces = pieces->at;
    probe->piece_count = pieces->count;
    probe->is_shape = true;
    probe->filter = own.filter;
    probe->one_sided = is_one_sided(&own);
    return PHYSIM_OK;
}

// A full mask leaves it to a shape's filter, whose group may see what has no category.
bool probe_admits(const Probe *probe, PhysimFilter filter) {
    const uint32_t mask = probe->query.mask;
    return ((filter.category & mask) != 0 || (probe->is_shape && mask == UINT32_MAX)) &&
           (!probe->is_shape || filters_agree(probe->filter, filter));
}

bool probe_sees(const Probe *probe, uint32_t piece) {
    const Scene *scene = &probe->world->scene;
    const Piece *seen = &scene->pieces.at[piece];
    return seen->body != probe->except && probe_admits(probe, seen->filter) &&
           (piece_has(scene, piece, PIECE_SENSOR) ? probe->query.sensors : probe->query.solids);
}

void tidy_trees(Scene *scene) {
    for (int kind = 0; kind < TREE_KINDS; kind++) {
        (void)tree_tidy(&scene->work.allocator, &scene->trees[kind], &scene->scratch.tree);
    }
}
