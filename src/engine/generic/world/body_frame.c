// A body's frame: where its points are in the world, and how they move.
#include "world/world.h"

DVec physim_vector_to_world(const PhysimBodyState *state, DVec vector) {
    STANDARD_FLOAT_MODE;
    return dvec_rotate(attitude_rotation(state_attitude(state)), vector);
}

DVec physim_vector_to_local(const PhysimBodyState *state, DVec vector) {
    STANDARD_FLOAT_MODE;
    return dvec_unrotate(attitude_rotation(state_attitude(state)), vector);
}

DVec physim_point_to_world(const PhysimBodyState *state, DVec point) {
    STANDARD_FLOAT_MODE;
    return dvec_add(state->position, physim_vector_to_world(state, point));
}

DVec physim_point_to_local(const PhysimBodyState *state, DVec point) {
    STANDARD_FLOAT_MODE;
    return physim_vector_to_local(state, dvec_sub(point, state->position));
}

PhysimStatus physim_body_point_velocity(const PhysimWorld *world, PhysimBodyId body, DVec point,
                                        DVec *velocity) {
    STANDARD_FLOAT_MODE;
    const uint32_t index = body_index(&world->scene, body);
    if (index == NONE || !dvec_is_usable(point)) {
        return index == NONE ? PHYSIM_UNKNOWN_ID : PHYSIM_INVALID;
    }
    const Body *record = &world->scene.bodies.at[index];
    const Twist motion = twist_from(record->velocity);
    *velocity = dvec_add(twist_linear(motion),
                         dspin_cross(twist_angular(motion), dvec_sub(point, record->center)));
    return PHYSIM_OK;
}
