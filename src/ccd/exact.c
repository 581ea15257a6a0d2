#include "ccd/exact.h"

#include "ccd/gather.h"
#include "ccd/impact.h"

#include <string.h>

static const double most_turn = 0.4;       // of a jointed body in one leg, in radians
static const double most_curvature = 2e-3; // of a joint's row over one leg, in metres
static const double most_miss = 2e-4;      // of its arc, at the end of a leg
static const double negligible = 1e-6;
static const double shortest_leg = 0x1p-16; // of a step

enum {
    MOST_TRIES = 8,
    MOST_CORRECTIONS = 3, // after the first
};

typedef struct Advance {
    Timeline *timeline;
    Cluster *cluster;
    double time;  // the length of the leg, in seconds
    bool hurried; // a contact is sinking, and must be pushed out before the next event
    Twist start[SYSTEM_BODIES], end[SYSTEM_BODIES];
    Twist pace[SYSTEM_BODIES]; // of the path
    double curvatures[SYSTEM_ROWS];
    double forces[SYSTEM_ROWS]; // the mean over the leg
} Advance;

// The longest leg, up to `time`, that these velocities allow: joints must not bend far, no spring
// may go far through its cycle, and it ends where a limit is reached.
static double longest_leg(Advance *advance, const Twist *velocities, double time) {
    const Cluster *cluster = advance->cluster;
    if (cluster->joint_count == 0) {
        return time;
    }
    const double dt = advance->timeline->scene->exact_dt;
    for (uint32_t i = 0; i < cluster->system.row_count; i++) {
        const RowMeaning *meaning = &cluster->meanings[i];
        const SystemRow *row = &cluster->system.rows[i];
        if (meaning->role == ROLE_LIMIT && !meaning->touching) {
            const double closing = -system_rate(row, velocities);
            time = closing * time > meaning->gap ? meaning->gap / closing : time;
        } else if (meaning->role == ROLE_SPRING) {
            const double hz = cluster->joints[meaning->joint.index].frames[0].spring_hz;
            time = dmin(time, dmax(0.08 / hz, dt / 8));
        }
        for (uint32_t end = 0; end < row->end_count && meaning->role >= ROLE_RIGID; end++) {
            const double spin = fabs(velocities[row->body[end]].angle);
            time = spin * time > most_turn ? most_turn / spin : time;
        }
    }
    const double curvature = cluster_curvatures(cluster, velocities, time, advance->curvatures);
    return curvature > most_curvature ? time * sqrt(most_curvature / curvature) : time;
}

// The implicit midpoint rule, which neither gains nor loses a spring's energy.
static void set_spring(const Advance *advance, SystemRow *row, const RowMeaning *meaning) {
    const JointFrame *frame = &advance->cluster->joints[meaning->joint.index].frames[0];
    const double phase = 2 * TRIG_PI * frame->spring_hz * advance->time;
    const double drag = phase * (phase / 4 + frame->spring_damping);
    row_set(row,
            -phase * phase * meaning->gap / (advance->time * drag) -
                system_rate(row, advance->start),
            -INFINITY, INFINITY);
    row->give = row->inverse_mass / drag;
}

// Gravity, forces, motors, springs and friction over the leg give the velocities at its end.
static void apply_forces(Advance *advance) {
    const Scene *scene = advance->timeline->scene;
    Cluster *cluster = advance->cluster;
    const double time = advance->time;
    for (uint32_t member = 0; member < cluster->member_count; member++) {
        const Body *body = &scene->bodies.at[cluster->members[member].body];
        const Twist free = twist_add_scaled(advance->start[member], time,
                                            twist_from(body_acceleration(scene, body)));
        const double drag = 1 + time * body->linear_damping;
        advance->end[member] =
            (Twist){free.x / drag, free.y / drag, free.angle / (1 + time * body->angular_damping)};
    }
    for (uint32_t i = 0; i < cluster->system.row_count; i++) {
        const RowMeaning *meaning = &cluster->meanings[i];
        SystemRow *row = &cluster->system.rows[i];
        if (meaning->role == ROLE_SPRING) {
            set_spring(advance, row, meaning);
        } else if (meaning->role == ROLE_MOTOR) {
            row_set(row, meaning->joint.speed, -time * meaning->joint.strength,
                    time * meaning->joint.strength);
        } else if (meaning->role == ROLE_RIGID || meaning->role == ROLE_FRICTION) {
            row_set(row, 0, -INFINITY, INFINITY);
        } else { // it may be moving apart, and come back, so long as the gap is not used up
            row_set(row,
                    -dmax(system_rate(row, advance->start), 0) - 2 * dmax(meaning->gap, 0) / time,
                    0, INFINITY);
        }
        row->active = meaning->touching;
    }
    system_solve(&cluster->system, advance->end);
    for (uint32_t i = 0; i < cluster->system.row_count; i++) {
        advance->forces[i] = cluster->system.rows[i].impulse / time;
    }
    for (uint32_t member = 0; member < cluster->member_count; member++) {
        advance->pace[member] = twist_lerp(advance->start[member], advance->end[member], 0.5);
    }
}

