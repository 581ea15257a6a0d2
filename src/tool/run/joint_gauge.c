#include "tool/run/joint_gauge.h"

#include "engine/common/vec3.h"
#include "tool/scenario/storage.h"

// Each leg between waypoints is the short way. With none, the spin at the end has to tell.
static PhysimVec3 turn_in_step(const RunStep *step, uint32_t body, PhysimQuat from,
                               const Physim3BodyState *end) {
    const Frame *frame = &step->frame;
    PhysimVec3 turn = {0};
    bool has_legs = false;
    for (uint32_t i = 0; i < frame->waypoint_count; i++) {
        if (frame->waypoints[i].body == body) {
            const PhysimQuat to = frame->waypoints[i].state3.rotation;
            turn = vec3_add(turn, quat_turn_between(from, to));
            from = to;
            has_legs = true;
        }
    }
    return has_legs ? vec3_add(turn, quat_turn_between(from, end->rotation))
                    : vec3_scale(1 / step->scenario->hz, end->angular_velocity);
}

void joint_gauge_step(JointGauge *gauge, uint32_t index, const RunStep *step) {
    const ScenarioJoint *joint = &step->scenario->joints.at[index];
    const Physim3BodyState a = step_state(step, joint->a).space,
                           b = step_state(step, joint->b).space;
    JointPose pose = joint_pose(step->scenario, joint, &a, &b);
    if (pose.turns) {
        double roughly = scenario_joint_start(step->scenario, joint);
        if (step->simulation) {
            roughly = simulation_coordinate(step->simulation, index);
        } else if (step->frame.step > 0) {
            const PhysimVec3 turn = vec3_sub(turn_in_step(step, joint->b, gauge->rotations[1], &b),
                                             turn_in_step(step, joint->a, gauge->rotations[0], &a));
            roughly = gauge->pose.coordinate + vec3_dot(turn, pose.axis);
        }
        pose.coordinate += 2 * TRIG_PI * floor((roughly - pose.coordinate) / (2 * TRIG_PI) + 0.5);
    }
    *gauge = (JointGauge){pose, {a.rotation, b.rotation}};
}
