// Changing shapes, and what may collide, between steps.
#include "collision/landings.h"
#include "scene/sleep.h"
#include "world/body_change.h"
#include "world/soft.h"

uint32_t note_mechanics(Scene *scene, uint32_t shape) {
    const Shape *record = &scene->shapes.at[shape];
    const bool one_way = !dvec_is_zero(record->one_way);
    const bool surface = !dspin_is_zero(record->surface_speed) || record->rolling_resistance > 0;
    scene->settings.has_one_way |= one_way;
    scene->settings.has_surfaces |= surface;
    return (one_way ? PIECE_ONE_WAY : 0U) | (surface ? PIECE_SURFACE : 0U);
}

void mark_mechanics(Scene *scene, uint32_t shape) {
    const uint32_t mechanics = note_mechanics(scene, shape);
    FOR_EACH_SHAPE_PIECE (scene, shape, piece) {
        uint32_t *traits = &scene->placements.at[piece].traits;
        *traits = (*traits & ~(uint32_t)(PIECE_ONE_WAY | PIECE_SURFACE)) | mechanics;
    }
}

static PhysimStatus admit(PhysimWorld *world, PhysimShapeId shape, bool usable) {
    if (shape_index(&world->scene, shape) == NONE) {
        return refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_SHAPE);
    }
    return usable ? world_outcome(world)
                  : refuse(world, PHYSIM_INVALID, "a number is not finite, or is out of range");
}

static void stir_shape(Scene *scene, uint32_t shape) {
    stir_body(scene, scene->shapes.at[shape].body);
    wake_nearby(scene, scene->shapes.at[shape].body);
}

PhysimStatus physim_shape_set_filter(PhysimWorld *world, PhysimShapeId shape, PhysimFilter filter) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    const PhysimStatus status = admit(world, shape, true);
    if (status != PHYSIM_OK) {
        return status;
    }
    FOR_EACH_SHAPE_PIECE (scene, shape.index, piece) {
        scene->pieces.at[piece].filter = filter;
    }
    SCENE_PUSH(scene, scene->purged, scene->shapes.at[shape.index].body);
    end_soft_touches(scene, scene->shapes.at[shape.index].body);
    stir_shape(scene, shape.index);
    return world_outcome(world);
}

// `field` is an offset in a Shape.
static PhysimStatus set_material(PhysimWorld *world, PhysimShapeId shape, size_t field,
                                 const void *value, size_t size, bool usable) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    const PhysimStatus status = admit(world, shape, usable);
    if (status != PHYSIM_OK) {
        return status;
    }
    Shape *record = &scene->shapes.at[shape.index];
    __builtin_memcpy((char *)record + field, value, size);
    FOR_EACH_SHAPE_PIECE (scene, shape.index, piece) {
        scene->placements.at[piece].friction = (float)record->friction;
        scene->placements.at[piece].restitution = (float)record->restitution;
    }
    mark_mechanics(scene, shape.index);
    scene->settings.surfaces_stale = true;
    stir_shape(scene, shape.index);
    return world_outcome(world);
}

PhysimStatus physim_shape_set_friction(PhysimWorld *world, PhysimShapeId shape, double friction) {
    return set_material(world, shape, offsetof(Shape, friction), &friction, sizeof friction,
                        is_usable_size(friction));
}

PhysimStatus physim_shape_set_restitution(PhysimWorld *world, PhysimShapeId shape,
                                          double restitution) {
    return set_material(world, shape, offsetof(Shape, restitution), &restitution,
                        sizeof restitution, is_usable_size(restitution));
}

PhysimStatus physim_shape_set_surface_speed(PhysimWorld *world, PhysimShapeId shape,
                                            DSpin surface_speed) {
    return set_material(world, shape, offsetof(Shape, surface_speed), &surface_speed,
                        sizeof surface_speed, dspin_is_usable(surface_speed));
}

PhysimStatus physim_shape_set_rolling_resistance(PhysimWorld *world, PhysimShapeId shape,
                                                 double rolling_resistance) {
    return set_material(world, shape, offsetof(Shape, rolling_resistance), &rolling_resistance,
                        sizeof rolling_resistance, is_usable_size(rolling_resistance));
}

PhysimStatus physim_shape_set_one_way(PhysimWorld *world, PhysimShapeId shape, DVec one_way) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    const PhysimStatus status = admit(world, shape, dvec_is_usable(one_way));
    if (status != PHYSIM_OK) {
        return status;
    }
    scene->shapes.at[shape.index].one_way = one_way;
    mark_mechanics(scene, shape.index);
    forget_shape_landings(scene, shape.index);
    note_disturbed(scene, scene->shapes.at[shape.index].body);
    stir_shape(scene, shape.index);
    return world_outcome(world);
}

PhysimStatus physim_world_set_pair_filter(PhysimWorld *world, PhysimPairFilter *filter,
                                          void *context) {
    Scene *scene = &world->scene;
    scene->pair_filter = filter;
    scene->pair_filter_context = context;
    for (uint32_t body = GROUND + 1; scene->settings.stepped && body < scene->bodies.count;
         body++) {
        SCENE_PUSH(scene, scene->purged, body);
    }
    return world_outcome(world);
}