// Past `deep` it has not sunk, but began there or came through a one-sided chain.
static bool is_sinking(const RowMeaning *meaning) {
    return meaning->role == ROLE_CONTACT && meaning->gap < -0.3 * meaning->contact.deep &&
           meaning->gap > -meaning->contact.deep;
}

// How much of a row's present error the leg should take out.
static double correction_of(const Advance *advance, const RowMeaning *meaning) {
    const Scene *scene = advance->timeline->scene;
    if (meaning->role == ROLE_CONTACT) {
        const double slop = dmin(0.1 * meaning->contact.deep, 0.5 * scene->settings.method.slop);
        const double depth = -meaning->gap - slop;
        return dclamp(depth, 0,
                      (advance->hurried && is_sinking(meaning) ? depth / 2 : 0) + slop +
                          scene->settings.method.push_speed * advance->time);
    }
    const double most = most_curvature + 0.2 * advance->time / scene->exact_dt;
    return dclamp(-meaning->gap, meaning->role == ROLE_RIGID ? -most : 0, most);
}

// Sets the rows to bend the paces so that the leg ends with joints whole and no gap overdrawn.
// Returns the largest change that any of them asks for, in metres or radians.
static double aim_course(Advance *advance, bool correcting) {
    Cluster *cluster = advance->cluster;
    double largest = 0;
    cluster_curvatures(cluster, advance->pace, advance->time, advance->curvatures);
    for (uint32_t i = 0; i < cluster->system.row_count; i++) {
        const RowMeaning *meaning = &cluster->meanings[i];
        SystemRow *row = &cluster->system.rows[i];
        const bool rigid = meaning->role == ROLE_RIGID;
        row->active = false;
        if (rigid || meaning->role == ROLE_CONTACT ||
            (meaning->role == ROLE_LIMIT && (correcting || meaning->touching))) {
            const double change = (correcting ? correction_of(advance, meaning) : 0) -
                                  advance->curvatures[i] - (rigid ? 0 : dmax(meaning->gap, 0));
            const double wanted = change - advance->time * system_rate(row, advance->pace);
            row_set(row, change / advance->time, rigid ? -INFINITY : 0, INFINITY);
            largest = dmax(largest, rigid ? fabs(wanted) : wanted);
        }
    }
    return largest;
}

// The pull that keeps joints on their arcs is a real one, and changes velocities too. Returns how
// far from them the leg still ends.
static double pull_onto_arcs(Advance *advance) {
    const uint32_t members = advance->cluster->member_count;
    Twist before[SYSTEM_BODIES];
    memcpy(before, advance->pace, members * sizeof *before);
    if (advance->cluster->joint_count == 0 || aim_course(advance, false) < negligible) {
        return 0;
    }
    system_solve(&advance->cluster->system, advance->pace);
    for (uint32_t i = 0; i < advance->cluster->system.row_count;
         i++) { // the next leg's start gives as much again
        advance->forces[i] += 2 * advance->cluster->system.rows[i].impulse / advance->time;
    }
    const double miss = aim_course(advance, false);
    // At a kink, as where a pulley's rope runs out, the pull is no force but a guess.
    for (uint32_t member = 1; member < members && miss <= most_miss; member++) {
        const Twist pull = twist_add_scaled(advance->pace[member], -1, before[member]);
        advance->end[member] = twist_add_scaled(advance->end[member], 1, pull);
    }
    return miss;
}

// Rows that contradict each other, as in a wedge, can ask for far more motion than any one of them
// wanted, and then get only a share of it.
static void bend_paces(Advance *advance, const Twist *before, double wanted) {
    const Scene *scene = advance->timeline->scene;
    const uint32_t members = advance->cluster->member_count;
    system_solve(&advance->cluster->system, advance->pace);
    double excess = 1;
    for (uint32_t member = 1; member < members; member++) {
        const Twist change =
            twist_scale(advance->time, twist_add_scaled(advance->pace[member], -1, before[member]));
        const double reach =
            dmin(scene->bodies.at[advance->cluster->members[member].body].reach, 1);
        const double motion =
            dmax(dmax(fabs(change.x), fabs(change.y)), reach * fabs(change.angle));
        excess = dmax(excess, dmax(motion / (16 * wanted), fabs(change.angle) / (most_turn / 2)));
    }
    for (uint32_t member = 1; excess > 1 && member < members; member++) {
        advance->pace[member] = twist_lerp(before[member], advance->pace[member], 1 / excess);
    }
}

