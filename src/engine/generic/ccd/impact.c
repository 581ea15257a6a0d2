#include "ccd/impact.h"

#include <string.h>

enum {
    MOST_ROUNDS = 48,
};

// Slower than this, in m/s, a contact is not closing.
static const double closing_speed = 1e-4;

typedef struct Impact {
    ContactCluster *cluster;
    Twist *velocities;
    double threshold;
    bool dead[SYSTEM_ROWS];     // it has pushed without bouncing, and stays in every later round
    bool bouncing[SYSTEM_ROWS]; // in this round
    double rate[SYSTEM_ROWS];   // before this round
    double given[SYSTEM_ROWS];  // the impulse of all rounds
    double speed[SYSTEM_ROWS];  // the fastest that it was stopped from
} Impact;

// Against a conveyor's surface, so that what the conveyor adds is no part of the impact's energy.
static double row_rate(const Impact *impact, uint32_t i) {
    return system_rate(&impact->cluster->system.rows[i], impact->velocities) -
           impact->cluster->meanings[i].belt_rate;
}

// Notes each row's rate. Returns true if any touching contact is closing.
static bool measure(Impact *impact, bool may_bounce, bool *any_bouncing) {
    const ContactCluster *cluster = impact->cluster;
    bool closing = false;
    *any_bouncing = false;
    for (uint32_t i = 0; i < cluster->system.row_count; i++) {
        const ContactRow *meaning = &cluster->meanings[i];
        const double rate = row_rate(impact, i);
        const bool contact = meaning->role == ROLE_CONTACT && meaning->touching;
        impact->rate[i] = rate;
        impact->bouncing[i] = may_bounce && contact && meaning->restitution > 0 &&
                              rate < -dmax(impact->threshold, closing_speed);
        *any_bouncing |= impact->bouncing[i];
        closing |= contact && rate < -closing_speed && !cluster->system.rows[i].active;
    }
    return closing;
}

static bool takes_part(const Impact *impact, uint32_t i, bool any_bouncing) {
    const ContactRow *meaning = &impact->cluster->meanings[i];
    if (meaning->role == ROLE_CONTACT && meaning->touching) {
        return !any_bouncing || meaning->restitution == 0 || impact->dead[i] ||
               impact->rate[i] < -closing_speed;
    }
    return meaning->touching;
}

static void compress(Impact *impact, bool any_bouncing) {
    System *system = &impact->cluster->system;
    for (uint32_t i = 0; i < system->row_count; i++) {
        row_set(&system->rows[i], impact->cluster->meanings[i].belt_rate, 0, INFINITY);
        system->rows[i].active = takes_part(impact, i, any_bouncing);
    }
    system_solve(system, impact->velocities);
    for (uint32_t i = 0; i < system->row_count; i++) {
        if (system->rows[i].impulse > 0) {
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): resolve_impact() clears it.
            impact->given[i] += system->rows[i].impulse;
            impact->speed[i] = dmax(impact->speed[i], -impact->rate[i]);
        }
    }
}

// Whether a kinematic body has had to yield by a good share of the impact's speed.
static bool is_jammed(const Impact *impact) {
    const System *system = &impact->cluster->system;
    double fastest = 10 * closing_speed;
    for (uint32_t i = 0; i < system->row_count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): measure() has set every rate.
        fastest = system->rows[i].active ? dmax(fastest, fabs(impact->rate[i])) : fastest;
    }
    bool jammed = false;
    for (uint32_t i = 0; i < system->row_count; i++) {
        jammed |= system->rows[i].least_give * system->rows[i].impulse > 0.1 * fastest;
    }
    return jammed;
}

