#include "tool/report/sketch.h"

enum {
    ARC_PIECES = 24,
};

static void line(Sketch *sketch, PhysimVec3 from, PhysimVec3 to) {
    sketch_add(sketch, from);
    sketch_add(sketch, to);
}

// Across a unit axis.
static void cross(Sketch *sketch, PhysimVec3 middle, PhysimVec3 axis, double reach) {
    const PhysimVec3 arms[] = {vec3_across(axis), vec3_cross(axis, vec3_across(axis))};
    for (int i = 0; i < 2; i++) {
        line(sketch, vec3_add_scaled(middle, -reach, arms[i]),
             vec3_add_scaled(middle, reach, arms[i]));
    }
}

// The path of an arm that turns about a unit axis, with a spoke at every so many pieces.
static void fan(Sketch *sketch, PhysimVec3 hub, PhysimVec3 arm, PhysimVec3 axis, double sweep,
                int spoke_every) {
    PhysimVec3 last = vec3_add(hub, arm);
    for (int i = 0; i <= ARC_PIECES; i++) {
        const PhysimQuat turn = quat_from_turn(vec3_scale(sweep * i / ARC_PIECES, axis));
        const PhysimVec3 tip = vec3_add(hub, quat_rotate(turn, arm));
        line(sketch, last, tip);
        if (i % spoke_every == 0) {
            line(sketch, hub, tip);
        }
        last = tip;
    }
}

void sketch_one_way(Sketch *sketch, const Physim3ShapeDef *shape) {
    sketch->points.count = 0;
    if (vec3_is_zero(shape->one_way)) {
        return;
    }
    const Extent extent = shape_extent(shape);
    const PhysimVec3 way = vec3_unit(shape->one_way);
    const double length = 0.16 * extent_size(extent);
    const PhysimVec3 tip = vec3_add_scaled(extent_middle(extent), length, way);
    const PhysimVec3 barb =
        vec3_add_scaled(vec3_scale(-0.3 * length, way), 0.1 * length, vec3_across(way));
    line(sketch, extent_middle(extent), tip);
    fan(sketch, tip, barb, way, 2 * TRIG_PI, ARC_PIECES / 4);
}

static PhysimVec3 turned(PhysimVec3 arm, PhysimVec3 axis, double angle) {
    return quat_rotate(quat_from_turn(vec3_scale(angle, axis)), arm);
}

void sketch_joint(Sketch *sketch, const Scenario *scenario, const ScenarioJoint *joint, bool on_b,
                  Extent b) {
    const Physim3JointDef *def = &joint->def3;
    const PhysimQuat b_in_a =
        quat_mul(quat_inverse(scenario_first_state(scenario, joint->a).space.rotation),
                 scenario_first_state(scenario, joint->b).space.rotation);
    const PhysimVec3 axis = vec3_unit(def->axis), hub = def->anchor_a;
    const double pin = extent_size(b) > 0 ? 0.06 * extent_size(b) : 0.02;
    // b's pointer, in a's frame: along the axis into a cone, and across it into an arc.
    const PhysimVec3 arm = quat_rotate(b_in_a, vec3_sub(extent_middle(b), def->anchor_b));
    const PhysimVec3 flat = vec3_add_scaled(arm, -vec3_dot(arm, axis), axis);
    const PhysimVec3 along = vec3_scale(dmax(vec3_length(arm), 4 * pin), axis);
    const PhysimVec3 across =
        vec3_length(flat) > 4 * pin ? flat : vec3_scale(4 * pin, vec3_across(axis));
    const bool limited = def->has_limits && isfinite(def->upper - def->lower);
    const bool arc = limited && def->type == PHYSIM_JOINT_REVOLUTE;
    sketch->points.count = 0;
    if (on_b) {
        cross(sketch, def->anchor_b, quat_unrotate(b_in_a, axis), pin);
        if (arc || def->has_cone) {
            line(sketch, def->anchor_b,
                 vec3_add(def->anchor_b, quat_unrotate(b_in_a, arc ? across : along)));
        }
    } else if (arc) {
        fan(sketch, hub, turned(across, axis, def->reference_angle + def->lower), axis,
            dmin(def->upper - def->lower, 2 * TRIG_PI), ARC_PIECES);
    } else if (def->has_cone) {
        fan(sketch, hub, turned(along, vec3_across(axis), def->cone), axis, 2 * TRIG_PI,
            ARC_PIECES / 4);
    } else if (limited &&
               (def->type == PHYSIM_JOINT_PRISMATIC || def->type == PHYSIM_JOINT_WHEEL)) {
        const PhysimVec3 ends[] = {vec3_add_scaled(hub, def->lower, axis),
                                   vec3_add_scaled(hub, def->upper, axis)};
        line(sketch, ends[0], ends[1]);
        cross(sketch, ends[0], axis, 2 * pin);
        cross(sketch, ends[1], axis, 2 * pin);
    }
}
