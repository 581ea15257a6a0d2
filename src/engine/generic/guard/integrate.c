#include "guard/integrate.h"

#include "guard/conserve.h"
#include "guard/policy.h"
#include "guard/soft_couples.h"
#include "guard/tumbling.h"

enum {
    MOST_TRIES = 8,    // at an interval's length
    MOST_BENDINGS = 8, // of its path onto the joints' arcs
};

// Forces act on a row only if they act on all the bodies that it can push.
static bool is_live(const Cluster *cluster, const Constraint *row) {
    for (uint32_t end = 0; end < row->end_count; end++) {
        const Member *member = &cluster->members.at[row->ends[end].body];
        if (member->trajectory != NONE && !member->live) {
            return false;
        }
    }
    return true;
}

static void accelerate(const Cluster *cluster, Twist *velocities, double time) {
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        velocities[member] = member_accelerated(cluster, member, velocities[member], time);
    }
}

// The implicit midpoint rule, which neither gains nor loses a spring's energy. The half impulse is
// −h/2·(k·C + c·Ċ), with C and Ċ those of mid-interval.
static void set_spring(const Cluster *cluster, Constraint *row, const RowMeaning *meaning,
                       double time) {
    const JointFrame *frame = &cluster->joints.at[meaning->joint.index].frames[0];
    const double omega = 2 * TRIG_PI * frame->spring_hz;
    const double drag = omega * (omega * time / 2 + 2 * frame->spring_damping);
    constraint_set(row, -omega * omega * (meaning->gap + meaning->curvature / 2) / drag, -INFINITY,
                   INFINITY);
    const double mass = meaning->joint.mass;
    row->give = 2 * (mass > 0 ? 1 / mass : row->inverse_mass) / (time * drag);
}

// A gap may be used up within the interval, unless it closes fast or will bounce: a sweep times
// those.
static bool is_anticipated(const Cluster *cluster, const RowMeaning *meaning, double rate,
                           double time) {
    const bool bounces =
        meaning->contact.restitution > 0 && rate < -cluster->scene->settings.restitution_threshold;
    return !meaning->pending &&
           (meaning->touching ||
            (!bounces && -rate * time < meaning->gap + meaning->contact.allowed));
}

static void aim_joints(Cluster *cluster, double time) {
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        Constraint *row = &cluster->problem.rows.at[i];
        if (meaning->role == ROW_RIGID) {
            constraint_set(row, -meaning->curvature / time, -INFINITY, INFINITY);
        } else if (meaning->role == ROW_LIMIT) {
            constraint_set(row, -(dmax(meaning->gap, 0) + meaning->curvature) / time, 0, INFINITY);
        } else if (meaning->role == ROW_SPRING && is_live(cluster, row)) {
            set_spring(cluster, row, meaning, time);
        }
    }
}

// A contact that is parting must not push for a tumble's sake, which would add energy. A sweep
// finds where it comes back.
static double spared_tumble(const Cluster *cluster, const Constraint *row) {
    const double tumble =
        DIMENSIONS > 2 ? constraint_rate(row, cluster_twists(cluster, TUMBLE)) : 0;
    return tumble < 0 && constraint_rate(row, cluster_twists(cluster, VELOCITY_AFTER)) >
                             least_impact(cluster->scene, cluster->thinnest)
               ? tumble
               : 0;
}

// A touching contact is taken as flush, or a load would choose among supports by their rounding.
static void aim_rest(Cluster *cluster, double time) {
    const Twist *velocities = cluster_twists(cluster, VELOCITY_AFTER);
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        Constraint *row = &cluster->problem.rows.at[i];
        row->active = false;
        if (meaning->role == ROW_MOTOR && is_live(cluster, row)) {
            const double most = time / 2 * meaning->joint.strength;
            constraint_set(row, meaning->joint.speed, -most, most);
        } else if (meaning->role == ROW_CONTACT &&
                   is_anticipated(cluster, meaning, constraint_rate(row, velocities), time)) {
            constraint_set(
                row, (meaning->touching ? 0 : -meaning->gap / time) + spared_tumble(cluster, row),
                0, INFINITY);
        } else if (meaning->role == ROW_FRICTION &&
                   (row[-1].active || (row->normal_rows > 1 && row[-2].active))) {
            constraint_set(row, meaning->belt_rate, 0, 0);
        }
    }
}

