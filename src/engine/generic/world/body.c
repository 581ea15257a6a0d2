// Making, reading and destroying bodies.
#include "scene/place.h"
#include "scene/sleep.h"
#include "world/body_change.h"
#include "world/soft.h"

uint32_t body_index(const Scene *scene, PhysimBodyId id) {
    const bool known = id.index < scene->profiles.count - 1 &&
                       scene->profiles.at[id.index + 1].alive &&
                       scene->profiles.at[id.index + 1].generation == id.generation;
    return known ? id.index + 1 : NONE;
}

void note_disturbed(Scene *scene, uint32_t body) {
    const PackedTwist shift = scene->shifts.at[body];
    if (scene->settings.stepped && packed_swing(shift) != INFINITY &&
        SCENE_PUSH(scene, scene->shifted, body)) {
        scene->shifts.at[body] = packed_of(packed_linear(shift), packed_angular(shift), INFINITY);
    }
}

static const char *body_problem(const PhysimBodyDef *def) {
    const PhysimBodyState *state = &def->state;
    if ((uint32_t)def->type > PHYSIM_BODY_DYNAMIC) {
        return UNKNOWN_BODY_TYPE;
    }
    if (!(dvec_is_usable(state->position) && dvec_is_usable(state->velocity) &&
          dspin_is_usable(state->angular_velocity) && is_usable(def->gravity_scale))) {
        return "a number of the body is not finite, or is too large";
    }
    if (!attitude_is_usable(state_attitude(state))) {
        return BAD_ATTITUDE;
    }
    if (!locks_are_known(def->fixed_rotation)) {
        return UNKNOWN_AXES;
    }
    if (!(is_usable_size(def->linear_damping) && is_usable_size(def->angular_damping))) {
        return BAD_DAMPING;
    }
    return mass_problem(def->has_mass ? &def->mass.mass : NULL,
                        def->has_inertia ? &def->mass.inertia : NULL,
                        def->has_center ? &def->mass.center : NULL);
}

static Body body_from(const PhysimBodyDef *def) {
    Body body = {.center = def->state.position,
                 .gravity_scale = (float)def->gravity_scale,
                 .first_piece = NONE,
                 .type = def->type,
                 .enabled = def->enabled,
                 .can_sleep = def->can_sleep,
                 .bullet = def->bullet,
                 .welding = def->welding};
    set_attitude(&body, state_attitude(&def->state));
    return body;
}

void assign_velocity(Scene *scene, uint32_t body, DVec velocity, DSpin angular_velocity) {
    Body *record = &scene->bodies.at[body];
    const DSpin spin = unlocked_spin(angular_velocity, locks_in_force(scene, body));
    if (record->type != PHYSIM_BODY_STATIC) {
        record->velocity = packed_from(twist_of(velocity, spin));
    }
}

uint32_t add_body(Scene *scene, const PhysimBodyDef *def) {
    const uint32_t index = NEXT_SLOT(scene, scene->bodies, scene->free_bodies);
    const bool unused = TAKE_SLOT(scene->bodies, scene->free_bodies);
    scene->profiles.count = scene->shifts.count = scene->bodies.count;
    scene->bodies.at[index] = body_from(def);
    scene->shifts.at[index] = PACKED_ZERO;
    scene->profiles.at[index] =
        (BodyProfile){.origin = def->state.position,
                      .given = def->mass,
                      .linear_damping = (float)def->linear_damping,
                      .angular_damping = (float)def->angular_damping,
                      .has_mass = def->has_mass,
                      .has_inertia = def->has_inertia,
                      .has_center = def->has_center,
                      .fixed_rotation = (FixedRotation)def->fixed_rotation,
                      .alive = true,
                      .generation = unused ? 1 : scene->profiles.at[index].generation + 1,
                      .first_shape = NONE,
                      .first_joint = NONE,
                      .next_asleep = index,
                      .first_dormant = NONE};
    update_mass(scene, index);
    update_damping(scene, index);
    assign_velocity(scene, index, def->state.velocity, def->state.angular_velocity);
    if (def->awake || !def->can_sleep || !scene->settings.sleep ||
        !packed_is_zero(scene->bodies.at[index].velocity)) {
        wake_body(scene, index);
    }
    scene->graph_changed = true;
    return index;
}

PhysimStatus physim_body_create(PhysimWorld *world, const PhysimBodyDef *def, PhysimBodyId *body) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    PhysimBodyDef own = physim_body_def();
    const char *problem = read_sized(&own, sizeof own, def) ? body_problem(&own) : UNREADABLE_DEF;
    if (problem) {
        return refuse(world, PHYSIM_INVALID, problem);
    }
    const uint32_t index = NEXT_SLOT(scene, scene->bodies, scene->free_bodies);
    if (index == NONE || !SCENE_RESERVE(scene, scene->profiles, index + 1) ||
        !SCENE_RESERVE(scene, scene->shifts, index + 1)) {
        return world_outcome(world);
    }
    if (index > PHYSIM_MAX_BODIES) {
        return refuse(world, PHYSIM_TOO_LARGE, "too many bodies");
    }
    *body = body_id(scene, add_body(scene, &own));
    return world_outcome(world);
}

void destroy_body(Scene *scene, uint32_t body) {
    set_enabled(scene, body, false);
    if (scene->work.failure == PHYSIM_NO_MEMORY) {
        return;
    }
    if (scene->bodies.at[body].particle) {
        release_particle(scene, body);
    }
    BodyProfile *profile = &scene->profiles.at[body];
    while (profile->first_joint != NONE) {
        destroy_joint(scene, profile->first_joint);
    }
    while (profile->first_shape != NONE) {
        destroy_shape(scene, profile->first_shape);
    }
    profile->alive = false;
    SCENE_PUSH(scene, scene->free_bodies, body);
}

PhysimStatus physim_body_destroy(PhysimWorld *world, PhysimBodyId body) {
    STANDARD_FLOAT_MODE;
    const uint32_t index = body_index(&world->scene, body);
    if (index == NONE) {
        return refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_BODY);
    }
    destroy_body(&world->scene, index);
    return world_outcome(world);
}

PhysimStatus physim_body_state(const PhysimWorld *world, PhysimBodyId body,
                               PhysimBodyState *state) {
    STANDARD_FLOAT_MODE;
    const Scene *scene = &world->scene;
    const uint32_t index = body_index(scene, body);
    if (index == NONE) {
        return PHYSIM_UNKNOWN_ID;
    }
    *state = body_state(scene, index);
    return PHYSIM_OK;
}

bool physim_body_flag(const PhysimWorld *world, PhysimBodyId body, PhysimBodyFlag flag) {
    const uint32_t index = body_index(&world->scene, body);
    if (index == NONE) {
        return false;
    }
    const Body *record = &world->scene.bodies.at[index];
    switch (flag) {
    case PHYSIM_BODY_ENABLED:
        return record->enabled;
    case PHYSIM_BODY_AWAKE:
        return record->awake;
    case PHYSIM_BODY_BULLET:
        return record->bullet;
    case PHYSIM_BODY_WELDING:
        return record->welding;
    case PHYSIM_BODY_CCD_ACTIVE:
        return record->awake && record->ccd_active;
    case PHYSIM_BODY_CAN_SLEEP:
        return record->can_sleep;
    case PHYSIM_BODY_FIXED_ROTATION:
        return world->scene.profiles.at[index].fixed_rotation == ALL_LOCKED;
    }
    return false;
}
