// Mehrotra's predictor-corrector interior point method. It takes about as many steps whatever the
// size and the ratios of mass.
//
// Each bound of a row has a slack s, the impulse's distance from it, and a dual z. With
// r = J·v + give·λ − target, it follows  r = z_low − z_high  and  s·z = μ  as μ goes to zero.
// Friction's bounds move within each step, to where the predictor takes their normal impulses. So a
// sliding contact does not lift as it would under a convex cone.
#include "rigid/newton.h"

enum {
    MOST_STEPS = 40,
    FOLLOWING_STEPS = 12, // in which friction follows its normals closely
    BOUNDS = 2,           // the lower and the upper
};

static const double to_boundary = 0.95; // the share of the way that a step may go

// The share by which a bound of friction may be off after those steps, so that they come to an end.
static const double late_slack = 0.6;

// A row needs some room between its bounds, even across the direction of sliding.
static const double least_disc_share = 0x1p-6;

// Of all the mass there is, the share that the first impulses would stop.
static const double starting_share = 0.1;

// And the most that one row starts with, over its own mass. Taking back more would leave its
// rounding in the directions that the row does not hold.
static const double most_starting_load = 1e4;

// Of the tolerance: a change in a row's rate that leaves the others' answers standing.
static const double negligible_share = 0.125;

static inline double slack_of(const Constraint *row, int bound) {
    return bound == 0 ? row->impulse - row->low : row->high - row->impulse;
}

static inline double sign_of(int bound) {
    return bound == 0 ? 1 : -1;
}

static inline double slack_change(const Unknown *unknown, int bound) {
    return unknown->widening + sign_of(bound) * unknown->change;
}

static inline bool has_bound(const Unknown *unknown, int bound) {
    return unknown->dual[bound] > 0;
}

// Far inside every bound.
static void start(Problem *problem, Twist *velocities, double scale) {
    double mass = 0;
    for (uint32_t body = 0; body < problem->weights.count; body++) {
        mass += problem->weights.at[body].linear > 0
                    ? starting_share / problem->weights.at[body].linear
                    : 0;
    }
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        Unknown *unknown = &problem->unknowns.at[i];
        Constraint *row = unknown->row;
        if (row->normal_rows > 0) {
            row->friction = row->partner != 0 ? row->disc : row->friction;
            row->high = friction_bound(row);
            row->low = -row->high;
        }
        const double impulse = row->high < INFINITY ? (row->low + row->high) / 2
                               : row->low > -INFINITY
                                   ? row->low + scale * dmin(mass, most_starting_load * row->mass)
                                   : row->impulse;
        constraint_push(problem, row, velocities, impulse - row->impulse);
        for (int bound = 0; bound < BOUNDS; bound++) {
            const double slack = slack_of(row, bound);
            unknown->dual[bound] = slack > 0 && slack < INFINITY ? scale * scale * mass / slack : 0;
            unknown->dual_change[bound] = 0;
        }
        unknown->widening = 0;
    }
}

// Aims friction's bounds at the normal impulses after this share of the last direction.
static void follow_normals(Unknown *unknown, const Unknown *first, double share, double slack) {
    const Constraint *row = unknown->row;
    double bound = friction_bound(row);
    const Constraint *last = last_normal(row);
    for (const Unknown *normal = unknown;
         normal > first && normal[-1].row > last - row->normal_rows; normal--) {
        bound += normal[-1].row <= last ? row->friction * share * normal[-1].change : 0;
    }
    const double off = dmax(bound, 1e-2 * friction_bound(row)) - row->high;
    unknown->widening = fabs(off) > slack * friction_scale(row) ? dmax(off, -0.999 * row->high) : 0;
}

// The mean of s·z after this share of the last direction.
static double mean_gap(const Problem *problem, double share) {
    double sum = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        const Unknown *unknown = &problem->unknowns.at[i];
        for (int bound = 0; bound < BOUNDS; bound++) {
            if (has_bound(unknown, bound)) {
                sum += (slack_of(unknown->row, bound) + share * slack_change(unknown, bound)) *
                       (unknown->dual[bound] + share * unknown->dual_change[bound]);
                count++;
            }
        }
    }
    return count > 0 ? sum / count : 0;
}

// Aims at s·z = gap. A corrector makes up for what the predictor left out, but only
// for the share `reach` that it could be followed, or short steps diverge. Returns the residual.
static double aim(Problem *problem, const Twist *velocities, double gap, double reach, int step) {
    double largest = 0;
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        Unknown *unknown = &problem->unknowns.at[i];
        Constraint *row = unknown->row;
        const double predicted[BOUNDS] = {slack_change(unknown, 0), slack_change(unknown, 1)};
        if (row->normal_rows > 0 && row->high > 0) {
            share_disc(row, velocities, least_disc_share, problem->scale);
            follow_normals(unknown, problem->unknowns.at, reach,
                           step < FOLLOWING_STEPS ? 0 : late_slack);
        }
        double wanted = constraint_shortfall(row, velocities);
        double compliance = row->give + 1e-9 * row->inverse_mass;
        largest = dmax(constraint_residual(row, wanted), largest);
        for (int bound = 0; bound < BOUNDS; bound++) {
            if (has_bound(unknown, bound)) {
                const double inverse = 1 / dmax(slack_of(row, bound), 1e-100);
                const double second_order = reach * predicted[bound] * unknown->dual_change[bound];
                unknown->dual_change[bound] = (gap - second_order) * inverse;
                wanted += sign_of(bound) * (unknown->dual_change[bound] -
                                            unknown->dual[bound] * unknown->widening * inverse);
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
                    slack_change(unknown, bound) / dmax(slack_of(unknown->row, bound), 1e-100);
                unknown->dual_change[bound] -= unknown->dual[bound] * (1 + growth);
                fastest = dmax(dmax(-growth, -unknown->dual_change[bound] / unknown->dual[bound]),
                               fastest);
            }
        }
    }
    problem->work += 4 * problem->unknowns.count;
    return 1 / dmax(fastest, to_boundary);
}

// A row whose answer is at a bound only nears it, and would pass for one that pushes.
static void finish(Problem *problem, Twist *velocities, double tolerance) {
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        Constraint *row = problem->unknowns.at[i].row;
        if (row->low == 0 && row->impulse < row->mass * tolerance * negligible_share &&
            row->impulse + row->mass * constraint_shortfall(row, velocities) <= 0) {
            constraint_push(problem, row, velocities, -row->impulse);
        }
    }
}

bool solve_by_interior_point(Problem *problem, Twist *velocities, double scale, double tolerance) {
    start(problem, velocities, scale);
    for (int step = 0; aim(problem, velocities, 0, 0, step) > tolerance; step++) {
        if (step == MOST_STEPS || problem->work > problem->most_work) {
            return false;
        }
        const double reach = dmin(find_direction(problem), 1);
        const double predicted = mean_gap(problem, reach);
        const double gap = mean_gap(problem, 0);
        const double fall = gap > 0 ? dmin(predicted / gap, 1) : 0;
        aim(problem, velocities, fall * fall * fall * gap, reach, step);
        const double share = to_boundary * find_direction(problem);
        newton_advance(problem, velocities, share);
        for (uint32_t i = 0; i < problem->unknowns.count; i++) {
            Unknown *unknown = &problem->unknowns.at[i];
            unknown->row->high += share * unknown->widening;
            unknown->row->low -= share * unknown->widening;
            for (int bound = 0; bound < BOUNDS; bound++) {
                unknown->dual[bound] += share * unknown->dual_change[bound];
            }
        }
    }
    finish(problem, velocities, tolerance);
    return true;
}
