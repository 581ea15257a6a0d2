// Box2D 2.4, with 8 velocity and 3 position iterations. Its caps of 2 m and a quarter turn a step
// are compiled into the library, and so stay.
#include <box2d/box2d.h>
#include <cstdio>
#include <memory>
#include <vector>

extern "C" {
#include "plane.h"
}

namespace {

constexpr int velocity_iterations = 8;
constexpr int position_iterations = 3;

// Its own filter has only 16 bits.
class WideFilter : public b2ContactFilter {
    bool ShouldCollide(b2Fixture *first, b2Fixture *second) override;
};

// A surface's speed belongs to each contact.
class Conveyors : public b2ContactListener {
    void BeginContact(b2Contact *contact) override;
};

PeerSetup setup;
WideFilter filter;
Conveyors conveyors;
std::unique_ptr<b2World> world;
b2Body *ground;
std::vector<b2Body *> bodies;
std::vector<b2Joint *> joints;

const PhysimShapeDef &shape_of(b2Fixture *fixture) {
    return setup.scenario->shapes.at[fixture->GetUserData().pointer].def;
}

bool WideFilter::ShouldCollide(b2Fixture *first, b2Fixture *second) {
    return filters_agree(shape_of(first).filter, shape_of(second).filter);
}

void Conveyors::BeginContact(b2Contact *contact) {
    contact->SetTangentSpeed(float(shape_of(contact->GetFixtureA()).surface_speed +
                                   shape_of(contact->GetFixtureB()).surface_speed));
}

b2Vec2 vec(DVec v) {
    return {float(v.x), float(v.y)};
}

bool refuse(Error *error, const char *what) {
    return error_set(error, ERROR_INPUT, "Box2D 2.4 cannot express %s", what);
}

// Set() would weld close vertices, and so lose small shapes.
void add_polygon(b2Body *body, b2FixtureDef def, const DVec *points, uint32_t count) {
    b2PolygonShape polygon;
    polygon.m_count = int(count);
    for (uint32_t i = 0; i < count; i++) {
        polygon.m_vertices[i] = vec(points[i]);
        polygon.m_normals[i] =
            vec(dvec_unit(dvec_right(dvec_sub(points[(i + 1) % count], points[i]))));
        polygon.m_centroid += 1.0F / float(count) * polygon.m_vertices[i];
    }
    def.shape = &polygon;
    body->CreateFixture(&def);
}

// It has no rounded shapes, so each corner gets a circle and each edge a slab.
void add_rounding(b2Body *body, b2FixtureDef def, const Core &core) {
    b2CircleShape circle;
    circle.m_radius = float(core.radius);
    def.shape = &circle;
    for (uint32_t i = 0; i < core.count; i++) {
        circle.m_p = vec(core.points[i]);
        body->CreateFixture(&def);
    }
    for (uint32_t i = 0; i < core.count && (core.count > 2 || i + 1 < core.count); i++) {
        const DVec a = core.points[i];
        const DVec b = core.points[(i + 1) % core.count];
        const DVec out = dvec_scale(core.radius, dvec_unit(dvec_right(dvec_sub(b, a))));
        const DVec slab[] = {dvec_add(a, out), dvec_add(b, out), dvec_sub(b, out),
                             dvec_sub(a, out)};
        add_polygon(body, def, slab, 4);
    }
}

// Its smooth edges are one-sided, so a two-sided chain is two of them back to back.
void add_edge(b2Body *body, b2FixtureDef def, const Core &core, bool one_sided) {
    const b2Vec2 a = vec(core.points[0]);
    const b2Vec2 b = vec(core.points[1]);
    b2EdgeShape edge;
    def.shape = &edge;
    if (core.in_chain) {
        edge.SetOneSided(vec(core.before), a, b, vec(core.after));
    } else {
        edge.SetTwoSided(a, b);
    }
    body->CreateFixture(&def);
    if (core.in_chain && !one_sided) {
        edge.SetOneSided(vec(core.after), b, a, vec(core.before));
        body->CreateFixture(&def);
    }
}

template <typename Def>
Def joined(uint32_t index) {
    const ScenarioJoint &joint = setup.scenario->joints.at[index];
    Def def;
    def.bodyA = joint.a == SCENARIO_NONE ? ground : bodies[joint.a];
    def.bodyB = bodies[joint.b];
    def.collideConnected = joint.def.collide;
    return def;
}

template <typename Def>
Def anchored(uint32_t index, const PhysimJointDef &own) {
    Def def = joined<Def>(index);
    def.localAnchorA = vec(own.anchor_a);
    def.localAnchorB = vec(own.anchor_b);
    return def;
}

template <typename Def>
void set_spring(Def &def, const PhysimJointDef &own, decltype(b2LinearStiffness) convert) {
    if (own.has_spring) {
        convert(def.stiffness, def.damping, float(own.spring_hz), float(own.spring_damping),
                def.bodyA, def.bodyB);
    }
}

b2Joint *create_revolute(uint32_t index, const PhysimJointDef &own) {
    auto def = anchored<b2RevoluteJointDef>(index, own);
    def.referenceAngle = float(own.reference_angle);
    def.enableMotor = own.has_motor;
    def.maxMotorTorque = float(own.motor_max);
    return world->CreateJoint(&def);
}

b2Joint *create_prismatic(uint32_t index, const PhysimJointDef &own) {
    auto def = anchored<b2PrismaticJointDef>(index, own);
    def.localAxisA = vec(dvec_unit(own.axis));
    def.referenceAngle = float(own.reference_angle);
    def.enableMotor = own.has_motor;
    def.maxMotorForce = float(own.motor_max);
    return world->CreateJoint(&def);
}

// Its spring rests at zero, so the anchor moves to the target.
b2Joint *create_wheel(uint32_t index, const PhysimJointDef &own) {
    auto def = anchored<b2WheelJointDef>(index, own);
    def.localAxisA = vec(dvec_unit(own.axis));
    def.localAnchorA += float(own.spring_target) * def.localAxisA;
    def.enableMotor = own.has_motor;
    def.maxMotorTorque = float(own.motor_max);
    set_spring(def, own, b2LinearStiffness);
    return world->CreateJoint(&def);
}

b2Joint *create_distance(uint32_t index, const PhysimJointDef &own) {
    auto def = anchored<b2DistanceJointDef>(index, own);
    def.length = float(own.has_spring ? own.spring_target : own.length);
    if (!own.has_spring) {
        def.minLength = def.maxLength = def.length;
    }
    set_spring(def, own, b2LinearStiffness);
    return world->CreateJoint(&def);
}

b2Joint *create_weld(uint32_t index, const PhysimJointDef &own) {
    auto def = anchored<b2WeldJointDef>(index, own);
    def.referenceAngle = float(own.reference_angle + own.spring_target);
    set_spring(def, own, b2AngularStiffness);
    return world->CreateJoint(&def);
}

b2Joint *create_motor(uint32_t index, const PhysimJointDef &own) {
    auto def = joined<b2MotorJointDef>(index);
    def.linearOffset = vec(own.linear_offset);
    def.angularOffset = float(own.angular_offset);
    def.maxForce = float(own.max_force);
    def.maxTorque = float(own.max_torque);
    def.correctionFactor = float(own.correction);
    return world->CreateJoint(&def);
}

b2Joint *create_pulley(uint32_t index, const PhysimJointDef &own) {
    auto def = anchored<b2PulleyJointDef>(index, own);
    def.Initialize(def.bodyA, def.bodyB, vec(own.ground_a), vec(own.ground_b),
                   def.bodyA->GetWorldPoint(def.localAnchorA),
                   def.bodyB->GetWorldPoint(def.localAnchorB), float(own.ratio));
    return world->CreateJoint(&def);
}

b2Joint *create_gear(uint32_t index, const PhysimJointDef &own) {
    b2GearJointDef def;
    def.joint1 = joints[setup.scenario->joints.at[index].joint_a];
    def.joint2 = joints[setup.scenario->joints.at[index].joint_b];
    if (!def.joint1 || !def.joint2 || def.joint1->GetBodyB() == def.joint2->GetBodyB() ||
        def.joint1->GetBodyB()->GetType() != b2_dynamicBody ||
        def.joint2->GetBodyB()->GetType() != b2_dynamicBody) {
        return nullptr;
    }
    def.bodyA = def.joint1->GetBodyB();
    def.bodyB = def.joint2->GetBodyB();
    def.collideConnected = true;
    def.ratio = float(own.ratio);
    return world->CreateJoint(&def);
}

template <typename Joint>
void update(b2Joint *any, const PhysimJointDef &own, double zero) {
    auto *joint = static_cast<Joint *>(any);
    joint->EnableLimit(own.has_limits);
    joint->SetLimits(float(own.lower - zero), float(own.upper - zero));
    joint->SetMotorSpeed(float(own.motor_speed));
}

} // namespace

