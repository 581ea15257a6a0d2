// Mehrotra's predictor-corrector interior point method. It takes about as many steps whatever the
// size and the ratios of mass.
//
// Each bound of a row has a slack s, the impulse's distance from it, and a dual z. With
// r = J·v + give·λ − target, it follows  r = z_low − z_high  and  s·z = μ  as μ goes to zero.
// Friction's bounds follow the normal impulses from step to step, so a sliding contact does not
// lift as it would under a convex cone.
#include "engine/generic/newton.h"

enum {
    MOST_STEPS = 40,
    FOLLOWING_STEPS = 12, // in which friction follows its normals closely
    BOUNDS = 2,           // the lower and the upper
};

static const double to_boundary = 0.995; // the share of the way that a step may go

// The shares by which a bound of friction may be off, in those steps and after them.
static const double early_slack = 0.1;
static const double late_slack = 0.6;

static inline double slack_of(const Constraint *row, int bound) {
    return bound == 0 ? row->impulse - row->low : row->high - row->impulse;
}

static inline double sign_of(int bound) {
    return bound == 0 ? 1 : -1;
}

static inline bool has_bound(const Unknown *unknown, int bound) {
    return unknown->dual[bound] > 0;
}

// Far inside every bound: an impulse that would stop all the mass there is.
static void start(Problem *problem, Twist *velocities, double scale) {
    double mass = 0;
    for (uint32_t body = 0; body < problem->weights.count; body++) {
        mass += problem->weights.at[body].x > 0 ? 1 / problem->weights.at[body].x : 0;
    }
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        Unknown *unknown = &problem->unknowns.at[i];
        Constraint *row = unknown->row;
        if (row->normal_rows > 0) {
            row->high = friction_bound(row);
            row->low = -row->high;
        }
        const double impulse = row->high < INFINITY   ? (row->low + row->high) / 2
                               : row->low > -INFINITY ? row->low + scale * mass
                                                      : row->impulse;
        constraint_push(problem, row, velocities, impulse - row->impulse);
        for (int bound = 0; bound < BOUNDS; bound++) {
            const double slack = slack_of(row, bound);
            unknown->dual[bound] = slack > 0 && slack < INFINITY ? scale * scale * mass / slack : 0;
            unknown->dual_change[bound] = 0;
        }
    }
}

// Friction that is near its bound keeps its share of it.
static void follow_normals(Problem *problem, Twist *velocities, double slack) {
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        Constraint *row = problem->unknowns.at[i].row;
        if (row->normal_rows > 0 && row->high > 0) {
            const double before = row->high;
            follow_friction_bound(row, slack);
            if (row->high != before && fabs(row->impulse) > 0.5 * dmin(row->high, before)) {
                constraint_push(problem, row, velocities, row->impulse * (row->high / before - 1));
            }
        }
    }
}

// The mean of s·z after this share of the last direction.
static double mean_gap(const Problem *problem, double share) {
    double sum = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        const Unknown *unknown = &problem->unknowns.at[i];
        for (int bound = 0; bound < BOUNDS; bound++) {
            if (has_bound(unknown, bound)) {
                sum += (slack_of(unknown->row, bound) + share * sign_of(bound) * unknown->change) *
                       (unknown->dual[bound] + share * unknown->dual_change[bound]);
                count++;
            }
        }
    }
    return count > 0 ? sum / count : 0;
}

// Aims at s·z = gap, less what the last direction left out if `correcting`. Returns the residual.
static double aim(Problem *problem, const Twist *velocities, double gap, bool correcting) {
    double largest = 0;
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        Unknown *unknown = &problem->unknowns.at[i];
        const Constraint *row = unknown->row;
        double wanted = constraint_shortfall(row, velocities);
        double compliance = row->give + 1e-9 * row->inverse_mass;
        largest = dmax(constraint_residual(row, wanted), largest);
        for (int bound = 0; bound < BOUNDS; bound++) {
            if (has_bound(unknown, bound)) {
                const double inverse = 1 / dmax(slack_of(row, bound), 1e-100);
                const double second_order =
                    correcting ? sign_of(bound) * unknown->change * unknown->dual_change[bound] : 0;
                unknown->dual_change[bound] = (gap - second_order) * inverse;
                wanted += sign_of(bound) * unknown->dual_change[bound];
                compliance += unknown->dual[bound] * inverse;
            }
        }
        unknown->stiffness = row->low < row->high ? 1 / compliance : 0;
        unknown->load = unknown->stiffness * wanted;
    }
    return largest;
}

// Completes the direction, and returns how far it can be followed before a slack or a dual is zero.
static double find_direction(Problem *problem) {
    newton_direction(problem);
    double fastest = 0;
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        Unknown *unknown = &problem->unknowns.at[i];
        for (int bound = 0; bound < BOUNDS; bound++) {
            if (has_bound(unknown, bound)) {
                const double growth =
                    sign_of(bound) * unknown->change / dmax(slack_of(unknown->row, bound), 1e-100);
                unknown->dual_change[bound] -= unknown->dual[bound] * (1 + growth);
                fastest = dmax(dmax(-growth, -unknown->dual_change[bound] / unknown->dual[bound]),
                               fastest);
            }
        }
    }
    problem->work += 4 * problem->unknowns.count;
    return 1 / dmax(fastest, to_boundary);
}

bool solve_by_interior_point(Problem *problem, Twist *velocities, double scale, double tolerance) {
    start(problem, velocities, scale);
    for (int step = 0; aim(problem, velocities, 0, false) > tolerance; step++) {
        if (step == MOST_STEPS || problem->work > problem->most_work) {
            return false;
        }
        const double predicted = mean_gap(problem, dmin(find_direction(problem), 1));
        const double gap = mean_gap(problem, 0);
        const double fall = gap > 0 ? dmin(predicted / gap, 1) : 0;
        aim(problem, velocities, fall * fall * fall * gap, true);
        const double share = to_boundary * find_direction(problem);
        newton_advance(problem, velocities, share);
        for (uint32_t i = 0; i < problem->unknowns.count; i++) {
            Unknown *unknown = &problem->unknowns.at[i];
            for (int bound = 0; bound < BOUNDS; bound++) {
                unknown->dual[bound] += share * unknown->dual_change[bound];
            }
        }
        follow_normals(problem, velocities, step < FOLLOWING_STEPS ? early_slack : late_slack);
    }
    return true;
}
