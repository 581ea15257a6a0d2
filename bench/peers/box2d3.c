// Box2D 3, with 4 sub-steps and its caps on speed and on rotation lifted.
#include "plane.h"

#include <box2d/box2d.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SUBSTEPS = 4,
};

static const float unlimited_speed = 1e9F;

static PeerSetup setup;
static b2WorldId world;
static b2BodyId ground;
static b2BodyId *bodies;
static b2JointId *joints;
static bool stepped;

static b2Vec2 vec(DVec v) {
    return (b2Vec2){(float)v.x, (float)v.y};
}

// b2MakeRot is only approximate.
static b2Rot rot(double angle) {
    return (b2Rot){(float)cos(angle), (float)sin(angle)};
}

static bool refuse(Error *error, const char *what) {
    return error_set(error, ERROR_INPUT, "Box2D 3 cannot express %s", what);
}

// Standard output is for the result alone.
static void log_line(const char *message) {
    fprintf(stderr, "Box2D: %s\n", message);
}

const char *peer_name(void) {
    static char name[32];
    const b2Version version = b2GetVersion();
    snprintf(name, sizeof name, "Box2D %d.%d.%d", version.major, version.minor, version.revision);
    return name;
}

bool peer_create_world(const PeerSetup *given, Error *error) {
    setup = *given;
    b2SetLogFcn(log_line);
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = vec(vec3_in_plane(setup.scenario->gravity));
    def.restitutionThreshold = (float)setup.scenario->restitution_threshold;
    def.maximumLinearSpeed = unlimited_speed;
    def.enableSleep = setup.scenario->sleep;
    def.enableContinuous = !setup.no_ccd;
    def.workerCount = (int)setup.threads;
    world = b2CreateWorld(&def);
    const b2BodyDef fixed = b2DefaultBodyDef();
    ground = b2CreateBody(world, &fixed);
    bodies = calloc((size_t)setup.scenario->bodies.count + 1, sizeof *bodies);
    joints = calloc((size_t)setup.scenario->joints.count + 1, sizeof *joints);
    return (bodies && joints) || error_no_memory(error);
}

void peer_destroy_world(void) {
    if (B2_IS_NON_NULL(world)) {
        b2DestroyWorld(world);
    }
    free(bodies);
    free(joints);
}

bool peer_create_body(uint32_t body, __attribute__((unused)) Error *error) {
    static const b2BodyType types[] = {b2_staticBody, b2_kinematicBody, b2_dynamicBody};
    const PhysimBodyDef *own = &setup.scenario->bodies.at[body].def;
    const bool dynamic = own->type == PHYSIM_BODY_DYNAMIC;
    b2BodyDef def = b2DefaultBodyDef();
    def.type = types[own->type];
    def.position = vec(own->state.position);
    def.rotation = rot(own->state.angle);
    def.linearDamping = dynamic ? (float)own->linear_damping : 0;
    def.angularDamping = dynamic ? (float)own->angular_damping : 0;
    def.gravityScale = (float)own->gravity_scale;
    def.motionLocks.angularZ = own->fixed_rotation;
    def.enableSleep = own->can_sleep;
    def.isAwake = own->awake;
    def.isBullet = dynamic && (own->bullet || setup.all_bullets);
    def.isEnabled = own->enabled;
    def.allowFastRotation = true;
    bodies[body] = b2CreateBody(world, &def);
    return true;
}

// Its smooth chains are one-sided, so a two-sided one is two of them back to back.
static bool create_link(b2BodyId body, const b2ShapeDef *def, const Core *core, bool one_sided) {
    const b2Vec2 a = vec(core->points[0]);
    const b2Vec2 b = vec(core->points[1]);
    const b2ChainSegment front = {vec(core->before), {a, b}, vec(core->after), -1};
    const b2ChainSegment back = {vec(core->after), {b, a}, vec(core->before), -1};
    return b2Shape_IsValid(b2CreateChainSegmentShape(body, def, &front)) &&
           (one_sided || b2Shape_IsValid(b2CreateChainSegmentShape(body, def, &back)));
}