// The work of the rows' impulses is the sum of each times its mean rate.
static void expand(Impact *impact) {
    System *system = &impact->cluster->system;
    const uint32_t members = impact->cluster->member_count;
    double absorbed = 0;
    for (uint32_t i = 0; i < system->row_count; i++) {
        SystemRow *row = &system->rows[i];
        const double rate = row_rate(impact, i);
        absorbed -= row->impulse * (impact->rate[i] + rate) / 2;
        impact->rate[i] = rate;
        impact->dead[i] |= row->impulse > 0 && !impact->bouncing[i];
        if (impact->bouncing[i]) {
            row->low = impact->cluster->meanings[i].restitution * row->impulse;
        }
    }
    Twist compressed[SYSTEM_BODIES];
    memcpy(compressed, impact->velocities, members * sizeof *compressed);
    system_solve(system, impact->velocities);
    double linear = 0;
    double quadratic = 0;
    double most_restitution = 1;
    for (uint32_t i = 0; i < system->row_count; i++) {
        const SystemRow *row = &system->rows[i];
        const double rate = row_rate(impact, i);
        linear += row->impulse * impact->rate[i];
        quadratic += row->impulse * (rate - impact->rate[i]) / 2;
        if (impact->bouncing[i]) {
            most_restitution = dmax(most_restitution, impact->cluster->meanings[i].restitution);
        }
    }
    // Friction or mixed restitutions can give back more than was taken. Then give back just that.
    const double budget = most_restitution * most_restitution * dmax(absorbed, 0);
    double share = 1;
    if (linear + quadratic > budget && quadratic > 0) {
        share = (sqrt(linear * linear + 4 * quadratic * budget) - linear) / (2 * quadratic);
        for (uint32_t member = 0; member < members; member++) {
            impact->velocities[member] =
                twist_lerp(compressed[member], impact->velocities[member], share);
        }
    }
    for (uint32_t i = 0; i < system->row_count; i++) {
        impact->given[i] += share * system->rows[i].impulse;
    }
}

static void report_pushes(const Impact *impact, Scene *scene, Worker *reporter) {
    const ContactCluster *cluster = impact->cluster;
    for (uint32_t i = 0; i < cluster->system.row_count; i++) {
        const ContactRow *meaning = &cluster->meanings[i];
        const SystemRow *row = &cluster->system.rows[i];
        if (meaning->role != ROLE_CONTACT || !(row->impulse > 0)) {
            continue;
        }
        const Piece *pieces[2] = {&scene->pieces.at[meaning->piece[SIDE_A]],
                                  &scene->pieces.at[meaning->piece[SIDE_B]]};
        const Side first = pieces[SIDE_A]->shape < pieces[SIDE_B]->shape ? SIDE_A : SIDE_B;
        PhysimEvent event = shape_event(scene, PHYSIM_EVENT_CONTACT_BEGIN, pieces[first]->shape,
                                        pieces[side_opposite(first)]->shape);
        event.normal = dvec_scale(first == SIDE_A ? 1 : -1, meaning->normal);
        event.point = meaning->point;
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): measure() has set every rate.
        event.size = dmax(-impact->rate[i], 0);
        SCENE_PUSH(scene, reporter->events, event);
    }
}

static void record_blows(const Impact *impact, Scene *scene, double time) {
    for (uint32_t i = 0; i < impact->cluster->system.row_count; i++) {
        const ContactRow *meaning = &impact->cluster->meanings[i];
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it was cleared.
        if (meaning->role == ROLE_CONTACT && impact->given[i] > 0) {
            SCENE_PUSH(scene, scene->step.blows,
                       (Blow){{meaning->piece[SIDE_A], meaning->piece[SIDE_B]},
                              time,
                              (float)impact->speed[i],
                              (float)impact->given[i],
                              meaning->point,
                              meaning->normal});
        }
    }
}

void resolve_impact(ContactCluster *cluster, Scene *scene, Twist *velocities, double time,
                    Worker *reporter) {
    Impact impact; // too large to clear for every event
    impact.cluster = cluster;
    impact.velocities = velocities;
    impact.threshold = scene->settings.restitution_threshold;
    for (uint32_t i = 0; i < cluster->system.row_count; i++) {
        impact.dead[i] = cluster->system.rows[i].active = false;
        impact.given[i] = impact.speed[i] = 0;
    }
    bool any_bouncing = true;
    bool jammed = false; // nothing bounces out of a jam
    for (int round = 0; round < MOST_ROUNDS && any_bouncing && !jammed; round++) {
        if (!measure(&impact, round + 1 < MOST_ROUNDS, &any_bouncing) && round > 0) {
            break;
        }
        compress(&impact, any_bouncing);
        if (scene->settings.contact_events) {
            report_pushes(&impact, scene, reporter);
        }
        jammed = is_jammed(&impact);
        if (any_bouncing && !jammed) {
            expand(&impact);
        }
    }
    record_blows(&impact, scene, time);
    scene->step.counts[PHYSIM_COUNT_SOLVES] += cluster->system.passes;
    cluster->system.passes = 0;
}
