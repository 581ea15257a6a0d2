// No turn must change no bit, or a file and its expanded form could differ.
#include "tool/scenario/placement.h"

#include "engine/2d/math/dvec.h"

Turn turn_about(uint32_t dimensions, PhysimVec3 axis, double angle) {
    if (dimensions == 2) {
        return (Turn){angle, QUAT_IDENTITY};
    }
    const CosSin half = trig_cos_sin(angle / 2);
    return (Turn){0, quat_plain(quat_unit(quat_of(vec3_scale(half.s, axis), half.c)))};
}

Turn turn_combine(Turn outer, Turn inner) {
    return (Turn){outer.angle + inner.angle,
                  quat_same(outer.rotation, QUAT_IDENTITY)
                      ? inner.rotation
                      : quat_plain(quat_unit(quat_mul(outer.rotation, inner.rotation)))};
}

Turn turn_inverse(Turn turn) {
    return (Turn){-turn.angle, quat_inverse(turn.rotation)};
}

bool turn_is_none(Turn turn) {
    return turn.angle == 0 && vec3_is_zero(quat_vector(turn.rotation));
}

PhysimVec3 turn_vector(Turn turn, PhysimVec3 vector) {
    if (turn.angle != 0) {
        const DVec turned = dvec_rotate(trig_cos_sin(turn.angle), vec3_in_plane(vector));
        return (PhysimVec3){turned.x, turned.y, vector.z};
    }
    return turn_is_none(turn) ? vector : quat_rotate(turn.rotation, vector);
}

Placement scenario_pose(const Scenario *scenario, uint32_t body) {
    const BodyState state = scenario_first_state(scenario, body);
    return scenario->dimensions == 3
               ? (Placement){state.space.position, .turn = {0, state.space.rotation}}
               : (Placement){vec2_in_space(state.plane.position),
                             .turn = {state.plane.angle, QUAT_IDENTITY}};
}

PhysimVec3 placement_to_world(const Placement *frame, PhysimVec3 local) {
    return vec3_add(frame->position, turn_vector(frame->turn, local));
}

PhysimVec3 placement_to_local(const Placement *frame, PhysimVec3 world) {
    const PhysimVec3 arm = vec3_sub(world, frame->position);
    return vec3_plain(
        frame->turn.angle != 0
            ? vec2_in_space(dvec_unrotate(trig_cos_sin(frame->turn.angle), vec3_in_plane(arm)))
            : turn_vector(turn_inverse(frame->turn), arm));
}