static b2ShapeId create_convex(b2BodyId body, const b2ShapeDef *def, const Core *core) {
    const float radius = (float)core->radius;
    b2Hull hull = {.count = (int)core->count};
    for (uint32_t i = 0; i < core->count; i++) {
        hull.points[i] = vec(core->points[i]);
    }
    if (core->count == 1) {
        return b2CreateCircleShape(body, def, &(b2Circle){hull.points[0], radius});
    }
    if (core->count > 2) {
        const b2Polygon polygon = b2MakePolygon(&hull, radius);
        return b2CreatePolygonShape(body, def, &polygon);
    }
    return radius > 0
               ? b2CreateCapsuleShape(body, def,
                                      &(b2Capsule){hull.points[0], hull.points[1], radius})
               : b2CreateSegmentShape(body, def, &(b2Segment){hull.points[0], hull.points[1]});
}

bool peer_create_core(const ScenarioShape *shape, const Core *core, Error *error) {
    const PhysimShapeDef *own = &shape->def;
    if (dvec_length(own->one_way) > 0) {
        return refuse(error, "\"one_way\", which it leaves to a game's own callback");
    }
    b2ShapeDef def = b2DefaultShapeDef();
    def.density = (float)own->density;
    def.material.friction = (float)own->friction;
    def.material.restitution = (float)own->restitution;
    def.material.tangentSpeed = (float)own->surface_speed;
    def.material.rollingResistance = (float)own->rolling_resistance;
    def.filter = (b2Filter){own->filter.category, own->filter.mask, own->filter.group};
    def.isSensor = own->sensor;
    def.updateBodyMass = false;
    const b2BodyId body = bodies[shape->body];
    return (core->in_chain ? create_link(body, &def, core, own->one_sided)
                           : b2Shape_IsValid(create_convex(body, &def, core))) ||
           refuse(error, "a segment or capsule shorter than 5 mm");
}

void peer_finish_body(uint32_t body) {
    const PhysimBodyState *state = &setup.scenario->bodies.at[body].def.state;
    const PhysimMass *mass = &setup.masses[body];
    b2Body_ApplyMassFromShapes(bodies[body]); // it also measures the body, for sweeps and sleep
    if (mass->mass > 0) {
        b2Body_SetMassData(
            bodies[body], (b2MassData){(float)mass->mass, vec(mass->center), (float)mass->inertia});
    }
    peer_set_velocity(body, state->velocity, state->angular_velocity);
}

// Four kinds of joint name these alike.
#define SET_SPRING_AND_LIMIT(def, own)                                                             \
    ((def).enableSpring = (own)->has_spring, (def).hertz = (float)(own)->spring_hz,                \
     (def).dampingRatio = (float)(own)->spring_damping, (def).enableLimit = (own)->has_limits)

// Its angles stay within half a turn, so the frame is turned to the middle of the limits.
static double middle_of_limits(const PhysimJointDef *own) {
    const bool beyond = own->has_limits && dmax(-own->lower, own->upper) > 0.99 * TRIG_PI;
    return own->type == PHYSIM_JOINT_REVOLUTE && beyond ? (own->lower + own->upper) / 2 : 0;
}

static b2JointDef placed(b2JointDef def, uint32_t index, const PhysimJointDef *own) {
    const ScenarioJoint *joint = &setup.scenario->joints.at[index];
    const bool slides = own->type == PHYSIM_JOINT_PRISMATIC || own->type == PHYSIM_JOINT_WHEEL;
    const double axis = slides ? atan2(own->axis.y, own->axis.x) : 0;
    def.bodyIdA = joint->a == SCENARIO_NONE ? ground : bodies[joint->a];
    def.bodyIdB = bodies[joint->b];
    def.localFrameA = (b2Transform){vec(own->anchor_a), rot(axis + middle_of_limits(own))};
    def.localFrameB = (b2Transform){vec(own->anchor_b), rot(axis - own->reference_angle)};
    def.collideConnected = own->collide;
    return def;
}

static b2JointId create_revolute(uint32_t index, const PhysimJointDef *own) {
    b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
    def.base = placed(def.base, index, own);
    SET_SPRING_AND_LIMIT(def, own);
    def.targetAngle = (float)(own->spring_target - middle_of_limits(own));
    def.enableMotor = own->has_motor;
    def.maxMotorTorque = (float)own->motor_max;
    return b2CreateRevoluteJoint(world, &def);
}

