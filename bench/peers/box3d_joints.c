#include "box3d_stage.h"

static const double widest_angle = 0.99 * TRIG_PI; // that its limits may have

// The shortest rotation from one unit vector to another.
static PhysimQuat between(PhysimVec3 from, PhysimVec3 to) {
    const double w = 1 + vec3_dot(from, to);
    return w < 1e-12 ? quat_of(vec3_across(from), 0) : quat_unit(quat_of(vec3_cross(from, to), w));
}

static PhysimQuat about_z(double angle) {
    return quat_from_turn((PhysimVec3){0, 0, angle});
}

// It slides along x and turns about z.
static PhysimQuat frame_of(const Physim3JointDef *own) {
    if (own->type != PHYSIM_JOINT_PRISMATIC && own->type != PHYSIM_JOINT_WHEEL) {
        return between((PhysimVec3){0, 0, 1}, vec3_unit(own->axis));
    }
    const PhysimQuat frame = between((PhysimVec3){1, 0, 0}, vec3_unit(own->axis));
    const PhysimVec3 axle = quat_unrotate(frame, own->axle);
    return quat_mul(frame, quat_from_turn((PhysimVec3){atan2(-axle.y, axle.z), 0, 0}));
}

// Where its own coordinate is 0. Its angles stay within half a turn, so wide limits are centred,
// and the spring of its wheel has no target.
static double zero_of(const Physim3JointDef *own) {
    if (own->type == PHYSIM_JOINT_WHEEL) {
        return own->spring_target;
    }
    const bool turns = own->type == PHYSIM_JOINT_REVOLUTE || own->type == PHYSIM_JOINT_SPHERICAL;
    const bool wide = own->has_limits && dmax(-own->lower, own->upper) > widest_angle;
    return turns && wide ? (own->lower + own->upper) / 2 : 0;
}

static b3Transform frame_on_a(const Physim3JointDef *own) {
    if (own->type == PHYSIM_JOINT_WHEEL) {
        return (b3Transform){
            vec(vec3_add_scaled(own->anchor_a, zero_of(own), vec3_unit(own->axis))),
            quat(frame_of(own))};
    }
    return (b3Transform){
        vec(own->anchor_a),
        quat(quat_mul(frame_of(own), about_z(zero_of(own) + own->reference_angle)))};
}

static b3JointDef placed(b3JointDef def, const ScenarioJoint *joint) {
    const PhysimQuat a = scenario_first_state(stage.setup.scenario, joint->a).space.rotation;
    const PhysimQuat b = scenario_first_state(stage.setup.scenario, joint->b).space.rotation;
    const PhysimQuat on_b = quat_mul(quat_mul(quat_inverse(b), a), frame_of(&joint->def3));
    def.bodyIdA = joint->a == SCENARIO_NONE ? stage.ground : stage.bodies[joint->a];
    def.bodyIdB = stage.bodies[joint->b];
    def.localFrameA = frame_on_a(&joint->def3);
    def.localFrameB = (b3Transform){vec(joint->def3.anchor_b), quat(on_b)};
    def.collideConnected = joint->def3.collide;
    return def;
}

// Four kinds of joint name these alike.
#define SET_SPRING(def, own)                                                                       \
    ((def).enableSpring = (own)->has_spring, (def).hertz = (float)(own)->spring_hz,                \
     (def).dampingRatio = (float)(own)->spring_damping)

static b3JointId create_revolute(const ScenarioJoint *joint, const Physim3JointDef *own) {
    b3RevoluteJointDef def = b3DefaultRevoluteJointDef();
    def.base = placed(def.base, joint);
    SET_SPRING(def, own);
    def.targetAngle = (float)(own->spring_target - zero_of(own));
    def.enableMotor = own->has_motor;
    def.maxMotorTorque = (float)own->motor_max;
    return b3CreateRevoluteJoint(stage.world, &def);
}

static b3JointId create_spherical(const ScenarioJoint *joint, const Physim3JointDef *own) {
    b3SphericalJointDef def = b3DefaultSphericalJointDef();
    def.base = placed(def.base, joint);
    def.enableConeLimit = own->has_cone;
    def.coneAngle = (float)own->cone;
    SET_SPRING(def, own);
    def.targetRotation = quat(about_z(own->spring_target - zero_of(own)));
    return b3CreateSphericalJoint(stage.world, &def);
}

static b3JointId create_prismatic(const ScenarioJoint *joint, const Physim3JointDef *own) {
    b3PrismaticJointDef def = b3DefaultPrismaticJointDef();
    def.base = placed(def.base, joint);
    def.enableMotor = own->has_motor;
    def.maxMotorForce = (float)own->motor_max;
    SET_SPRING(def, own);
    def.targetTranslation = (float)own->spring_target;
    return b3CreatePrismaticJoint(stage.world, &def);
}

static b3JointId create_wheel(const ScenarioJoint *joint, const Physim3JointDef *own) {
    b3WheelJointDef def = b3DefaultWheelJointDef();
    def.base = placed(def.base, joint);
    def.enableSuspensionSpring = own->has_spring;
    def.suspensionHertz = (float)own->spring_hz;
    def.suspensionDampingRatio = (float)own->spring_damping;
    def.enableSpinMotor = own->has_motor;
    def.maxSpinTorque = (float)own->motor_max;
    return b3CreateWheelJoint(stage.world, &def);
}