// Release 2.4.1, the first that this compiles with, still calls itself 2.4.0.
const char *peer_name(void) {
    static char name[32];
    snprintf(name, sizeof name, "Box2D %d.%d.%d", b2_version.major, b2_version.minor,
             b2Max(b2_version.revision, 1));
    return name;
}

bool peer_create_world(const PeerSetup *given, Error *error) {
    setup = *given;
    world = std::make_unique<b2World>(vec(vec3_in_plane(setup.scenario->gravity)));
    world->SetAllowSleeping(setup.scenario->sleep);
    world->SetContinuousPhysics(!setup.no_ccd);
    world->SetContactFilter(&filter);
    const b2BodyDef fixed;
    ground = world->CreateBody(&fixed);
    bodies.resize(setup.scenario->bodies.count);
    joints.resize(setup.scenario->joints.count);
    return setup.threads == 1 || refuse(error, "more than one thread");
}

void peer_destroy_world(void) {
    world.reset();
}

bool peer_create_body(uint32_t body, Error * /*error*/) {
    static const b2BodyType types[] = {b2_staticBody, b2_kinematicBody, b2_dynamicBody};
    const PhysimBodyDef &own = setup.scenario->bodies.at[body].def;
    b2BodyDef def;
    def.type = types[own.type];
    def.position = vec(own.state.position);
    def.angle = float(own.state.angle);
    def.linearDamping = float(own.linear_damping);
    def.angularDamping = float(own.angular_damping);
    def.gravityScale = float(own.gravity_scale);
    def.fixedRotation = own.fixed_rotation;
    def.allowSleep = own.can_sleep;
    def.awake = own.awake;
    def.bullet = own.type == PHYSIM_BODY_DYNAMIC && (own.bullet || setup.all_bullets);
    def.enabled = own.enabled;
    bodies[body] = world->CreateBody(&def);
    return true;
}