static b2JointId create_prismatic(uint32_t index, const PhysimJointDef *own) {
    b2PrismaticJointDef def = b2DefaultPrismaticJointDef();
    def.base = placed(def.base, index, own);
    SET_SPRING_AND_LIMIT(def, own);
    def.targetTranslation = (float)own->spring_target;
    def.enableMotor = own->has_motor;
    def.maxMotorForce = (float)own->motor_max;
    return b2CreatePrismaticJoint(world, &def);
}

// Its spring rests at zero, so the frame moves to the target.
static b2JointId create_wheel(uint32_t index, const PhysimJointDef *own) {
    b2WheelJointDef def = b2DefaultWheelJointDef();
    def.base = placed(def.base, index, own);
    def.base.localFrameA.p =
        vec(dvec_add_scaled(own->anchor_a, own->spring_target, dvec_unit(own->axis)));
    SET_SPRING_AND_LIMIT(def, own);
    def.enableMotor = own->has_motor;
    def.maxMotorTorque = (float)own->motor_max;
    return b2CreateWheelJoint(world, &def);
}

static b2JointId create_distance(uint32_t index, const PhysimJointDef *own) {
    b2DistanceJointDef def = b2DefaultDistanceJointDef();
    def.base = placed(def.base, index, own);
    SET_SPRING_AND_LIMIT(def, own);
    def.hertz = own->has_spring ? def.hertz : 0;
    def.length = (float)(own->has_spring ? own->spring_target : own->length);
    return b2CreateDistanceJoint(world, &def);
}

static b2JointId create_weld(uint32_t index, const PhysimJointDef *own) {
    b2WeldJointDef def = b2DefaultWeldJointDef();
    def.base = placed(def.base, index, own);
    if (own->has_spring) {
        def.base.localFrameA.q = rot(own->spring_target);
        def.angularHertz = (float)own->spring_hz;
        def.angularDampingRatio = (float)own->spring_damping;
    }
    return b2CreateWeldJoint(world, &def);
}

static b2JointId create_friction(uint32_t index, const PhysimJointDef *own) {
    b2MotorJointDef def = b2DefaultMotorJointDef();
    def.base = placed(def.base, index, own);
    def.base.localFrameA.p = vec(own->linear_offset);
    def.base.localFrameB.p = b2Vec2_zero;
    def.maxVelocityForce = (float)own->max_force;
    def.maxVelocityTorque = (float)own->max_torque;
    return b2CreateMotorJoint(world, &def);
}

bool peer_create_joint(uint32_t joint, const PhysimJointDef *def, Error *error) {
    static b2JointId (*const creators[])(uint32_t, const PhysimJointDef *) = {
        [PHYSIM_JOINT_REVOLUTE] = create_revolute, [PHYSIM_JOINT_PRISMATIC] = create_prismatic,
        [PHYSIM_JOINT_WHEEL] = create_wheel,       [PHYSIM_JOINT_DISTANCE] = create_distance,
        [PHYSIM_JOINT_WELD] = create_weld,         [PHYSIM_JOINT_MOTOR] = create_friction,
    };
    if (def->type >= COUNT_OF(creators)) {
        return refuse(error, "a pulley or a gear");
    }
    if (def->type == PHYSIM_JOINT_MOTOR && def->correction != 0) {
        return refuse(error, "a motor joint's correction");
    }
    joints[joint] = creators[def->type](joint, def);
    return peer_update_joint(joint, def, error);
}

void peer_destroy_joint(uint32_t joint) {
    b2Joint_WakeBodies(joints[joint]);
    b2DestroyJoint(joints[joint]);
}

