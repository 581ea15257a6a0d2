#include "soft/particles.h"

enum {
    DAMPING_LANE = 3,
};

// Rigid links have no damping of their own, and a rope of them would sway for ever. So all motion
// that changes such a body's shape fades by this much a second, and by its `damping` (Müller and
// others, "Position based dynamics").
static const double least_settling = 1;

static const Quad axes_only = {1, 1, 1, 0};

static DVec anchor_of(const Scene *scene, SoftRun particles) {
    FOR_EACH_IN (particles, particle) {
        if (live_particle(scene, particle)) {
            return live_particle(scene, particle)->center;
        }
    }
    return (DVec){0};
}

void load_particles(SoftIsland *island, uint32_t soft) {
    Scene *scene = island->scene;
    Fabrics *fabrics = island->fabrics;
    Fabric *fabric = &fabrics->of.at[soft];
    const SoftRun particles = scene->soft_bodies.at[soft].particles;
    const float h = island->pace.h;
    fabric->anchor = anchor_of(scene, particles);
    fabric->free = true;
    fabric->driven = false;
    fabric->held_energy = 0;
    fabric->drift = (Twist){0};
    const Body missing = {.center = fabric->anchor};
    FOR_EACH_IN (particles, particle) {
        const Body *live = live_particle(scene, particle);
        const Body *body = live ? live : &missing;
        const bool dynamic = body_is_dynamic(body);
        fabrics->origins.at[particle] = body->center;
        fabrics->starts.at[particle] = quad_from(vec_from(dvec_sub(body->center, fabric->anchor)));
        // As if a sub-step had just brought it here.
        fabrics->moves.at[particle] = h * quad_from(packed_linear(body->velocity));
        fabrics->befores.at[particle] = -fabrics->moves.at[particle];
        fabrics->places.at[particle] = quad_of(0);
        fabrics->kicks.at[particle] =
            h * h * quad_from(packed_linear(body_acceleration(scene, body)));
        fabrics->kicks.at[particle][DAMPING_LANE] = 1 / (1 + h * body->linear_damping);
        fabrics->inverse_masses.at[particle] = dynamic ? body->inverse_mass : 0;
        fabrics->masses.at[particle] = dynamic ? inverse_of(body->inverse_mass) : 0;
        fabric->free &= dynamic;
        const uint32_t index = scene->particles.at[particle];
        if (dynamic && body->jointed) {
            SCENE_PUSH(scene, island->jointed,
                       (JointedParticle){particle, island->plan->nodes.at[index].slot});
        } else if (!dynamic && !packed_is_zero(body->velocity)) {
            scene->bodies.at[fabric->host].rest_time = 0;
            fabric->driven = true;
        }
    }
}

// It is exactly zero if there was none.
static inline Quad correction_of(Quad before, Quad move, Quad place) {
    return place - (before + move);
}

void predict_particles(const SoftIsland *island, uint32_t soft) {
    const Fabrics *fabrics = island->fabrics;
    Quad *restrict befores = fabrics->befores.at;
    Quad *restrict moves = fabrics->moves.at;
    Quad *restrict places = fabrics->places.at;
    const Quad *restrict kicks = fabrics->kicks.at;
    FOR_EACH_IN (island->scene->soft_bodies.at[soft].particles, i) {
        const Quad last = moves[i] + correction_of(befores[i], moves[i], places[i]);
        moves[i] = (last + axes_only * kicks[i]) * kicks[i][DAMPING_LANE];
        befores[i] = places[i];
        places[i] = befores[i] + moves[i];
    }
}

void follow_joints(const SoftIsland *island) {
    const Fabrics *fabrics = island->fabrics;
    for (uint32_t i = 0; i < island->jointed.count; i++) {
        const JointedParticle own = island->jointed.at[i];
        const Quad before = fabrics->befores.at[own.particle];
        const Quad move = island->pace.h * quad_from(packed_linear(island->velocities[own.slot]));
        fabrics->moves.at[own.particle] = move;
        fabrics->places.at[own.particle] = before + move;
        island->shifts[own.slot] = packed_of(quad_vec(before), (Spin){0}, 0);
    }
}

static Quad particle_correction(const Fabrics *fabrics, uint32_t particle) {
    return correction_of(fabrics->befores.at[particle], fabrics->moves.at[particle],
                         fabrics->places.at[particle]);
}

void pull_joints(const SoftIsland *island) {
    for (uint32_t i = 0; i < island->jointed.count; i++) {
        const JointedParticle own = island->jointed.at[i];
        const Quad change = particle_correction(island->fabrics, own.particle) / island->pace.h;
        island->velocities[own.slot] =
            packed_add(island->velocities[own.slot], packed_of(quad_vec(change), (Spin){0}, 0));
    }
}

