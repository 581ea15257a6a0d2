// Making, reading and destroying bodies.
#include "engine/2d/scene/place.h"
#include "engine/2d/scene/sleep.h"
#include "engine/2d/world/world.h"

uint32_t body_index(const Scene *scene, PhysimBodyId id) {
    const bool known = id.index < scene->profiles.count - 1 &&
                       scene->profiles.at[id.index + 1].alive &&
                       scene->profiles.at[id.index + 1].generation == id.generation;
    return known ? id.index + 1 : NONE;
}

void note_disturbed(Scene *scene, uint32_t body) {
    if (scene->settings.stepped && scene->shifts.at[body][SWING] != INFINITY &&
        SCENE_PUSH(scene, scene->shifted, body)) {
        scene->shifts.at[body][SWING] = INFINITY;
    }
}

static PhysimMass total_mass(const Scene *scene, const BodyProfile *profile) {
    PhysimMass total = {0};
    for (uint32_t shape = profile->first_shape; shape != NONE;
         shape = scene->shapes.at[shape].next) {
        total = mass_sum(total, scene->shapes.at[shape].mass);
    }
    if (total.mass == 0) {
        total = (PhysimMass){.mass = 1};
    }
    if (profile->has_mass) {
        total.inertia *= profile->given.mass / total.mass;
        total.mass = profile->given.mass;
    }
    total.inertia = profile->has_inertia ? profile->given.inertia : total.inertia;
    total.inertia = profile->fixed_rotation ? 0 : total.inertia;
    total.center = profile->has_center ? profile->given.center : total.center;
    return total;
}

static void measure_pieces(Scene *scene, uint32_t body) {
    Body *record = &scene->bodies.at[body];
    record->reach = 0;
    // A body with no shapes still has a spin, which must keep it awake.
    record->extent = record->first_piece == NONE ? 1 : 0;
    float inner_radius = INFINITY;
    FOR_EACH_PIECE (scene, body, index) {
        Piece *piece = &scene->pieces.at[index];
        const Hull *hull = piece_hull(scene, index);
        piece->offset = dvec_sub(piece->centroid, scene->profiles.at[body].mass.center);
        for (uint32_t i = 0; i < hull->convex.count; i++) {
            const float reach = (float)dvec_length(dvec_add(piece->offset, hull->exact[i]));
            record->reach = maxf(record->reach, reach);
            record->extent = maxf(record->extent, reach + hull->convex.radius);
        }
        if (!piece_has(scene, index, PIECE_TERRAIN) && hull->convex.inner_radius > 0) {
            inner_radius = minf(inner_radius, hull->convex.inner_radius);
        }
    }
    record->inner_radius = inner_radius < INFINITY ? inner_radius : 0;
}

static float inverse_of(double value) {
    return value > 0 ? (float)dclamp(1 / value, 1e-30, 1e30) : 0;
}

void update_mass(Scene *scene, uint32_t body) {
    Body *record = &scene->bodies.at[body];
    BodyProfile *profile = &scene->profiles.at[body];
    if (record->type == PHYSIM_BODY_STATIC) {
        return;
    }
    if (body_is_dynamic(record)) {
        profile->origin = body_state(scene, body).position;
        record->displaced = false;
        const DVec before = profile->mass.center;
        profile->mass = total_mass(scene, profile);
        record->off_center = profile->mass.center.x != 0 || profile->mass.center.y != 0;
        record->inverse_mass = inverse_of(profile->mass.mass);
        record->inverse_inertia = inverse_of(profile->mass.inertia);
        record->center =
            dvec_add(profile->origin, dvec_rotate(record->rotation, profile->mass.center));
        const DVec moved = dvec_rotate(record->rotation, dvec_sub(profile->mass.center, before));
        record->velocity +=
            record->velocity[ANGULAR] * (Quad){(float)-moved.y, (float)moved.x, 0, 0};
    }
    measure_pieces(scene, body);
    FOR_EACH_JOINT (scene, body, index) {
        Joint *joint = &scene->joints.at[index];
        const Side side = joint->body[SIDE_A] == body ? SIDE_A : SIDE_B;
        joint->arm[side] = dvec_sub(joint->anchor[side], profile->mass.center);
    }
}

