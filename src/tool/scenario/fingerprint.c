// Golden files store the fingerprint, so what is hashed here, and in which order, never changes.
// A key that the format gains must add nothing while it has its default.
#include "tool/scenario/placement.h"
#include "tool/scenario/wide.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// Every value goes in as a little-endian binary64, with −0 as +0.
static void add_numbers(XXH3_state_t *hash, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const double value = values[i] + 0.0;
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        unsigned char bytes[sizeof bits];
        for (size_t k = 0; k < sizeof bytes; k++) {
            bytes[k] = (unsigned char)(bits >> 8 * k);
        }
        XXH3_64bits_update(hash, bytes, sizeof bytes);
    }
}

#define ADD(hash, ...)                                                                             \
    add_numbers(hash, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))
#define XY(vector) (vector).x, (vector).y

// Marks a key that the format has gained, where the next entry would start with a whole number.
#define ADD_IF(wanted, hash, mark, ...) ((wanted) ? ADD(hash, (mark) + 0.5, __VA_ARGS__) : (void)0)

// For what only 3D has.
#define ADD_IN_3D(scenario, hash, ...)                                                             \
    ((scenario)->dimensions == 3 ? ADD(hash, __VA_ARGS__) : (void)0)
#define XYZW(rotation) XYZ(rotation), (rotation).w

static void add_body(XXH3_state_t *hash, const Scenario *s, const ScenarioBody *body) {
    const WideBody wide = body_widen(s, body);
    const Physim3BodyDef *d = &wide.def;
    const PhysimMat3 *inertia = &d->mass.inertia;
    ADD(hash, d->type, XY(d->state.position), wide.angle, XY(d->state.velocity),
        d->state.angular_velocity.z, d->linear_damping, d->angular_damping, d->gravity_scale);
    ADD(hash, d->fixed_rotation != 0, d->bullet, d->welding, d->awake, d->can_sleep, d->enabled);
    ADD(hash, d->has_mass, d->has_inertia, d->has_center, d->mass.mass, inertia->z.z,
        XY(d->mass.center));
    ADD_IN_3D(s, hash, d->state.position.z, XYZW(d->state.rotation), d->state.velocity.z,
              XY(d->state.angular_velocity), d->fixed_rotation, XYZ(inertia->x), inertia->y.y,
              inertia->y.z, d->mass.center.z);
}

static void add_indices(XXH3_state_t *hash, const uint32_t *indices, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ADD(hash, indices[i]);
    }
}

// One of the lists is NULL.
static void add_points(XXH3_state_t *hash, const PhysimVec2 *plane, const PhysimVec3 *space,
                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (plane) {
            ADD(hash, XY(plane[i]));
        } else {
            ADD(hash, XYZ(space[i]));
        }
    }
}

// A mesh file counts by its geometry, and not by its name.
static void add_shape(XXH3_state_t *hash, const Scenario *s, const ScenarioShape *shape) {
    const WideShape wide = shape_widen(s, shape);
    const Physim3ShapeDef *d = &wide.def;
    ADD(hash, shape->body, wide.type, XY(d->center), XY(d->extent), XY(d->a), XY(d->b), wide.angle,
        d->radius, d->spacing_x, wide.loop, d->one_sided);
    ADD(hash, d->sensor, d->density, d->friction, d->restitution, d->filter.category,
        d->filter.mask, d->filter.group, d->vertex_count, d->columns, d->triangle_count);
    ADD_IN_3D(s, hash, d->center.z, d->extent.z, d->a.z, d->b.z, XYZW(d->rotation), d->spacing_z,
              d->rows, d->quad_count, d->sides, d->one_way.z, d->surface_speed.y,
              d->surface_speed.z);
    add_points(hash, wide.points, d->vertices, d->vertex_count);
    add_numbers(hash, d->heights, (size_t)d->rows * d->columns);
    add_indices(hash, d->triangles, 3 * (size_t)d->triangle_count);
    add_indices(hash, d->quads, 4 * (size_t)d->quad_count);
    ADD_IF(d->one_way.x != 0 || d->one_way.y != 0, hash, 0, XY(d->one_way));
    ADD_IF(d->surface_speed.x != 0, hash, 1, d->surface_speed.x);
    ADD_IF(d->rolling_resistance != 0, hash, 2, d->rolling_resistance);
}

// Its particles are the engine's work, and so count as little as the states do.
static void add_soft_body(XXH3_state_t *hash, const Scenario *s, const ScenarioSoft *soft) {
    const WideSoft wide = soft_widen(s, soft);
    const Physim3SoftDef *d = &wide.def;
    ADD_IF(true, hash, 11, d->type, XY(d->position), wide.angle, XY(d->velocity), d->mass,
           d->spacing, d->radius, d->hz, d->damping, d->pressure_hz);
    ADD(hash, d->friction, d->restitution, d->filter.category, d->filter.mask, d->filter.group,
        d->self_collide, d->vertex_count, d->pinned_count);
    ADD_IN_3D(s, hash, d->position.z, XYZW(d->rotation), d->velocity.z, d->extent_x, d->extent_z,
              d->triangle_count);
    add_points(hash, wide.points, d->vertices, d->vertex_count);
    add_points(hash, wide.pins, d->pinned, d->pinned_count);
    add_indices(hash, d->triangles, 3 * (size_t)d->triangle_count);
}

