// A body's frame: where its points are in the world, and how they move.
#include "world/world.h"

PhysimVec2 physim_vector_to_world(const PhysimBodyState *state, PhysimVec2 vector) {
    STANDARD_FLOAT_MODE;
    return dvec_rotate(trig_cos_sin(state->angle), vector);
}

PhysimVec2 physim_vector_to_local(const PhysimBodyState *state, PhysimVec2 vector) {
    STANDARD_FLOAT_MODE;
    return dvec_unrotate(trig_cos_sin(state->angle), vector);
}

PhysimVec2 physim_point_to_world(const PhysimBodyState *state, PhysimVec2 point) {
    STANDARD_FLOAT_MODE;
    return dvec_add(state->position, physim_vector_to_world(state, point));
}

PhysimVec2 physim_point_to_local(const PhysimBodyState *state, PhysimVec2 point) {
    STANDARD_FLOAT_MODE;
    return physim_vector_to_local(state, dvec_sub(point, state->position));
}

PhysimStatus physim_body_point_velocity(const PhysimWorld *world, PhysimBodyId body,
                                        PhysimVec2 point, PhysimVec2 *velocity) {
    STANDARD_FLOAT_MODE;
    const uint32_t index = body_index(&world->scene, body);
    if (index == NONE || !dvec_is_usable(point)) {
        return index == NONE ? PHYSIM_UNKNOWN_ID : PHYSIM_INVALID;
    }
    const Body *record = &world->scene.bodies.at[index];
    *velocity =
        dvec_add_scaled(dvec_from(packed_linear(record->velocity)), record->velocity[ANGULAR],
                        dvec_left(dvec_sub(point, record->center)));
    return PHYSIM_OK;
}