// The joints' curvatures depend on the path, so it is found again until they settle.
static bool find_path(Cluster *cluster, double time) {
    Twist *path = cluster_twists(cluster, VELOCITY_AT_END);
    Twist *free = cluster_twists(cluster, TWIST_BEST);
    const double tolerance = bending_tolerance(cluster->scene, cluster->thinnest);
    cluster_copy(cluster, free, cluster_twists(cluster, VELOCITY_AFTER));
    cluster_turn_contacts(cluster, free, time / 2);
    problem_weigh(&cluster->problem);
    cluster_bend_joints(cluster, free, time);
    accelerate(cluster, free, time / 2);

    Twist *tumbles = cluster_twists(cluster, TUMBLE);
    __builtin_memset(tumbles, 0, cluster->members.count * sizeof *tumbles);
    cluster_copy(cluster, path, free);
    aim_tumbles(cluster, path, free, time);
    aim_rest(cluster, time);
    double miss = INFINITY;
    for (int bending = 0; bending < MOST_BENDINGS; bending++) {
        const double before = miss;
        aim_joints(cluster, time);
        cluster_copy(cluster, path, free);
        cluster_solve(cluster, path);
        miss = cluster_bend_joints(cluster, path, time);
        miss = dmax(aim_tumbles(cluster, path, free, time), miss);
        if (miss <= tolerance || miss > before / 2) {
            break;
        }
    }
    return miss <= 64 * tolerance;
}

// The longest interval, up to `time`, that these velocities and the rows' impulses over `over`
// allow.
static double longest_interval(const Cluster *cluster, const Twist *velocities, double over,
                               double time) {
    const double dt = cluster->scene->step.exact_dt;
    for (uint32_t i = 0; i < cluster->meanings.count && cluster->joints.count > 0; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        if (meaning->role == ROW_SPRING && is_live(cluster, &cluster->problem.rows.at[i])) {
            const double hz = cluster->joints.at[meaning->joint.index].frames[0].spring_hz;
            time = dmin(
                time, dmax(most_spring_phase / (2 * TRIG_PI * hz), shortest_spring_interval * dt));
        }
    }
    const double spin = dmax(cluster_joint_spin(cluster, velocities),
                             cluster_wobble(cluster, cluster_twists(cluster, VELOCITY_AFTER)));
    const double swinging = sqrt(cluster_tension(cluster, over));
    time = spin * time > most_joint_turn ? most_joint_turn / spin : time;
    return swinging * time > most_tension_phase
               ? dmin(time, dmax(most_tension_phase / swinging, shortest_tension_interval * dt))
               : time;
}

static void scale_impulses(Cluster *cluster, double scale) {
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        cluster->problem.rows.at[i].impulse *= scale;
    }
}

double integrate_first_half(Cluster *cluster, double time, bool warm) {
    const double shortest = shortest_interval * cluster->scene->step.exact_dt;
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        cluster->problem.rows.at[i].impulse = warm ? cluster_kept_force(cluster, i) * time / 2 : 0;
    }
    double length = time;
    double wanted =
        longest_interval(cluster, cluster_twists(cluster, VELOCITY_AFTER), time / 2, time);
    for (int attempt = 0; attempt < MOST_TRIES; attempt++) {
        const double before = length;
        length = time / ceil(time / dmax(wanted, shortest) - 0x1p-10 * (time > shortest));
        scale_impulses(cluster, length / before);
        const bool found = find_path(cluster, length);
        wanted = longest_interval(cluster, cluster_twists(cluster, VELOCITY_AT_END), length / 2,
                                  found ? length : length / 4);
        if (dmax(wanted, shortest) > 0.7 * length) {
            break;
        }
    }
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        cluster->meanings.at[i].impulse = cluster->problem.rows.at[i].impulse;
    }
    return length;
}

