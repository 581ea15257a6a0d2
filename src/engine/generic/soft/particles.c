#include "soft/particles.h"

enum {
    DAMPING_LANE = 3,
};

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

// The rigid motion about `center` that has the drift's momenta.
static Twist drift_velocity(const SoftIsland *island, uint32_t soft, DVec *center) {
    const Fabrics *fabrics = island->fabrics;
    const SoftRun particles = island->scene->soft_bodies.at[soft].particles;
    const Twist drift = fabrics->of.at[soft].drift;
    double mass = 0;
    DVec moment = {0};
    FOR_EACH_IN (particles, i) {
        mass += fabrics->masses.at[i];
        moment = dvec_add_scaled(moment, fabrics->masses.at[i], end_place(fabrics, i));
    }
    *center = dvec_divided(moment, mass);
    PointInertia inertia = {0};
    FOR_EACH_IN (particles, i) {
        inertia = add_point_inertia(inertia, fabrics->masses.at[i],
                                    dvec_sub(end_place(fabrics, i), *center));
    }
    const DSpin own = dspin_sub(twist_angular(drift), dvec_cross(*center, twist_linear(drift)));
    return twist_of(dvec_divided(twist_linear(drift), mass), spin_for_momentum(inertia, own));
}

void store_particles(const SoftIsland *island, uint32_t soft) {
    const Scene *scene = island->scene;
    const Fabrics *fabrics = island->fabrics;
    const bool free = fabrics->of.at[soft].free;
    const float max_speed = (float)scene->settings.method.max_speed;
    DVec center = {0};
    const Twist drift = free ? drift_velocity(island, soft, &center) : (Twist){0};
    FOR_EACH_IN (scene->soft_bodies.at[soft].particles, i) {
        const uint32_t body = scene->particles.at[i];
        if (body == NONE || !node_is_dynamic(&island->plan->nodes.at[body])) {
            continue;
        }
        const uint32_t slot = island->plan->nodes.at[body].slot;
        Vec velocity = island->jointed.count > 0 && scene->bodies.at[body].jointed
                           ? packed_linear(island->velocities[slot])
                           : quad_vec((fabrics->moves.at[i] + particle_correction(fabrics, i)) /
                                      island->pace.h);
        if (free) {
            const DVec arm = dvec_sub(end_place(fabrics, i), center);
            velocity = vec_sub(
                velocity,
                vec_from(dvec_add(twist_linear(drift), dspin_cross(twist_angular(drift), arm))));
        }
        if (max_speed > 0 && vec_length(velocity) > max_speed) {
            velocity = vec_scale(max_speed / vec_length(velocity), velocity);
        }
        island->velocities[slot] = packed_of(velocity, (Spin){0}, 0);
        island->shifts[slot] = packed_of(quad_vec(fabrics->places.at[i]), (Spin){0}, 0);
    }
}
