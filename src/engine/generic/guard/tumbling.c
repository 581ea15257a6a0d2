#include "guard/tumbling.h"

#include "guard/policy.h"
#include "scene/turning.h"

static const Body *member_body(const Cluster *cluster, uint32_t member) {
    return &cluster->scene->bodies.at[cluster->members.at[member].body];
}

static DRot rotation_after(const Member *member, DSpin spin, double time) {
    const BodySweep sweep = sweep_of(member->pose, 0, twist_of((DVec){0}, spin));
    return sweep_rotation(&sweep, time);
}

double aim_tumbles(Cluster *cluster, Twist *paths, Twist *free, double time) {
    Twist *tumbles = cluster_twists(cluster, TUMBLE);
    double farthest = 0;
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        const Body *body = member_body(cluster, member);
        if (body_can_tumble(body)) {
            const DSpin spin = twist_angular(twist_sub(paths[member], tumbles[member]));
            const FreeTurn turn =
                body_free_turn(body, cluster->members.at[member].pose.rotation, spin, time);
            const Twist change =
                twist_sub(twist_of((DVec){0}, dspin_sub(turn.path, spin)), tumbles[member]);
            tumbles[member] = twist_add(tumbles[member], change);
            paths[member] = twist_add(paths[member], change);
            free[member] = twist_add(free[member], change);
            farthest = dmax(time * body_motion(body, change), farthest);
        }
    }
    return farthest;
}

DRot end_rotation(const Cluster *cluster, uint32_t member, double time) {
    const Member *own = &cluster->members.at[member];
    return body_is_lopsided(member_body(cluster, member))
               ? rotation_after(own, twist_angular(cluster_twists(cluster, PATH_PUSHED)[member]),
                                time)
               : own->pose.rotation;
}

// A path that has been corrected carries the spin round with it, which keeps its energy.
void finish_tumbles(Cluster *cluster, Twist *paths, double time) {
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        const Member *own = &cluster->members.at[member];
        const Body *body = member_body(cluster, member);
        if (!body_is_lopsided(body)) {
            continue;
        }
        const DRot end = end_rotation(cluster, member, time);
        cluster->problem.weights.at[member] = body_weight(body, end);
        problem_changed(&cluster->problem);
        if (body_can_tumble(body)) {
            const DSpin spin =
                twist_angular(twist_sub(paths[member], cluster_twists(cluster, TUMBLE)[member]));
            const FreeTurn turn = body_free_turn(body, own->pose.rotation, spin, time);
            paths[member] =
                twist_of(twist_linear(paths[member]),
                         spin_carried(turn.end, rotation_after(own, turn.path, time), end));
        }
    }
}

// Where a free body's spin goes in a time, as the body sees it: for one at this rotation.
static DSpin own_spin_after(const Body *body, DRot rotation, DSpin spin, double time) {
    const FreeTurn turn = body_free_turn(body, rotation, spin, time);
    const BodySweep sweep = {.rotation = rotation, .turn = turn.path};
    return spin_carried(turn.end, sweep_rotation(&sweep, time), rotation);
}

// In the body's own frame it follows Euler's equations, and forces add the rest evenly. So it has
// the right energy even where the steady turn of its path is far from its true one.
DSpin tumbling_spin(const Body *body, const Interval *interval, double share, DRot rotation,
                    double dt) {
    const BodySweep *sweep = &interval->sweep;
    const double time = (interval->end - sweep->start) * dt;
    const DSpin first =
        spin_carried(twist_angular(interval->velocity[0]), sweep->rotation, rotation);
    const DSpin last = spin_carried(twist_angular(interval->velocity[1]),
                                    sweep_rotation(sweep, interval->end), rotation);
    if (dspin_size(first) * time < even_tumble) {
        return dspin_add(first, dspin_scale(share, dspin_sub(last, first)));
    }
    const DSpin forced = dspin_sub(last, own_spin_after(body, rotation, first, time));
    return dspin_add(own_spin_after(body, rotation, first, share * time),
                     dspin_scale(share, forced));
}

double cluster_wobble(const Cluster *cluster, const Twist *velocities) {
    double fastest = 0;
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        fastest = dmax(body_wobble(member_body(cluster, member),
                                   cluster->members.at[member].pose.rotation,
                                   twist_angular(velocities[member])),
                       fastest);
    }
    return fastest;
}