static const char *body_problem(const PhysimBodyDef *def) {
    const PhysimBodyState *state = &def->state;
    if ((uint32_t)def->type > PHYSIM_BODY_DYNAMIC) {
        return "unknown body type";
    }
    if (!(dvec_is_usable(state->position) && is_usable(state->angle) &&
          dvec_is_usable(state->velocity) && is_usable(state->angular_velocity) &&
          is_usable(def->gravity_scale))) {
        return "a number of the body is not finite, or is too large";
    }
    if (!(is_usable_size(def->linear_damping) && is_usable_size(def->angular_damping))) {
        return "damping must be finite and not negative";
    }
    if ((def->has_mass && !(def->mass.mass > 0 && isfinite(def->mass.mass))) ||
        (def->has_inertia && !(def->mass.inertia >= 0 && isfinite(def->mass.inertia))) ||
        (def->has_center && !dvec_is_usable(def->mass.center))) {
        return "mass must be above zero, inertia not negative, and both and the centre finite";
    }
    return NULL;
}

static Body body_from(const PhysimBodyDef *def) {
    const bool dynamic = def->type == PHYSIM_BODY_DYNAMIC;
    return (Body){.center = def->state.position,
                  .angle = def->state.angle,
                  .rotation = trig_cos_sin(def->state.angle),
                  .gravity_scale = (float)def->gravity_scale,
                  .linear_damping = dynamic ? (float)def->linear_damping : 0,
                  .angular_damping = dynamic ? (float)def->angular_damping : 0,
                  .first_piece = NONE,
                  .type = def->type,
                  .enabled = def->enabled,
                  .can_sleep = def->can_sleep,
                  .bullet = def->bullet,
                  .welding = def->welding};
}

void assign_velocity(Scene *scene, uint32_t body, DVec velocity, double angular_velocity) {
    Body *record = &scene->bodies.at[body];
    const bool turns = !(body_is_dynamic(record) && scene->profiles.at[body].fixed_rotation);
    if (record->type != PHYSIM_BODY_STATIC) {
        record->velocity =
            (Quad){(float)velocity.x, (float)velocity.y, turns ? (float)angular_velocity : 0, 0};
    }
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
    const bool unused = TAKE_SLOT(scene->bodies, scene->free_bodies);
    scene->profiles.count = scene->shifts.count = scene->bodies.count;
    scene->bodies.at[index] = body_from(&own);
    scene->shifts.at[index] = quad_of(0);
    scene->profiles.at[index] =
        (BodyProfile){.origin = own.state.position,
                      .given = own.mass,
                      .has_mass = own.has_mass,
                      .has_inertia = own.has_inertia,
                      .has_center = own.has_center,
                      .fixed_rotation = own.fixed_rotation,
                      .alive = true,
                      .generation = unused ? 1 : scene->profiles.at[index].generation + 1,
                      .first_shape = NONE,
                      .first_joint = NONE,
                      .next_asleep = index,
                      .first_dormant = NONE};
    update_mass(scene, index);
    assign_velocity(scene, index, own.state.velocity, own.state.angular_velocity);
    if (own.awake || !own.can_sleep || !scene->settings.sleep ||
        !quad_is_zero(scene->bodies.at[index].velocity)) {
        wake_body(scene, index);
    }
    scene->graph_changed = true;
    *body = body_id(scene, index);
    return world_outcome(world);
}

PhysimStatus physim_body_destroy(PhysimWorld *world, PhysimBodyId body) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    const uint32_t index = body_index(scene, body);
    if (index == NONE) {
        return refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_BODY);
    }
    set_enabled(scene, index, false);
    if (scene->work.failure == PHYSIM_NO_MEMORY) {
        return world_outcome(world);
    }
    BodyProfile *profile = &scene->profiles.at[index];
    while (profile->first_joint != NONE) {
        destroy_joint(scene, profile->first_joint);
    }
    while (profile->first_shape != NONE) {
        destroy_shape(scene, profile->first_shape);
    }
    profile->alive = false;
    SCENE_PUSH(scene, scene->free_bodies, index);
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

PhysimStatus physim_body_mass(const PhysimWorld *world, PhysimBodyId body, PhysimMass *mass) {
    const uint32_t index = body_index(&world->scene, body);
    if (index == NONE) {
        return PHYSIM_UNKNOWN_ID;
    }
    *mass = world->scene.profiles.at[index].mass;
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
    }
    return false;
}
