#include "soft/pace.h"

enum {
    LEAST_DIVISION = 8, // of each of the method's sub-steps
    MOST_DIVISION = 32, // past which gravity is lost in a float's rounding
    // Links and cells times divisions, past which an island is too dear to divide further.
    MOST_WORK = 1 << 18,
};

// Halving the sub-step leaves a quarter of the strain, so these two are well apart.
static const float most_strain = 0x1p-8F;
static const float least_strain = 0x1p-12F;

// In shares a second. What is taken back leaves a speed, so it is slow.
static const double recovery_rate = 6;

// The share of a link that anything may travel in a sub-step. A harder blow would fold the lattice.
static const float most_travel = 0.125F;

// What a load that arrives at rest makes of its weight.
static const float sudden_load = 4;

static float speed_of(const Body *body) {
    return vec_length(packed_linear(body->velocity)) +
           spin_size(packed_angular(body->velocity)) * body->reach;
}

static float weight_of(const Scene *scene, const Body *body) {
    return vec_length(packed_linear(body_acceleration(scene, body))) *
           inverse_of(body->inverse_mass);
}

// For the speeds and the weights that are about, before any has strained it.
static float substeps_foreseen(const Scene *scene, uint32_t soft) {
    const KeyArray *neighbors = &scene->fabrics->neighbors;
    const float link = scene->fabrics->of.at[soft].mean_link;
    float speed = 0;
    float weight = 0;
    float inverse_mass = 0;
    FOR_EACH_IN (scene->soft_bodies.at[soft].particles, i) {
        const Body *body = live_particle(scene, i);
        if (!body) {
            continue;
        }
        speed = maxf(speed, speed_of(body));
        inverse_mass = maxf(inverse_mass, body->inverse_mass);
        const uint32_t index = scene->particles.at[i];
        FOR_EACH_JOINT (scene, index, joint) {
            const uint32_t other = joint_other(&scene->joints.at[joint], index);
            weight = maxf(weight, weight_of(scene, &scene->bodies.at[other]));
        }
    }
    for (uint32_t i = keys_lower_bound(neighbors, key_of(soft, 0));
         i < neighbors->count && neighbors->at[i] < key_of(soft, OTHER_FACET); i++) {
        const Body *body = &scene->bodies.at[scene->pieces.at[key_low(neighbors->at[i])].body];
        speed = maxf(speed, speed_of(body));
        weight = maxf(weight, weight_of(scene, body));
    }
    return scene->step.dt * maxf(speed / (most_travel * link),
                                 sqrtf(sudden_load * weight * inverse_mass / (most_strain * link)));
}

static uint32_t substeps_for_strain(const SoftBody *soft) {
    return soft->strain > most_strain    ? 2 * soft->substeps
           : soft->strain < least_strain ? soft->substeps / 2
                                         : soft->substeps;
}

PhysimMethod soft_island_method(const Scene *scene) {
    PhysimMethod method = scene->settings.method;
    if (method.solver != PHYSIM_SOLVER_SOFT) {
        const PhysimMethod usual = physim_method(PHYSIM_PRESET_CLAMP);
        method.solver = usual.solver;
        method.substeps = usual.substeps;
        method.contact_hz = usual.contact_hz;
        method.contact_damping = usual.contact_damping;
        method.joint_hz = usual.joint_hz;
        method.joint_damping = usual.joint_damping;
        method.push_speed = usual.push_speed;
    }
    return method;
}

Pace pace_for(const Scene *scene, const uint64_t *members, uint32_t count) {
    const PhysimMethod method = soft_island_method(scene);
    uint64_t size = 0;
    float wanted = 0;
    for (uint32_t i = 0; i < count; i++) {
        const SoftBody *soft = &scene->soft_bodies.at[key_low(members[i])];
        size += (uint64_t)soft->links.count + soft->cells.count;
        wanted = maxf(wanted, (float)substeps_for_strain(soft));
    }
    for (uint32_t i = 0; i < count && 2 * size * LEAST_DIVISION <= MOST_WORK; i++) {
        wanted = maxf(wanted, substeps_foreseen(scene, key_low(members[i])));
    }
    uint32_t division = LEAST_DIVISION;
    while ((float)(division * method.substeps) < wanted && division < MOST_DIVISION &&
           2 * size * division <= MOST_WORK) {
        division *= 2;
    }
    const uint32_t substeps = division * method.substeps;
    const double h = scene->step.exact_dt / substeps;
    return (Pace){substeps, (float)h, (float)dmin(recovery_rate * h, 0.5 / substeps),
                  (float)(method.push_speed * h)};
}
