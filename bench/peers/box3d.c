// Box3D, with 4 sub-steps and its caps on speed and on rotation lifted.
#include "box3d_stage.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SUBSTEPS = 4,
};

static const float unlimited_speed = 1e9F;

Stage stage;

// Standard output is for the result alone.
static void log_line(const char *message) {
    fprintf(stderr, "Box3D: %s\n", message);
}

const char *peer_name(void) {
    static char name[32];
    const b3Version version = b3GetVersion();
    snprintf(name, sizeof name, "Box3D %d.%d.%d", version.major, version.minor, version.revision);
    return name;
}

uint32_t peer_dimensions(void) {
    return 3;
}

bool peer_open(const PeerSetup *given, Error *error) {
    const Scenario *scenario = given->scenario;
    b3SetLogFcn(log_line);
    b3WorldDef def = b3DefaultWorldDef();
    def.enableContinuous = !given->no_ccd;
    def.enableSleep = scenario->sleep;
    def.gravity = vec(scenario->gravity);
    def.maximumLinearSpeed = unlimited_speed;
    def.restitutionThreshold = (float)scenario->restitution_threshold;
    def.workerCount = given->threads;
    stage = (Stage){.setup = *given,
                    .world = b3CreateWorld(&def),
                    .bodies = calloc((size_t)scenario->bodies.count + 1, sizeof *stage.bodies),
                    .joints = calloc((size_t)scenario->joints.count + 1, sizeof *stage.joints)};
    const b3BodyDef fixed = b3DefaultBodyDef();
    stage.ground = b3CreateBody(stage.world, &fixed);
    return (stage.bodies && stage.joints) || error_no_memory(error);
}

void peer_close(void) {
    if (B3_IS_NON_NULL(stage.world)) {
        b3DestroyWorld(stage.world);
    }
    for (uint32_t i = 0; i < stage.meshes.count; i++) {
        b3DestroyMesh(stage.meshes.at[i]);
    }
    ARRAY_FREE(&default_allocator, stage.meshes);
    free(stage.bodies);
    free(stage.joints);
}

static void override_mass(b3BodyId body, const Physim3BodyDef *own) {
    b3MassData data = b3Body_GetMassData(body);
    if (data.mass > 0 && !own->has_mass && !own->has_inertia && !own->has_center) {
        return;
    }
    const double mass = own->has_mass ? own->mass.mass : data.mass > 0 ? data.mass : 1;
    const PhysimMat3 found = {from_vec(data.inertia.cx), from_vec(data.inertia.cy),
                              from_vec(data.inertia.cz)};
    const PhysimMat3 inertia = own->has_inertia
                                   ? own->mass.inertia
                                   : mat3_scale(data.mass > 0 ? mass / data.mass : 0, found);
    data.mass = (float)mass;
    data.center = own->has_center ? vec(own->mass.center) : data.center;
    data.inertia = (b3Matrix3){vec(inertia.x), vec(inertia.y), vec(inertia.z)};
    b3Body_SetMassData(body, data);
}

static void set_velocity(b3BodyId body, const Physim3BodyState *state) {
    b3Body_SetLinearVelocity(body, vec(state->velocity));
    b3Body_SetAngularVelocity(body, vec(state->angular_velocity));
}

bool peer_add_body(uint32_t body, Error *error) {
    static const b3BodyType types[] = {b3_staticBody, b3_kinematicBody, b3_dynamicBody};
    const Scenario *scenario = stage.setup.scenario;
    const ScenarioBody *entry = &scenario->bodies.at[body];
    const Physim3BodyDef *own = &entry->def3;
    const bool dynamic = own->type == PHYSIM_BODY_DYNAMIC;
    b3BodyDef def = b3DefaultBodyDef();
    def.type = types[own->type];
    def.position = vec(own->state.position);
    def.rotation = quat(own->state.rotation);
    def.motionLocks = (b3MotionLocks){.angularX = own->fixed_rotation & PHYSIM_AXIS_X,
                                      .angularY = own->fixed_rotation & PHYSIM_AXIS_Y,
                                      .angularZ = own->fixed_rotation & PHYSIM_AXIS_Z};
    def.allowFastRotation = true;
    if (dynamic) {
        def.linearDamping = (float)own->linear_damping;
        def.angularDamping = (float)own->angular_damping;
        def.gravityScale = (float)own->gravity_scale;
        def.isBullet = own->bullet || stage.setup.all_bullets;
    }
    def.enableSleep = own->can_sleep;
    def.isAwake = own->awake;
    def.isEnabled = own->enabled;
    const b3BodyId id = stage.bodies[body] = b3CreateBody(stage.world, &def);
    for (uint32_t i = 0; i < entry->shape_count; i++) {
        if (!add_shape(&scenario->shapes.at[entry->first_shape + i], error)) {
            return false;
        }
    }
    b3Body_ApplyMassFromShapes(id);
    if (dynamic) {
        override_mass(id, own);
    }
    set_velocity(id, &own->state);
    return true;
}

void peer_change_gravity(PhysimVec3 gravity) {
    b3World_SetGravity(stage.world, vec(gravity));
}

bool peer_explode(const Explosion *explosion, __attribute__((unused)) Error *error) {
    // It does not fade within its `radius`.
    b3World_Explode(stage.world, &(b3ExplosionDef){.maskBits = UINT64_MAX,
                                                   .position = vec(explosion->center),
                                                   .falloff = (float)explosion->radius,
                                                   .impulsePerArea = (float)explosion->impulse});
    return true;
}

void peer_move(const ScenarioEvent *event, BodyState *state) {
    const b3BodyId body = stage.bodies[event->index];
    state->space = event_set_state3(event, stage.setup.scenario->hz, state->space);
    if (event->has_position || event->has_angle) {
        b3Body_SetTransform(body, vec(state->space.position), quat(state->space.rotation));
    }
    set_velocity(body, &state->space);
    if (event->has_impulse) {
        b3Body_ApplyLinearImpulse(
            body, vec(event->impulse),
            event->has_point ? vec(event->point) : b3Body_GetWorldCenter(body), true);
    }
    if (event->has_angular_impulse) {
        b3Body_ApplyAngularImpulse(body, vec(event->angular_impulse), true);
    }
    peer_state(event->index, 0, state);
}

void peer_set_enabled(uint32_t body, bool enabled) {
    (enabled ? b3Body_Enable : b3Body_Disable)(stage.bodies[body]);
}

void peer_set_bullet(uint32_t body, bool bullet) {
    b3Body_SetBullet(stage.bodies[body], bullet);
}

void peer_wake(uint32_t body) {
    b3Body_SetAwake(stage.bodies[body], true);
}

void peer_load(uint32_t body, PhysimVec3 force, PhysimVec3 torque) {
    b3Body_ApplyForceToCenter(stage.bodies[body], vec(force), true);
    b3Body_ApplyTorque(stage.bodies[body], vec(torque), true);
}

void peer_step(double dt) {
    stage.stepped = true;
    b3World_Step(stage.world, (float)dt, SUBSTEPS);
}

void peer_state(uint32_t body, __attribute__((unused)) double dt, BodyState *state) {
    const b3BodyId id = stage.bodies[body];
    if (b3Body_GetType(id) != b3_staticBody && b3Body_IsEnabled(id)) {
        const b3WorldTransform pose = b3Body_GetTransform(id);
        state->space = (Physim3BodyState){
            from_vec(pose.p), quat_unit(quat_of(from_vec(pose.q.v), pose.q.s)),
            from_vec(b3Body_GetLinearVelocity(id)), from_vec(b3Body_GetAngularVelocity(id))};
    }
}
