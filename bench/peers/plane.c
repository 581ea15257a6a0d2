#include "plane.h"

#include <stdlib.h>

enum {
    PEER_POLYGON_VERTICES = 8,
};

typedef struct Cutting {
    const ScenarioShape *shape;
    Error *error;
} Cutting;

static const Scenario *scenario;
static PhysimMass *masses;

uint32_t peer_dimensions(void) {
    return 2;
}

bool peer_open(const PeerSetup *given, Error *error) {
    PeerSetup setup = *given;
    scenario = setup.scenario;
    setup.masses = masses = calloc((size_t)scenario->bodies.count + 1, sizeof *masses);
    Model model = {0};
    const bool ok = masses && model_build(&model, scenario);
    for (uint32_t i = 0; ok && i < model.solids.count; i++) {
        masses[i] = model.solids.at[i].mass;
    }
    model_free(&model);
    return ok ? peer_create_world(&setup, error) : error_no_memory(error);
}

void peer_close(void) {
    peer_destroy_world();
    free(masses);
}

static bool create_core(void *context, const Core *core) {
    const Cutting *cutting = context;
    return peer_create_core(cutting->shape, core, cutting->error);
}

bool peer_add_body(uint32_t body, Error *error) {
    const ScenarioBody *own = &scenario->bodies.at[body];
    if (!peer_create_body(body, error)) {
        return false;
    }
    for (uint32_t i = 0; i < own->shape_count; i++) {
        Cutting cutting = {&scenario->shapes.at[own->first_shape + i], error};
        if (!cores_visit(&cutting.shape->def, PEER_POLYGON_VERTICES, create_core, &cutting)) {
            return error->kind == ERROR_NONE && error_no_memory(error);
        }
    }
    peer_finish_body(body);
    return true;
}

bool peer_add_joint(uint32_t joint, Error *error) {
    return peer_create_joint(joint, &scenario->joints.at[joint].def, error);
}

bool peer_change_joint(uint32_t joint, Error *error) {
    return peer_update_joint(joint, &scenario->joints.at[joint].def, error);
}

void peer_change_gravity(PhysimVec3 gravity) {
    peer_set_gravity(vec3_in_plane(gravity));
}

void peer_move(const ScenarioEvent *event, BodyState *state) {
    const PhysimMass *mass = &masses[event->index];
    PhysimBodyState *own = &state->plane;
    *own = event_set_state(event, scenario->hz, *own);
    if (event->has_position || event->has_angle) {
        peer_teleport(event->index, own->position, own->angle);
    }
    const DVec center =
        dvec_add(own->position, dvec_rotate(trig_cos_sin(own->angle), mass->center));
    mass_apply_impulse(mass, center, event, own);
    peer_set_velocity(event->index, own->velocity, own->angular_velocity);
}

void peer_load(uint32_t body, PhysimVec3 force, PhysimVec3 torque) {
    peer_push(body, vec3_in_plane(force), torque.z);
}

Physim3Reaction peer_strain(uint32_t joint, double dt) {
    const PhysimReaction reaction = peer_reaction(joint, dt);
    return (Physim3Reaction){vec2_in_space(reaction.force), {0, 0, reaction.torque}};
}

void peer_state(uint32_t body, double dt, BodyState *state) {
    peer_read(body, dt, &state->plane);
}