bool peer_update_joint(uint32_t joint, const PhysimJointDef *def, Error *error) {
    const b2JointId id = joints[joint];
    const double zero =
        def->type == PHYSIM_JOINT_WHEEL ? def->spring_target : middle_of_limits(def);
    const float lower = (float)(def->lower - zero);
    const float upper = (float)(def->upper - zero);
    if (def->type == PHYSIM_JOINT_REVOLUTE) {
        if (def->has_limits && def->upper - def->lower > 1.98 * TRIG_PI) {
            return refuse(error, "limits that span a whole turn");
        }
        b2Joint_SetLocalFrameA(id, (b2Transform){vec(def->anchor_a), rot(zero)});
        b2RevoluteJoint_EnableLimit(id, def->has_limits);
        b2RevoluteJoint_SetLimits(id, lower, upper);
        b2RevoluteJoint_SetMotorSpeed(id, (float)def->motor_speed);
    } else if (def->type == PHYSIM_JOINT_PRISMATIC) {
        b2PrismaticJoint_EnableLimit(id, def->has_limits);
        b2PrismaticJoint_SetLimits(id, lower, upper);
        b2PrismaticJoint_SetMotorSpeed(id, (float)def->motor_speed);
    } else if (def->type == PHYSIM_JOINT_WHEEL) {
        b2WheelJoint_EnableLimit(id, def->has_limits);
        b2WheelJoint_SetLimits(id, lower, upper);
        b2WheelJoint_SetMotorSpeed(id, (float)def->motor_speed);
    } else if (def->type == PHYSIM_JOINT_DISTANCE && def->has_limits) {
        b2DistanceJoint_EnableSpring(id, true); // of no stiffness, for a rope
        b2DistanceJoint_EnableLimit(id, true);
        b2DistanceJoint_SetLengthRange(id, lower, upper);
    }
    if (stepped) {
        b2Joint_WakeBodies(id);
    }
    return true;
}

void peer_set_gravity(DVec gravity) {
    b2World_SetGravity(world, vec(gravity));
}

bool peer_explode(const Explosion *explosion, __attribute__((unused)) Error *error) {
    b2ExplosionDef def = b2DefaultExplosionDef();
    def.position = vec(vec3_in_plane(explosion->center));
    def.radius = 0; // within which it does not fade
    def.falloff = (float)explosion->radius;
    def.impulsePerLength = (float)explosion->impulse;
    b2World_Explode(world, &def);
    return true;
}

void peer_teleport(uint32_t body, DVec position, double angle) {
    b2Body_WakeTouching(bodies[body]);
    b2Body_SetTransform(bodies[body], vec(position), rot(angle));
}

void peer_set_velocity(uint32_t body, DVec velocity, double angular_velocity) {
    b2Body_SetLinearVelocity(bodies[body], vec(velocity));
    b2Body_SetAngularVelocity(bodies[body], (float)angular_velocity);
}

void peer_set_enabled(uint32_t body, bool enabled) {
    (enabled ? b2Body_Enable : b2Body_Disable)(bodies[body]);
}

void peer_set_bullet(uint32_t body, bool bullet) {
    b2Body_SetBullet(bodies[body], bullet);
}

void peer_wake(uint32_t body) {
    b2Body_SetAwake(bodies[body], true);
}

void peer_push(uint32_t body, DVec force, double torque) {
    b2Body_ApplyForceToCenter(bodies[body], vec(force), true);
    b2Body_ApplyTorque(bodies[body], (float)torque, true);
}

void peer_step(double dt) {
    stepped = true;
    b2World_Step(world, (float)dt, SUBSTEPS);
}

PhysimReaction peer_reaction(uint32_t joint, __attribute__((unused)) double dt) {
    const b2Vec2 force = b2Joint_GetConstraintForce(joints[joint]);
    return (PhysimReaction){{force.x, force.y}, b2Joint_GetConstraintTorque(joints[joint])};
}

void peer_read(uint32_t body, double dt, PhysimBodyState *state) {
    const b2BodyId id = bodies[body];
    if (b2Body_GetType(id) == b2_staticBody || !b2Body_IsEnabled(id)) {
        return;
    }
    const b2WorldTransform transform = b2Body_GetTransform(id);
    const b2Vec2 velocity = b2Body_GetLinearVelocity(id);
    const double spin = b2Body_GetAngularVelocity(id);
    // It keeps no count of turns. A sub-step turns a body by the arctangent of its spin's share.
    const double expected =
        state->angle + SUBSTEPS * atan((state->angular_velocity + spin) / 2 * dt / SUBSTEPS);
    const double angle = atan2((double)transform.q.s, (double)transform.q.c);
    *state = (PhysimBodyState){{transform.p.x, transform.p.y},
                               angle + 2 * TRIG_PI * round((expected - angle) / (2 * TRIG_PI)),
                               {velocity.x, velocity.y},
                               spin};
}
