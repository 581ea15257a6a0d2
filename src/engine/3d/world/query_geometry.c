#include "world/facet_probe.h"

void beam_axes(const Figure *target, DVec along, DVec across[2]) {
    const Convex *convex = &target->hull->convex;
    DVec edge = {0};
    for (uint32_t i = 0; i < convex->edge_count && vec3_is_zero(edge); i++) {
        const uint16_t *ends = convex_edges(convex)[i].vertices;
        const DVec direction = vec3_unit(
            vec3_sub(hull_vertex(target->hull, ends[1]), hull_vertex(target->hull, ends[0])));
        const DVec seen = vec3_cross(along, quat_rotate(target->rotation, direction));
        edge = vec3_length(seen) > 0.5 ? vec3_unit(seen) : edge;
    }
    across[0] = vec3_is_zero(edge) ? vec3_across(along) : edge;
    across[1] = vec3_cross(along, across[0]);
}

typedef struct Bounds {
    const Scene *scene;
    Box box;
} Bounds;

static bool add_to_bounds(void *context, uint32_t piece) {
    Bounds *bounds = context;
    bounds->box = box_union(bounds->box, bounds->scene->placements.at[piece].fat);
    return true;
}

static bool add_facet_to_bounds(void *context, uint32_t facet) {
    Bounds *bounds = context;
    bounds->box = box_union(bounds->box, facet_bounds(bounds->scene, facet));
    return true;
}

static DVec clamped(DVec a, DVec low, DVec high) {
    return (DVec){dclamp(a.x, low.x, high.x), dclamp(a.y, low.y, high.y),
                  dclamp(a.z, low.z, high.z)};
}

// A vast box is cut down to what is near it, which keeps the precision of its sides.
PhysimStatus make_box_probe(Probe *probe, DVec lower, DVec upper, ShapePiece *room) {
    (void)room;
    PhysimWorld *world = probe->world;
    const Box dot = box_of_radius(1e-5F);
    Bounds near = {&world->scene, EMPTY_BOX};
    const Box whole = box_union(box_at(lower, dot), box_at(upper, dot));
    scene_query(near.scene, whole, add_to_bounds, &near);
    query_facets(&world->scene, whole, add_facet_to_bounds, &near);
    if (!vec_at_most(near.box.lower, near.box.upper)) {
        probe->piece_count = 0;
        return PHYSIM_OK;
    }
    const DVec low = clamped(dvec_from(near.box.lower), lower, upper);
    const DVec high = clamped(dvec_from(near.box.upper), lower, upper);
    Physim3ShapeDef box = physim3_shape_def(PHYSIM3_SHAPE_BOX);
    box.extent =
        vec3_add(vec3_sub(high, low), (DVec){QUERY_TOLERANCE, QUERY_TOLERANCE, QUERY_TOLERANCE});
    if (!shape_split(&world->scene.work.allocator, &box, &world->shape_pieces)) {
        return refuse(world, PHYSIM_NO_MEMORY, "out of memory");
    }
    probe->origin = vec3_lerp(low, high, 0.5);
    probe->pieces = world->shape_pieces.at;
    return PHYSIM_OK;
}

Figure probe_figure(const Probe *probe, uint32_t piece, FigureRoom *room) {
    const ShapePiece *own = &probe->pieces[piece];
    const Hull *hull = own->polyhedron ? own->polyhedron : hull_point();
    DVec centroid = own->vertices[0];
    if (!own->polyhedron && own->count > 1) {
        shape_piece_hull(own, 0, &room->hull, &centroid);
        hull = &room->hull;
    }
    return (Figure){hull, quat_rotate(probe->rotation, centroid), probe->rotation, own->radius};
}

Figure piece_seen_from(const Scene *scene, uint32_t piece, DVec origin) {
    const Hull *hull = piece_hull(scene, piece);
    return (Figure){hull, vec3_sub(scene->placements.at[piece].center, origin),
                    scene->bodies.at[scene->pieces.at[piece].body].rotation, hull->convex.radius};
}

Box probe_box(const Figure *piece, DVec place) {
    const Convex *convex = &piece->hull->convex;
    const float spare =
        (float)piece->radius * 1.001F - convex->radius + 1e-5F * (1 + convex->core_extent);
    return box_at(vec3_add(place, piece->center),
                  box_grown(convex_box(convex, rot_from(piece->rotation)), spare));
}