bool peer_create_core(const ScenarioShape *shape, const Core *core, Error *error) {
    if (dvec_length(shape->def.one_way) > 0) {
        return refuse(error, "\"one_way\", which it leaves to a game's own callback");
    }
    if (shape->def.rolling_resistance > 0) {
        return refuse(error, "\"rolling_resistance\"");
    }
    if (shape->def.surface_speed != 0) {
        world->SetContactListener(&conveyors);
    }
    b2Body *body = bodies[shape->body];
    b2FixtureDef def;
    def.friction = float(shape->def.friction);
    def.restitution = float(shape->def.restitution);
    def.restitutionThreshold = float(setup.scenario->restitution_threshold);
    def.isSensor = shape->def.sensor;
    def.userData.pointer = uintptr_t(shape - setup.scenario->shapes.at);
    if (core->count > 2) {
        add_polygon(body, def, core->points, core->count);
    }
    if (core->radius > 0) {
        add_rounding(body, def, *core);
    } else if (core->count == 2) {
        add_edge(body, def, *core, shape->def.one_sided);
    }
    return true;
}

void peer_finish_body(uint32_t body) {
    const PhysimBodyState &state = setup.scenario->bodies.at[body].def.state;
    const PhysimMass &mass = setup.masses[body];
    b2MassData data = {float(mass.mass), vec(mass.center), 0};
    if (mass.inertia > 0) {
        // It wants the inertia about the origin, and aborts if rounding leaves none of it.
        const float shifted = data.mass * b2Dot(data.center, data.center);
        data.I = b2Max(float(mass.inertia) + shifted, std::nextafter(shifted, INFINITY));
    }
    bodies[body]->SetMassData(&data);
    peer_set_velocity(body, state.velocity, state.angular_velocity);
}