// Taking out old errors changes only the path. A taut chain seems cheapest to shorten by turning
// its light links, which overshoot. So while a correction does not help, turning is made dearer.
static void correct_errors(Advance *advance) {
    Cluster *cluster = advance->cluster;
    const double wanted = aim_course(advance, true);
    if (wanted < negligible) {
        return;
    }
    Twist before[SYSTEM_BODIES];
    memcpy(before, advance->pace, cluster->member_count * sizeof *before);
    bend_paces(advance, before, wanted);
    for (int attempt = 0; attempt < MOST_CORRECTIONS && cluster->joint_count > 0 &&
                          aim_course(advance, true) > dmax(wanted / 2, most_miss / 4);
         attempt++) {
        memcpy(advance->pace, before, cluster->member_count * sizeof *before);
        system_scale_inertias(&cluster->system, 32);
        aim_course(advance, true);
        bend_paces(advance, before, wanted);
    }
}

// A contact that curves sinks a little before each of its events. What a long leg pushes out it
// would not get to, so once one is deep the leg is only as long as the last one lasted.
static double time_before_sinking(Advance *advance, const Event *event) {
    const Cluster *cluster = advance->cluster;
    advance->hurried = false;
    for (uint32_t i = 0; i < cluster->system.row_count && event->piece[0] != NONE; i++) {
        advance->hurried |= is_sinking(&cluster->meanings[i]);
    }
    const double since = dmax(current_glide(advance->timeline, event->body[0]).start,
                              current_glide(advance->timeline, event->body[1]).start);
    return advance->hurried ? (advance->timeline->now - since) * advance->timeline->scene->exact_dt
                            : INFINITY;
}

// The solver starts the next step from these.
static void keep_joint_forces(const Advance *advance) {
    const Cluster *cluster = advance->cluster;
    for (uint32_t i = 0; i < cluster->system.row_count; i++) {
        const RowMeaning *meaning = &cluster->meanings[i];
        if (meaning->role < ROLE_RIGID) {
            continue;
        }
        const uint32_t slot = meaning->joint.row < FORCE_SPRING ? FORCE_RIGID + meaning->joint.row
                              : meaning->role == ROLE_SPRING    ? FORCE_SPRING
                              : meaning->role == ROLE_MOTOR     ? FORCE_MOTOR
                              : meaning->joint.sign > 0         ? FORCE_LOWER
                                                                : FORCE_UPPER;
        advance->timeline->scene->joints.at[cluster->joints[meaning->joint.index].index]
            .force[slot] = (float)advance->forces[i];
    }
}

// Returns the time at which the leg ends.
static double plan_leg(Advance *advance, const Event *event) {
    const double now = advance->timeline->now;
    const double dt = advance->timeline->scene->exact_dt;
    const double left = (1 - now) * dt;
    double time =
        longest_leg(advance, advance->start, dmin(left, time_before_sinking(advance, event)));
    for (int attempt = 0; attempt < MOST_TRIES; attempt++) {
        time = dmax(time, shortest_leg * dt);
        advance->time = time < left - shortest_leg * dt ? time : left;
        apply_forces(advance);
        const double miss = pull_onto_arcs(advance);
        time = longest_leg(advance, advance->pace,
                           miss > most_miss ? advance->time / 2 : advance->time);
        if (dmax(time, shortest_leg * dt) > 0.8 * advance->time) {
            break;
        }
    }
    keep_joint_forces(advance);
    correct_errors(advance);
    return advance->time == left ? 1 : now + advance->time / dt;
}

bool advance_exactly(Timeline *timeline, const Event *event) {
    Scene *scene = timeline->scene;
    Advance advance;
    advance.timeline = timeline;
    advance.cluster = timeline->cluster;
    const uint32_t members = advance.cluster->member_count;
    member_velocities(timeline, advance.start);
    if (!resolve_impact(advance.cluster, scene, advance.start, JOINT_RATES_ZEROED,
                        &scene->workers[0])) {
        return false;
    }
    double end = 1;
    const bool last = timeline->now > 1 - 0x1p-20;
    if (last) {
        memcpy(advance.end, advance.start, members * sizeof(Twist));
        memset(advance.pace, 0, members * sizeof(Twist));
    } else {
        end = plan_leg(&advance, event);
    }
    for (uint32_t member = 1; member < members; member++) {
        if (member_is_pushed(advance.cluster, member)) {
            const uint32_t body = advance.cluster->members[member].body;
            begin_leg(timeline, member, advance.pace[member], end, advance.start[member],
                      advance.end[member]);
            // Even at the end of the step, a jointed body's velocity must be turned to its new arc.
            if (end < 1 || (!last && scene->bodies.at[body].jointed)) {
                queue_leg_end(timeline, body);
            }
        }
    }
    return true;
}