static b3JointId create_distance(const ScenarioJoint *joint, const Physim3JointDef *own) {
    b3DistanceJointDef def = b3DefaultDistanceJointDef();
    def.base = placed(def.base, joint);
    def.length = (float)(own->has_spring ? own->spring_target : own->length);
    SET_SPRING(def, own);
    def.hertz = own->has_spring ? def.hertz : 0;
    return b3CreateDistanceJoint(stage.world, &def);
}

static b3JointId create_weld(const ScenarioJoint *joint, const Physim3JointDef *own) {
    b3WeldJointDef def = b3DefaultWeldJointDef();
    def.base = placed(def.base, joint);
    def.angularHertz = own->has_spring ? (float)own->spring_hz : 0;
    def.angularDampingRatio = (float)own->spring_damping;
    return b3CreateWeldJoint(stage.world, &def);
}

static b3JointId create_friction(const ScenarioJoint *joint, const Physim3JointDef *own) {
    b3MotorJointDef def = b3DefaultMotorJointDef();
    def.base = placed(def.base, joint);
    def.maxVelocityForce = (float)own->max_force;
    def.maxVelocityTorque = (float)own->max_torque;
    return b3CreateMotorJoint(stage.world, &def);
}

bool peer_add_joint(uint32_t joint, Error *error) {
    static b3JointId (*const creators[])(const ScenarioJoint *, const Physim3JointDef *) = {
        [PHYSIM_JOINT_REVOLUTE] = create_revolute,   [PHYSIM_JOINT_PRISMATIC] = create_prismatic,
        [PHYSIM_JOINT_SPHERICAL] = create_spherical, [PHYSIM_JOINT_WHEEL] = create_wheel,
        [PHYSIM_JOINT_DISTANCE] = create_distance,   [PHYSIM_JOINT_WELD] = create_weld,
        [PHYSIM_JOINT_MOTOR] = create_friction,
    };
    const ScenarioJoint *entry = &stage.setup.scenario->joints.at[joint];
    const Physim3JointDef *own = &entry->def3;
    if (own->type >= COUNT_OF(creators) || !creators[own->type]) {
        return refuse(error, "a pulley or a gear");
    }
    if (own->type == PHYSIM_JOINT_MOTOR && own->correction != 0) {
        return refuse(error, "a motor joint's correction");
    }
    stage.joints[joint] = creators[own->type](entry, own);
    return peer_change_joint(joint, error);
}

void peer_destroy_joint(uint32_t joint) {
    b3DestroyJoint(stage.joints[joint], true);
}

bool peer_change_joint(uint32_t joint, Error *error) {
    const Physim3JointDef *own = &stage.setup.scenario->joints.at[joint].def3;
    const b3JointId id = stage.joints[joint];
    const float lower = (float)(own->lower - zero_of(own));
    const float upper = (float)(own->upper - zero_of(own));
    const bool turns = own->type == PHYSIM_JOINT_REVOLUTE || own->type == PHYSIM_JOINT_SPHERICAL;
    if (turns && own->has_limits && own->upper - own->lower > 2 * widest_angle) {
        return refuse(error, "limits that span a whole turn");
    }
    b3Joint_SetLocalFrameA(id, frame_on_a(own));
    switch (own->type) {
    case PHYSIM_JOINT_REVOLUTE:
        b3RevoluteJoint_EnableLimit(id, own->has_limits);
        b3RevoluteJoint_SetLimits(id, lower, upper);
        b3RevoluteJoint_SetMotorSpeed(id, (float)own->motor_speed);
        break;
    case PHYSIM_JOINT_SPHERICAL:
        b3SphericalJoint_EnableTwistLimit(id, own->has_limits);
        b3SphericalJoint_SetTwistLimits(id, lower, upper);
        break;
    case PHYSIM_JOINT_PRISMATIC:
        b3PrismaticJoint_EnableLimit(id, own->has_limits);
        b3PrismaticJoint_SetLimits(id, lower, upper);
        b3PrismaticJoint_SetMotorSpeed(id, (float)own->motor_speed);
        break;
    case PHYSIM_JOINT_WHEEL:
        b3WheelJoint_EnableSuspensionLimit(id, own->has_limits);
        b3WheelJoint_SetSuspensionLimits(id, lower, upper);
        b3WheelJoint_SetSpinMotorSpeed(id, (float)own->motor_speed);
        break;
    case PHYSIM_JOINT_DISTANCE:
        b3DistanceJoint_EnableSpring(id, own->has_spring || own->has_limits); // limp, for a rope
        b3DistanceJoint_EnableLimit(id, own->has_limits);
        b3DistanceJoint_SetLengthRange(id, lower, upper);
        break;
    default:
        break;
    }
    if (stage.stepped) {
        b3Joint_WakeBodies(id);
    }
    return true;
}

Physim3Reaction peer_strain(uint32_t joint, __attribute__((unused)) double dt) {
    return (Physim3Reaction){from_vec(b3Joint_GetConstraintForce(stage.joints[joint])),
                             from_vec(b3Joint_GetConstraintTorque(stage.joints[joint]))};
}