bool peer_create_joint(uint32_t joint, const PhysimJointDef *def, Error *error) {
    static b2Joint *(*const creators[])(uint32_t, const PhysimJointDef &) = {
        create_revolute, create_prismatic, create_wheel,  create_distance,
        create_weld,     create_motor,     create_pulley, create_gear};
    if (def->has_spring && def->type <= PHYSIM_JOINT_PRISMATIC) {
        return refuse(error, "a spring on a revolute or prismatic joint");
    }
    if (def->slack) {
        return refuse(error, "a pulley's \"slack\"");
    }
    joints[joint] = creators[def->type](joint, *def);
    return joints[joint] ? peer_update_joint(joint, def, error)
                         : refuse(error, "a gear that does not turn two dynamic bodies");
}

void peer_destroy_joint(uint32_t joint) {
    for (uint32_t i = 0; i < joints.size(); i++) {
        const ScenarioJoint &other = setup.scenario->joints.at[i];
        if (other.def.type == PHYSIM_JOINT_GEAR &&
            (other.joint_a == joint || other.joint_b == joint)) {
            peer_destroy_joint(i);
        }
    }
    if (joints[joint]) {
        world->DestroyJoint(joints[joint]);
        joints[joint] = nullptr;
    }
}

bool peer_update_joint(uint32_t joint, const PhysimJointDef *def, Error * /*error*/) {
    if (def->type == PHYSIM_JOINT_REVOLUTE) {
        update<b2RevoluteJoint>(joints[joint], *def, 0);
    } else if (def->type == PHYSIM_JOINT_PRISMATIC) {
        update<b2PrismaticJoint>(joints[joint], *def, 0);
    } else if (def->type == PHYSIM_JOINT_WHEEL) {
        update<b2WheelJoint>(joints[joint], *def, def->spring_target);
    } else if (def->type == PHYSIM_JOINT_DISTANCE && def->has_limits) {
        auto *rope = static_cast<b2DistanceJoint *>(joints[joint]);
        rope->SetMinLength(0); // each bound is clamped to the other
        rope->SetMaxLength(float(def->upper));
        rope->SetMinLength(float(def->lower));
    }
    return true;
}

void peer_set_gravity(DVec gravity) {
    world->SetGravity(vec(gravity));
}

bool peer_explode(const Explosion * /*explosion*/, Error *error) {
    return refuse(error, "an \"explosion\"");
}

void peer_teleport(uint32_t body, DVec position, double angle) {
    for (b2ContactEdge *edge = bodies[body]->GetContactList(); edge; edge = edge->next) {
        edge->other->SetAwake(true);
    }
    bodies[body]->SetTransform(vec(position), float(angle));
}

void peer_set_velocity(uint32_t body, DVec velocity, double angular_velocity) {
    bodies[body]->SetLinearVelocity(vec(velocity));
    bodies[body]->SetAngularVelocity(float(angular_velocity));
}

void peer_set_enabled(uint32_t body, bool enabled) {
    bodies[body]->SetEnabled(enabled);
}

void peer_set_bullet(uint32_t body, bool bullet) {
    bodies[body]->SetBullet(bullet);
}

void peer_wake(uint32_t body) {
    bodies[body]->SetAwake(true);
}

void peer_push(uint32_t body, DVec force, double torque) {
    bodies[body]->ApplyForceToCenter(vec(force), true);
    bodies[body]->ApplyTorque(float(torque), true);
}

void peer_step(double dt) {
    world->Step(float(dt), velocity_iterations, position_iterations);
}

PhysimReaction peer_reaction(uint32_t joint, double dt) {
    if (!joints[joint]) {
        return {}; // a gear that went with one of its joints
    }
    const b2Vec2 force = joints[joint]->GetReactionForce(float(1 / dt));
    return {{force.x, force.y}, joints[joint]->GetReactionTorque(float(1 / dt))};
}

void peer_read(uint32_t body, double /*dt*/, PhysimBodyState *state) {
    const b2Body &own = *bodies[body];
    if (own.GetType() != b2_staticBody) {
        *state = {{own.GetPosition().x, own.GetPosition().y},
                  own.GetAngle(),
                  {own.GetLinearVelocity().x, own.GetLinearVelocity().y},
                  own.GetAngularVelocity()};
    }
}