// A row knows nothing of where a face ends, so its bodies may have slid right past each other.
static bool have_passed(const Cluster *cluster, const Constraint *row, double time) {
    if (row->end_count != 2) {
        return false;
    }
    DVec ends[2];
    double reach = cluster->scene->settings.method.contact_margin;
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        const uint32_t member = row->ends[side].body;
        ends[side] = end_center(cluster, member, time);
        reach += cluster->scene->bodies.at[cluster->members.at[member].body].extent;
    }
    return dvec_distance(ends[SIDE_A], ends[SIDE_B]) > reach;
}

// A contact or a limit holds at the end if the path has closed it.
static bool ends_closed(const Cluster *cluster, const RowMeaning *meaning, const Constraint *row,
                        double time) {
    if (meaning->role == ROW_CONTACT && !is_soft(meaning->contact.piece) &&
        have_passed(cluster, row, time)) {
        return false;
    }
    const double rate = constraint_rate(row, cluster_twists(cluster, VELOCITY_AT_END));
    return meaning->impulse > 0 ||
           (meaning->touching && !meaning->pending &&
            (meaning->role == ROW_CONTACT ? 0 : meaning->gap) + time * rate + meaning->curvature <=
                bending_tolerance(cluster->scene, cluster->thinnest));
}

void integrate_second_half(Cluster *cluster, double time) {
    Twist *velocities = cluster_twists(cluster, VELOCITY_AT_END);
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        RowMeaning *meaning = &cluster->meanings.at[i];
        Constraint *row = &cluster->problem.rows.at[i];
        const double most = meaning->role == ROW_MOTOR ? time / 2 * meaning->joint.strength : 0;
        row->active = false;
        row->impulse = meaning->impulse;
        if (meaning->role == ROW_RIGID) {
            constraint_set(row, 0, -INFINITY, INFINITY);
        } else if (meaning->role == ROW_SPRING) {
            meaning->rate = constraint_rate(row, velocities);
        } else if (meaning->role == ROW_MOTOR && is_live(cluster, row)) {
            constraint_set(row, meaning->joint.speed, -most, most);
        } else if (meaning->role == ROW_FRICTION) {
            constraint_set(row, meaning->belt_rate, 0, 0);
            row->active = row[-1].active || (row->normal_rows > 1 && row[-2].active);
        } else if (meaning->role <= ROW_LIMIT && ends_closed(cluster, meaning, row, time)) {
            constraint_set(row, 0, 0, INFINITY);
        }
    }
    Twist *path = cluster_twists(cluster, VELOCITY_HALF_WAY);
    cluster_copy(cluster, path, velocities);
    cluster_turn_contacts(cluster, velocities, time);
    cluster_move_joints(cluster, cluster_twists(cluster, PATH_PUSHED), time);
    finish_tumbles(cluster, velocities, time);
    accelerate(cluster, velocities, time / 2);
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        RowMeaning *meaning = &cluster->meanings.at[i];
        if (meaning->role == ROW_SPRING) { // the same impulse again, along its new direction
            constraint_push(&cluster->problem, &cluster->problem.rows.at[i], velocities,
                            meaning->impulse);
        }
    }
    cluster_solve(cluster, velocities);
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        RowMeaning *meaning = &cluster->meanings.at[i];
        Constraint *row = &cluster->problem.rows.at[i];
        row->impulse = meaning->role == ROW_SPRING ? meaning->impulse : row->impulse;
        meaning->impulse += row->impulse;
    }
    cluster_find_cohorts(cluster);
    conserve(cluster, path, time);
}