void note_drift(const SoftIsland *island, uint32_t soft) {
    const Fabrics *fabrics = island->fabrics;
    Fabric *fabric = &fabrics->of.at[soft];
    if (!fabric->free) {
        return;
    }
    Quad linear = quad_of(0);
    Quad crossed = quad_of(0);
    FOR_EACH_IN (island->scene->soft_bodies.at[soft].particles, i) {
        const Quad push = fabrics->masses.at[i] * particle_correction(fabrics, i);
        linear += push;
        crossed += quad_cross_parts(fabrics->starts.at[i] + fabrics->befores.at[i], push);
    }
    fabric->drift =
        twist_add_scaled(fabric->drift, 1 / (double)island->pace.h,
                         twist_of(dvec_from(quad_vec(linear)), dspin_from(spin_of_parts(crossed))));
}

static DVec end_place(const Fabrics *fabrics, uint32_t particle) {
    return dvec_from(quad_vec(fabrics->starts.at[particle] + fabrics->places.at[particle]));
}

// For one that is live.
static Vec end_velocity(const SoftIsland *island, uint32_t particle) {
    const Fabrics *fabrics = island->fabrics;
    const uint32_t body = island->scene->particles.at[particle];
    if (island->jointed.count > 0 && fabrics->masses.at[particle] > 0 &&
        island->scene->bodies.at[body].jointed) {
        return packed_linear(island->velocities[island->plan->nodes.at[body].slot]);
    }
    return quad_vec((fabrics->moves.at[particle] + particle_correction(fabrics, particle)) /
                    island->pace.h);
}

// A soft body as if it were rigid, at the end of the step.
typedef struct Bulk {
    double mass;
    DVec center; // from its anchor
    PointInertia inertia;
    Twist momentum; // about its anchor
} Bulk;

// A pin outweighs all the rest.
static double bulk_mass(const SoftIsland *island, uint32_t particle, double pin_mass) {
    const float own = island->fabrics->masses.at[particle];
    return own > 0 ? own : live_particle(island->scene, particle) ? pin_mass : 0;
}

static Bulk bulk_of(const SoftIsland *island, SoftRun particles) {
    const Fabrics *fabrics = island->fabrics;
    double pin_mass = 0;
    FOR_EACH_IN (particles, i) {
        pin_mass += 0x1p10 * fabrics->masses.at[i];
    }
    Bulk bulk = {0};
    FOR_EACH_IN (particles, i) {
        const double mass = bulk_mass(island, i, pin_mass);
        const DVec place = end_place(fabrics, i);
        const DVec momentum =
            mass > 0 ? dvec_scale(mass, dvec_from(end_velocity(island, i))) : (DVec){0};
        bulk.mass += mass;
        bulk.center = dvec_add_scaled(bulk.center, mass, place);
        bulk.inertia = add_point_inertia(bulk.inertia, mass, place);
        bulk.momentum = twist_add(bulk.momentum, twist_of(momentum, dvec_cross(place, momentum)));
    }
    bulk.center = dvec_divided(bulk.center, bulk.mass);
    bulk.inertia = add_point_inertia(bulk.inertia, -bulk.mass, bulk.center);
    return bulk;
}

// The rigid motion that has these momenta. Both are about its anchor.
static Twist bulk_velocity(const Bulk *bulk, Twist momentum) {
    const DSpin spin = spin_for_momentum(
        bulk->inertia,
        dspin_sub(twist_angular(momentum), dvec_cross(bulk->center, twist_linear(momentum))));
    return twist_of(
        dvec_sub(dvec_divided(twist_linear(momentum), bulk->mass), dspin_cross(spin, bulk->center)),
        spin);
}

void store_particles(const SoftIsland *island, uint32_t soft) {
    const Scene *scene = island->scene;
    const Fabrics *fabrics = island->fabrics;
    const Fabric *fabric = &fabrics->of.at[soft];
    const SoftBody *record = &scene->soft_bodies.at[soft];
    const float max_speed = (float)scene->settings.method.max_speed;
    const double rate = record->hz > 0 ? 0 : least_settling + record->damping;
    const double kept = 1 / (1 + rate * scene->step.exact_dt);
    Twist added = {0};
    if (fabric->free || rate > 0) {
        const Bulk bulk = bulk_of(island, record->particles);
        added = bulk_velocity(
            &bulk, twist_add_scaled(twist_scale(1 - kept, bulk.momentum), -1, fabric->drift));
    }
    FOR_EACH_IN (record->particles, i) {
        if (fabrics->masses.at[i] == 0) {
            continue;
        }
        const DVec rigid =
            dvec_add(twist_linear(added), dspin_cross(twist_angular(added), end_place(fabrics, i)));
        Vec velocity = vec_from(dvec_add_scaled(rigid, kept, dvec_from(end_velocity(island, i))));
        if (max_speed > 0 && vec_length(velocity) > max_speed) {
            velocity = vec_scale(max_speed / vec_length(velocity), velocity);
        }
        const uint32_t slot = island->plan->nodes.at[scene->particles.at[i]].slot;
        island->velocities[slot] = packed_of(velocity, (Spin){0}, 0);
        island->shifts[slot] = packed_of(quad_vec(fabrics->places.at[i]), (Spin){0}, 0);
    }
}
