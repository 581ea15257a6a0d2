// Adding shapes to bodies, and taking them away.
#include "collision/landings.h"
#include "scene/place.h"
#include "scene/sleep.h"
#include "world/hull_store.h"
#include "world/shape_forms.h"
#include "world/soft.h"
#include "world/soft_events.h"

enum {
    KEPT_SHAPE_PIECES = 1 << 12, // room for more is given back once a shape is made
};

uint32_t shape_index(const Scene *scene, PhysimShapeId id) {
    const bool known = id.index < scene->shapes.count && scene->shapes.at[id.index].alive &&
                       scene->shapes.at[id.index].generation == id.generation;
    return known ? id.index : NONE;
}

static uint32_t traits_of(const PhysimShapeDef *def, uint32_t pieces, const Body *body) {
    return (def->sensor ? PIECE_SENSOR : 0U) | (is_one_sided(def) ? PIECE_ONE_SIDED : 0U) |
           (is_terrain(def->type) ? PIECE_TERRAIN : 0U) |
           mobility_traits(def->type, pieces, body->type == PHYSIM_BODY_STATIC);
}

static bool add_piece(PhysimWorld *world, uint32_t shape, const PhysimShapeDef *def,
                      const ShapePiece *outline) {
    Scene *scene = &world->scene;
    const uint32_t body = scene->shapes.at[shape].body;
    Body *record = &scene->bodies.at[body];
    const double skin = is_round(def->type) || def->sensor ? 0 : scene->settings.method.skin;
    DVec centroid;
    const uint32_t index = NEXT_SLOT(scene, scene->pieces, scene->free_pieces);
    const uint32_t shared = store_hull(world, outline, skin, &centroid);
    if (index == NONE || shared == NONE ||
        (def->sensor && !SCENE_PUSH(scene, scene->sensors, index))) {
        return false;
    }
    (void)TAKE_SLOT(scene->pieces, scene->free_pieces);
    scene->placements.count = scene->pieces.count;
    scene->pieces.at[index] =
        (Piece){.offset = dvec_sub(centroid, scene->profiles.at[body].mass.center),
                .body = body,
                .next = record->first_piece,
                .shape = shape,
                .filter = def->filter,
                .centroid = centroid};
    scene->placements.at[index] = (Placement){
        .friction = (float)def->friction,
        .restitution = (float)def->restitution,
        .hull = shared,
        .traits = traits_of(def, world->shape_pieces.count, record) | note_mechanics(scene, shape)};
    record->first_piece = index;
    enter_piece(scene, index);
    const float inner_radius = piece_hull(scene, index)->convex.inner_radius;
    if (inner_radius > 0) {
        scene->settings.least_deep = minf(scene->settings.least_deep, 0.5F * inner_radius);
    }
    if (record->enabled) {
        insert_piece(scene, index);
    }
    return !scene_failed(scene);
}

// Results depend on the order of a body's pieces, and a loaded snapshot has them by falling index.
static void order_pieces(Scene *scene, uint32_t body) {
    scene->scratch.keys.count = 0;
    FOR_EACH_PIECE (scene, body, piece) {
        SCENE_PUSH(scene, scene->scratch.keys, piece);
    }
    if (scene->work.failure == PHYSIM_NO_MEMORY || !scene_sort(scene, &scene->scratch.keys)) {
        return;
    }
    uint32_t *first = &scene->bodies.at[body].first_piece;
    *first = NONE;
    for (uint32_t i = 0; i < scene->scratch.keys.count; i++) {
        scene->pieces.at[scene->scratch.keys.at[i]].next = *first;
        *first = key_low(scene->scratch.keys.at[i]);
    }
}

// Before the first step, shapes are being set up and must leave sleepers asleep.
static void finish_reshaping(Scene *scene, uint32_t body) {
    update_mass(scene, body);
    if (body_is_dynamic(&scene->bodies.at[body])) {
        replace_body(scene, body);
    }
    note_disturbed(scene, body);
    if (scene->settings.stepped) {
        wake_body(scene, body);
        wake_nearby(scene, body);
    }
}

// Leaves the body's mass, and the order of its pieces, to the caller.
static PhysimStatus add_shape(PhysimWorld *world, uint32_t owner, const PhysimShapeDef *def,
                              PhysimShapeId *shape) {
    Scene *scene = &world->scene;
    PhysimShapeDef own = physim_shape_def(ANY_SHAPE_TYPE);
    const char *problem = read_sized(&own, sizeof own, def) ? shape_problem(&own) : UNREADABLE_DEF;
    if (problem || scene->bodies.at[owner].particle) {
        return refuse(world, PHYSIM_INVALID, problem ? problem : "a particle cannot have shapes");
    }
    ShapePieces *pieces = &world->shape_pieces;
    const uint32_t index = NEXT_SLOT(scene, scene->shapes, scene->free_shapes);
    PhysimMass mass = {0};
    scene_allocated(scene, shape_split(&scene->work.allocator, &own, pieces) &&
                               shape_mass(&scene->work.allocator, &own, pieces, &mass));
    if (scene->work.failure == PHYSIM_NO_MEMORY) {
        return world_outcome(world);
    }
    const size_t total = (size_t)scene->pieces.count - scene->free_pieces.count + pieces->count;
    if (total > PHYSIM_MAX_PIECES) {
        return refuse(world, PHYSIM_TOO_LARGE, "too many convex pieces and edges");
    }
    if (!RESERVE_AMPLY(scene, scene->pieces, total) ||
        !RESERVE_AMPLY(scene, scene->placements, total) || !reserve_hulls(world)) {
        return world_outcome(world);
    }
    uint32_t *link = &scene->profiles.at[owner].first_shape;
    while (*link != NONE && *link > index) {
        link = &scene->shapes.at[*link].next;
    }
    const bool unused = TAKE_SLOT(scene->shapes, scene->free_shapes);
    scene->shapes.at[index] =
        (Shape){.alive = true,

                .type = own.type,
                .generation = unused ? 1 : scene->shapes.at[index].generation + 1,
                .body = owner,
                .next = *link,
                .first_piece = NONE,
                .mass = mass,
                .radius = pieces->count > 0 ? pieces->at[0].radius : 0,
                .density = own.density,
                .friction = own.friction,
                .restitution = own.restitution,
                .one_way = own.one_way,
                .surface_speed = own.surface_speed,
                .rolling_resistance = own.rolling_resistance};
    keep_geometry(&scene->shapes.at[index], &own);
    *link = index;
    for (uint32_t i = 0; i < pieces->count; i++) {
        if (!add_piece(world, index, &own, &pieces->at[i])) {
            return world_outcome(world);
        }
    }
    if (shape) {
        *shape = shape_id(scene, index);
    }
    return world_outcome(world);
}

