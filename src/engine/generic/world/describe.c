// Reading bodies and shapes back as definitions.
#include "world/shape_forms.h"

PhysimStatus physim_body_describe(const PhysimWorld *world, PhysimBodyId body, PhysimBodyDef *def) {
    STANDARD_FLOAT_MODE;
    const Scene *scene = &world->scene;
    const uint32_t index = body_index(scene, body);
    if (index == NONE) {
        return PHYSIM_UNKNOWN_ID;
    }
    const Body *record = &scene->bodies.at[index];
    const BodyProfile *profile = &scene->profiles.at[index];
    PhysimBodyDef own = physim_body_def();
    own.type = record->type;
    own.state = body_state(scene, index);
    own.linear_damping = profile->linear_damping;
    own.angular_damping = profile->angular_damping;
    own.gravity_scale = record->gravity_scale;
    own.fixed_rotation = profile->fixed_rotation;
    own.bullet = record->bullet;
    own.welding = record->welding;
    own.awake = record->awake;
    own.can_sleep = record->can_sleep;
    own.enabled = record->enabled;
    own.has_mass = profile->has_mass;
    own.has_inertia = profile->has_inertia;
    own.has_center = profile->has_center;
    own.mass = profile->given;
    return write_sized(def, &own, sizeof own);
}

PhysimStatus physim_shape_describe(const PhysimWorld *world, PhysimShapeId shape,
                                   PhysimShapeDef *def) {
    STANDARD_FLOAT_MODE;
    const Scene *scene = &world->scene;
    if (shape_index(scene, shape) == NONE) {
        return PHYSIM_UNKNOWN_ID;
    }
    const Shape *record = &scene->shapes.at[shape.index];
    PhysimShapeDef own = physim_shape_def(record->type);
    own.radius = record->radius;

    own.density = record->density;
    own.friction = record->friction;
    own.restitution = record->restitution;
    own.one_way = record->one_way;
    own.surface_speed = record->surface_speed;
    own.rolling_resistance = record->rolling_resistance;
    describe_geometry(scene, record, &own);
    if (record->first_piece != NONE) {

        own.filter = scene->pieces.at[record->first_piece].filter;
        own.sensor = piece_has(scene, record->first_piece, PIECE_SENSOR);
        own.one_sided = piece_has(scene, record->first_piece, PIECE_ONE_SIDED);
    }
    return write_sized(def, &own, sizeof own);
}

DVec physim_world_gravity(const PhysimWorld *world) {
    return world->scene.settings.gravity;
}