static void add_joint(XXH3_state_t *hash, const Scenario *s, const ScenarioJoint *joint) {
    const WideJoint wide = joint_widen(s, joint);
    const Physim3JointDef *d = &wide.def;
    ADD(hash, d->type, joint->a, joint->b, joint->joint_a, joint->joint_b, XY(d->anchor_a),
        XY(d->anchor_b), XY(d->axis), d->reference_angle, d->length, d->collide);
    ADD(hash, d->has_limits, d->lower, d->upper, d->has_spring, d->spring_hz, d->spring_damping,
        d->spring_target, d->has_motor, d->motor_speed, d->motor_max);
    ADD(hash, XY(d->linear_offset), wide.angular_offset, d->max_force, d->max_torque, d->correction,
        XY(d->ground_a), XY(d->ground_b), d->ratio);
    ADD_IN_3D(s, hash, d->anchor_a.z, d->anchor_b.z, d->axis.z, XYZ(d->axle), d->has_cone, d->cone,
              d->linear_offset.z, XYZW(d->angular_offset), d->ground_a.z, d->ground_b.z);
    ADD_IF(d->break_force != 0 || d->break_torque != 0, hash, 3, d->break_force, d->break_torque);
    ADD_IF(d->slack, hash, 4, true);
}

static void add_touch_side(XXH3_state_t *hash, const TouchSide *side) {
    ADD_IF(true, hash, 5, side->is_anything, side->of_whole ? 2 : side->of_shapes, side->count);
    add_indices(hash, side->members, side->count);
}

static void add_event(XXH3_state_t *hash, const Scenario *s, const ScenarioEvent *e) {
    ADD(hash, e->step, e->target, e->index, e->has_position, XY(e->position), e->has_angle,
        e->angle, e->has_velocity, XY(e->velocity), e->has_angular_velocity, e->angular_velocity.z);
    ADD(hash, e->has_impulse, XY(e->impulse), e->has_point, XY(e->point), e->has_angular_impulse,
        e->angular_impulse.z, e->has_force, XY(e->force), e->has_torque, e->torque.z);
    ADD(hash, e->has_enabled, e->enabled, e->has_bullet, e->bullet, e->has_welding, e->welding);
    ADD(hash, e->has_motor_speed, e->motor_speed, e->has_limits, e->lower, e->upper, e->has_gravity,
        XY(e->gravity));
    for (size_t i = 0; e->when && i < COUNT_OF(e->when->sides); i++) {
        add_touch_side(hash, &e->when->sides[i]);
    }
    ADD_IF(e->every > 0, hash, 6, e->every);
    ADD_IF(e->kept_velocity != 0, hash, 7, e->kept_velocity & 1, e->kept_velocity >> 1 & 1);
    const Move *move = &e->move_to;
    ADD_IF(e->has_move_to, hash, 8, move->has_position, XY(move->position), move->has_angle,
           move->angle, move->steps);
    ADD_IF(e->has_explosion, hash, 9, XY(e->explosion.center), e->explosion.radius,
           e->explosion.impulse);
    ADD_IN_3D(s, hash, e->position.z, XYZW(e->rotation), e->velocity.z, XY(e->angular_velocity),
              e->kept_velocity, e->kept_spin, e->impulse.z, e->point.z, XY(e->angular_impulse),
              e->force.z, XY(e->torque), e->gravity.z, move->position.z, XYZW(move->rotation),
              e->explosion.center.z);
}

static void add_entries(XXH3_state_t *hash, const Scenario *s, ScenarioList list, uint32_t first,
                        uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        if (list == LIST_BODIES) {
            add_body(hash, s, &s->bodies.at[i]);
        } else if (list == LIST_SHAPES) {
            add_shape(hash, s, &s->shapes.at[i]);
        } else if (list == LIST_JOINTS) {
            add_joint(hash, s, &s->joints.at[i]);
        } else if (list == LIST_EVENTS) {
            add_event(hash, s, &s->events.at[i]);
        } else {
            add_soft_body(hash, s, &s->soft_bodies.at[i]);
        }
    }
}

uint32_t scenario_list_length(const Scenario *s, ScenarioList list) {
    const uint32_t lengths[LIST_COUNT] = {scenario_rigid_count(s), s->shapes.count, s->joints.count,
                                          s->events.count, s->soft_bodies.count};
    return lengths[list];
}

uint64_t scenario_list_fingerprint(const Scenario *s, ScenarioList list, uint32_t first,
                                   uint32_t end) {
    XXH3_state_t hash;
    XXH3_INITSTATE(&hash);
    XXH3_64bits_reset(&hash);
    add_entries(&hash, s, list, first, end);
    return XXH3_64bits_digest(&hash);
}

uint64_t scenario_fingerprint(const Scenario *s) {
    XXH3_state_t hash;
    XXH3_INITSTATE(&hash);
    XXH3_64bits_reset(&hash);
    ADD(&hash, s->hz, s->steps, XY(s->gravity), s->sleep, s->restitution_threshold);
    ADD(&hash, s->tolerances.depth, s->tolerances.ghost_speed, s->tolerances.ghost_distance,
        s->tolerances.limit_linear, s->tolerances.limit_angular);
    ADD_IF(s->dimensions == 3, &hash, 10, s->gravity.z);
    if (optional_tolerances_are_set(&s->tolerances)) {
        ADD(&hash, OPTIONAL_TOLERANCES(s->tolerances));
    }
    ADD(&hash, scenario_rigid_count(s), s->shapes.count, s->joints.count, s->events.count);
    for (ScenarioList list = 0; list < LIST_COUNT; list++) {
        add_entries(&hash, s, list, 0, scenario_list_length(s, list));
    }
    return XXH3_64bits_digest(&hash);
}