PhysimStatus physim_shapes_create(PhysimWorld *world, PhysimBodyId body,
                                  const PhysimShapeDef *const *defs, size_t count,
                                  PhysimShapeId *shapes, size_t *added) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    const uint32_t owner = body_index(scene, body);
    const bool reuses_slots = scene->free_pieces.count > 0;
    PhysimStatus status =
        owner == NONE ? refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_BODY) : PHYSIM_OK;
    size_t done = 0;
    while (status == PHYSIM_OK && done < count) {
        status = add_shape(world, owner, defs ? defs[done] : NULL, shapes ? &shapes[done] : NULL);
        done += status == PHYSIM_OK;
    }
    if (done > 0 && scene->work.failure != PHYSIM_NO_MEMORY) {
        if (reuses_slots) {
            order_pieces(scene, owner);
        }
        finish_reshaping(scene, owner);
    }
    if (world->shape_pieces.capacity > KEPT_SHAPE_PIECES) {
        ARRAY_FREE(&scene->work.allocator, world->shape_pieces);
    }
    if (added) {
        *added = done;
    }
    return status == PHYSIM_OK ? world_outcome(world) : status;
}

PhysimStatus physim_shape_create(PhysimWorld *world, PhysimBodyId body, const PhysimShapeDef *def,
                                 PhysimShapeId *shape) {
    return physim_shapes_create(world, body, &def, 1, shape, NULL);
}

static void release_piece(Scene *scene, uint32_t piece) {

    if (scene->bodies.at[scene->pieces.at[piece].body].enabled) {
        tree_remove(piece_tree(scene, piece), piece);
    }
    release_hull(scene, scene->placements.at[piece].hull);
    for (uint32_t i = 0; piece_has(scene, piece, PIECE_SENSOR) && i < scene->sensors.count; i++) {
        if (scene->sensors.at[i] == piece) {
            scene->sensors.at[i] = scene->sensors.at[--scene->sensors.count];
        }
    }
    scene->pieces.at[piece].shape = NONE;
    SCENE_PUSH(scene, scene->free_pieces, piece);
}

// The end is reported only on request, since the shape's id will name nothing.
static void forget_shape(Scene *scene, KeyArray *pairs, uint32_t shape, PhysimEventType end) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pairs->count; i++) {
        if (key_high(pairs->at[i]) != shape && key_low(pairs->at[i]) != shape) {
            pairs->at[kept++] = pairs->at[i];
        } else if (scene->settings.destroy_events) {
            SCENE_PUSH(scene, scene->farewells,
                       shape_event(scene, end, key_high(pairs->at[i]), key_low(pairs->at[i])));
        }
    }
    pairs->count = kept;
}

// Another shape may take the pieces' slots before the next step.
static void forget_blows(Scene *scene, uint32_t shape) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->blow_impulses.count; i++) {
        if (!key_has_shape(scene, scene->blow_impulses.at[i].pieces, shape)) {
            scene->blow_impulses.at[kept++] = scene->blow_impulses.at[i];
        }
    }
    scene->blow_impulses.count = kept;
}

void destroy_shape(Scene *scene, uint32_t shape) {
    const uint32_t body = scene->shapes.at[shape].body;
    forget_blows(scene, shape);
    forget_shape_landings(scene, shape);
    for (uint32_t *link = &scene->bodies.at[body].first_piece; *link != NONE;) {
        const uint32_t piece = *link;
        if (scene->pieces.at[piece].shape == shape) {
            *link = scene->pieces.at[piece].next;
            release_piece(scene, piece);
        } else {
            link = &scene->pieces.at[piece].next;
        }
    }
    uint32_t *link = &scene->profiles.at[body].first_shape;
    while (*link != shape) {
        link = &scene->shapes.at[*link].next;
    }
    *link = scene->shapes.at[shape].next;
    scene->shapes.at[shape].alive = false;
    forget_shape(scene, &scene->overlaps, shape, PHYSIM_EVENT_SENSOR_END);
    forget_shape(scene, &scene->touches, shape, PHYSIM_EVENT_CONTACT_END);
    forget_soft_pairs(scene, shape);
    SCENE_PUSH(scene, scene->free_shapes, shape);
    SCENE_PUSH(scene, scene->purged, body);
}

PhysimStatus physim_shape_destroy(PhysimWorld *world, PhysimShapeId shape) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    if (shape_index(scene, shape) == NONE) {
        return refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_SHAPE);
    }
    if (scene->work.failure != PHYSIM_NO_MEMORY) {
        const uint32_t body = scene->shapes.at[shape.index].body;
        wake_nearby(scene, body);
        end_soft_touches(scene, body);
        destroy_shape(scene, shape.index);
        finish_reshaping(scene, body);
    }
    return world_outcome(world);
}
