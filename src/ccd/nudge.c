#include "ccd/nudge.h"

#include "ccd/impact.h"

#include <string.h>

// No gap may be overdrawn before the step ends. A slight bounce can wait for the next.
static void mend_paces(Timeline *timeline, Twist *paces) {
    Scene *scene = timeline->scene;
    Cluster *cluster = timeline->cluster;
    const double left = dmax(1 - timeline->now, 0x1p-20) * scene->exact_dt;
    bool bouncy = false;
    for (uint32_t i = 0; i < cluster->system.row_count; i++) {
        bouncy |= cluster->meanings[i].role == ROLE_CONTACT &&
                  cluster->meanings[i].contact.restitution > SLIGHT_RESTITUTION;
    }
    if (bouncy) {
        resolve_impact(cluster, scene, paces, JOINT_RATES_KEPT, NULL);
    }
    for (uint32_t i = 0; i < cluster->system.row_count; i++) {
        const RowMeaning *meaning = &cluster->meanings[i];
        SystemRow *row = &cluster->system.rows[i];
        row->active = false;
        if (meaning->role == ROLE_RIGID) {
            row_set(row, system_rate(row, paces), -INFINITY, INFINITY);
        } else if (meaning->role == ROLE_LIMIT || meaning->role == ROLE_CONTACT) {
            row_set(row, -dmax(meaning->gap, 0) / left, 0, INFINITY);
        }
    }
    system_solve(&cluster->system, paces);
    for (uint32_t i = 0; i < cluster->system.row_count; i++) {
        cluster->meanings[i].touching |= cluster->system.rows[i].impulse > 0;
    }
}

// A path that would shift by less than a sliver of the body is not worth sweeping again.
static bool is_turned_aside(const Timeline *timeline, const Body *body, Twist before, Twist after) {
    const Twist change = twist_add_scaled(after, -1, before);
    const double speed = fabs(change.x) + fabs(change.y) + body->reach * fabs(change.angle);
    return speed * (1 - timeline->now) * timeline->scene->exact_dt > 0.02 * body->inner_radius;
}

void nudge_cluster(Timeline *timeline) {
    Scene *scene = timeline->scene;
    Cluster *cluster = timeline->cluster;
    const uint32_t members = cluster->member_count;
    system_set_effort(&cluster->system, 1, 1e-2);
    Twist old_paces[SYSTEM_BODIES];
    Twist paces[SYSTEM_BODIES];
    Twist finals[SYSTEM_BODIES];
    for (uint32_t member = 0; member < members; member++) {
        const Leg leg = current_leg(timeline, cluster->members[member].body);
        old_paces[member] = twist_scale(
            1 / scene->exact_dt, (Twist){leg.glide.shift.x, leg.glide.shift.y, leg.glide.turn});
        finals[member] = leg.velocity[1];
    }
    memcpy(paces, old_paces, members * sizeof *paces);
    mend_paces(timeline, paces);
    resolve_impact(cluster, scene, finals, JOINT_RATES_KEPT, &scene->workers[0]);
    for (uint32_t member = 1; member < members; member++) {
        const uint32_t body = cluster->members[member].body;
        const Body *record = &scene->bodies.at[body];
        if (!member_is_pushed(cluster, member)) {
            continue;
        }
        // The event's own bodies always get new legs, so that the pair is swept again.
        if (member <= 2 || is_turned_aside(timeline, record, old_paces[member], paces[member])) {
            const double end = current_leg(timeline, body).end;
            begin_leg(timeline, member, paces[member], end, finals[member], finals[member]);
            if (end < 1) {
                queue_leg_end(timeline, body);
            }
        } else if (record->awake || !quad_is_zero(quad_from(finals[member]))) {
            set_final_velocity(timeline, body, finals[member]);
        }
    }
}
