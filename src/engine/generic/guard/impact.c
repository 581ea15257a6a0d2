#include "guard/impact.h"

#include "guard/policy.h"

typedef struct Round {
    bool closing, bouncing, orderly; // something is; and its order matters
} Round;

static double least_closing(const Cluster *cluster) {
    return least_impact(cluster->scene, cluster->thinnest);
}

bool will_rebound(const Scene *scene, const RowMeaning *meaning, double rate) {
    return meaning->contact.restitution > SLIGHT_RESTITUTION &&
           rate < -scene->settings.restitution_threshold;
}

static Round measure(Cluster *cluster, const Twist *velocities, Bouncing bouncing) {
    const double least = least_closing(cluster);
    const double threshold = dmax(cluster->scene->settings.restitution_threshold, least);
    Round round = {0};
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        RowMeaning *meaning = &cluster->meanings.at[i];
        const Constraint *row = &cluster->problem.rows.at[i];
        meaning->bouncing = false;
        if (!meaning->touching || meaning->role == ROW_SPRING) {
            continue;
        }
        meaning->rate = constraint_rate(row, velocities) - meaning->belt_rate;
        if (meaning->role == ROW_CONTACT) {
            meaning->bouncing = bouncing != BOUNCE_NONE && meaning->contact.restitution > 0 &&
                                meaning->rate < -threshold;
            round.bouncing |= meaning->bouncing;
            round.orderly |= meaning->bouncing && !meaning->plastic;
        }
        round.closing |=
            !row->active && meaning->role != ROW_FRICTION && meaning->role != ROW_MOTOR &&
            (meaning->role == ROW_RIGID ? fabs(meaning->rate) : -meaning->rate) > least;
    }
    return round;
}

// While something bounces, an elastic contact waits until the blow reaches it.
static void compress(Cluster *cluster, Twist *velocities, bool bouncing) {
    const double least = least_closing(cluster);
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        Constraint *row = &cluster->problem.rows.at[i];
        constraint_set(row, meaning->belt_rate, meaning->role == ROW_RIGID ? -INFINITY : 0,
                       INFINITY);
        row->impulse = 0;
        row->active = meaning->touching && meaning->role <= ROW_LIMIT &&
                      (meaning->role != ROW_CONTACT || !bouncing || meaning->plastic ||
                       meaning->rate < -least);
        if (meaning->role == ROW_FRICTION) {
            row->active = row[-1].active || (row->normal_rows > 1 && row[-2].active);
        } else if (meaning->role == ROW_MOTOR) {
            cluster_hold_motor(cluster, i, velocities);
        }
    }
    cluster_solve(cluster, velocities);
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        RowMeaning *meaning = &cluster->meanings.at[i];
        meaning->blow += cluster->problem.rows.at[i].impulse;
        if (meaning->role == ROW_CONTACT && cluster->problem.rows.at[i].impulse > 0) {
            meaning->contact.hit_speed = maxf(meaning->contact.hit_speed, (float)-meaning->rate);
        }
    }
}

// The work of the rows' impulses is the sum of each times its mean rate. Returns what they
// absorbed, times the square of any restitution above one.
static double begin_expansion(Cluster *cluster, const Twist *velocities) {
    double absorbed = 0;
    double most_restitution = 1;
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        RowMeaning *meaning = &cluster->meanings.at[i];
        Constraint *row = &cluster->problem.rows.at[i];
        if (!row->active) {
            continue;
        }
        const double rate = constraint_rate(row, velocities) - meaning->belt_rate;
        absorbed -= row->impulse * (meaning->rate + rate) / 2;
        meaning->rate = rate;
        meaning->plastic |= row->impulse > 0 && !meaning->bouncing;
        if (meaning->bouncing) {
            row->low = dmax(meaning->contact.restitution * row->impulse, 0);
            most_restitution = dmax(most_restitution, meaning->contact.restitution);
        }
        row->impulse = meaning->bouncing ? row->low : 0;
    }
    return most_restitution * most_restitution * dmax(absorbed, 0);
}

static void expand(Cluster *cluster, Twist *velocities) {
    const double budget = begin_expansion(cluster, velocities);
    Twist *compressed = cluster_twists(cluster, TWIST_SPARE);
    cluster_copy(cluster, compressed, velocities);
    cluster_solve(cluster, velocities);
    double linear = 0;
    double quadratic = 0;
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        const Constraint *row = &cluster->problem.rows.at[i];
        if (row->impulse != 0) {
            const double before = cluster->meanings.at[i].rate;
            const double rate =
                constraint_rate(row, velocities) - cluster->meanings.at[i].belt_rate;
            linear += row->impulse * before;
            quadratic += row->impulse * (rate - before) / 2;
        }
    }
    // Friction or mixed restitutions can give back more than was taken. Then give back just that.
    double share = 1;
    if (linear + quadratic > budget && quadratic > 0) {
        share = (sqrt(linear * linear + 4 * quadratic * budget) - linear) / (2 * quadratic);
        for (uint32_t member = 0; member < cluster->members.count; member++) {
            velocities[member] = twist_lerp(compressed[member], velocities[member], share);
        }
    }
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        cluster->meanings.at[i].blow += share * cluster->problem.rows.at[i].impulse;
    }
}

bool resolve_cluster_impact(Cluster *cluster, Twist *velocities, Bouncing bouncing) {
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        RowMeaning *meaning = &cluster->meanings.at[i];
        cluster->problem.rows.at[i].active = meaning->pending = false;
        meaning->blow = 0;
        if (meaning->role == ROW_CONTACT) {
            meaning->contact.hit_speed = 0;
            meaning->plastic =
                bouncing != BOUNCE_IN_TURN || meaning->contact.restitution <= SLIGHT_RESTITUTION;
        }
    }
    for (int done = 0;; done++) {
        const Round round = measure(cluster, velocities, bouncing);
        if (!round.closing) {
            return done > 0;
        }
        // Leaving a blow to the next event costs some depth, which a sinking contact cannot spare.
        if (done >= IMPACT_ROUNDS && round.orderly && !cluster->sinking) {
            for (uint32_t i = 0; i < cluster->meanings.count; i++) {
                cluster->meanings.at[i].pending = cluster->meanings.at[i].bouncing;
            }
            return true;
        }
        compress(cluster, velocities, round.bouncing && done < IMPACT_ROUNDS);
        if (round.bouncing) {
            expand(cluster, velocities);
        }
        if (!round.bouncing || done >= IMPACT_ROUNDS) {
            return true;
        }
    }
}
