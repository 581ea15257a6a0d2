#include "rigid/newton.h"

#include <string.h>

enum {
    MOST_ACTIVE_SETS =
        DIMENSIONS == 2 ? 8 : 16, // a disc of friction has its direction to settle too
    MOST_IDLE_ROUNDS = 3,         // in a row, after which the sets are taken to cycle
    FEWEST_FACTORINGS = 8,        // that a problem's work must have room for
};

// The share by which a bound of friction may be off, and the growth of the residual that shows
// that the active sets are lost.
static const double friction_slack = 0.02;
static const double divergence = 100;

// A round is idle unless it brings the residual down to this share of the least so far.
static const double progress = 0.9;

static bool is_movable(const Problem *problem, uint32_t body) {
    return problem->weights.at[body].linear > 0;
}

static bool analyze(Problem *problem, uint32_t most_fill) {
    Workspace *work = problem->workspace;
    problem->edges.count = 0;
    for (uint32_t i = 0; i < problem->rows.count; i++) {
        const Constraint *row = &problem->rows.at[i];
        for (uint32_t a = 1; a < row->end_count && row->in_matrix; a++) {
            for (uint32_t b = 0; b < a && is_movable(problem, row->ends[a].body); b++) {
                if (is_movable(problem, row->ends[b].body)) {
                    WORK_PUSH(work, problem->edges, key_of(row->ends[a].body, row->ends[b].body));
                }
            }
        }
    }
    const uint32_t count = problem->weights.count;
    const uint64_t most_cost = (uint64_t)most_fill * count;
    const uint64_t affordable = problem->most_work / FEWEST_FACTORINGS;
    problem->factored = problem->rooted = false;
    problem->analyzed = !work_failed(work) && WORK_RESIZE(work, problem->roots, count) &&
                        WORK_RESIZE(work, problem->step, count) &&
                        sparse_analyze(&problem->matrix, work, count, &problem->edges,
                                       most_cost < affordable ? most_cost : affordable);
    problem->too_dear = !problem->analyzed;
    problem->work += problem->edges.count + problem->matrix.cost;
    return problem->analyzed;
}

bool newton_begin(Problem *problem, const Twist *velocities, double reach, uint32_t most_fill) {
    if (problem->too_dear ||
        !WORK_RESERVE(problem->workspace, problem->unknowns, problem->solved.count)) {
        return false;
    }
    problem->unknowns.count = 0;
    for (uint32_t i = 0; i < problem->solved.count; i++) {
        Constraint *row = problem->solved.at[i];
        row->first_impulse = row->impulse;
        row->chosen |= row->normal_rows > 0
                           ? row[-1].chosen || (row->normal_rows > 1 && row[-2].chosen)
                           : row->low != 0 || row->target >= 0 || row->impulse > 0 ||
                                 constraint_shortfall(row, velocities) > -reach;
        problem->analyzed &= row->in_matrix || !row->chosen;
        row->in_matrix |= row->chosen;
        if (row->chosen) {
            problem->unknowns.at[problem->unknowns.count++] = (Unknown){.row = row};
        }
    }
    // The factor may hold rows that are not solved now.
    for (uint32_t i = 0; i < problem->rows.count; i++) {
        Constraint *row = &problem->rows.at[i];
        problem->factored &= row->chosen || row->stiffness == 0;
        row->stiffness = row->chosen ? row->stiffness : 0;
    }
    return problem->analyzed || analyze(problem, most_fill);
}

// In the units u = √M·v, the mass matrix is the identity.
static void factor(Problem *problem) {
    for (uint32_t body = 0; body < problem->weights.count && !problem->rooted; body++) {
        problem->roots.at[body] = weight_root(&problem->weights.at[body]);
    }
    problem->rooted = true;
    sparse_set_identity(&problem->matrix);
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        Constraint *row = problem->unknowns.at[i].row;
        row->stiffness = problem->unknowns.at[i].stiffness;
        uint32_t nodes[CONSTRAINT_ENDS];
        Twist parts[CONSTRAINT_ENDS];
        uint32_t count = 0;
        for (uint32_t end = 0; end < row->end_count && row->stiffness > 0; end++) {
            nodes[count] = row->ends[end].body;
            parts[count] =
                weight_transposed_times(&problem->roots.at[nodes[count]], row->ends[end].jacobian);
            count += is_movable(problem, nodes[count]);
        }
        sparse_add_outer(&problem->matrix, row->stiffness, nodes, parts, count);
    }
    sparse_factor(&problem->matrix);
    problem->factored = true;
    problem->work += 2 * problem->unknowns.count + problem->matrix.cost;
}

void newton_direction(Problem *problem) {
    const uint32_t bodies = problem->weights.count;
    Twist *step = problem->step.at;
    memset(step, 0, bodies * sizeof *step);
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        const Unknown *unknown = &problem->unknowns.at[i];
        const Constraint *row = unknown->row;
        problem->factored &= unknown->stiffness == row->stiffness;
        for (uint32_t end = 0; end < row->end_count; end++) {
            Twist *own = &step[row->ends[end].body];
            *own = twist_add_scaled(*own, unknown->load, row->ends[end].jacobian);
        }
    }
    if (!problem->factored) {
        factor(problem);
    }
    for (uint32_t body = 0; body < bodies; body++) {
        step[body] = weight_transposed_times(&problem->roots.at[body], step[body]);
    }
    sparse_solve(&problem->matrix, step);
    for (uint32_t body = 0; body < bodies; body++) {
        step[body] = weight_times(&problem->roots.at[body], step[body]);
    }
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        Unknown *unknown = &problem->unknowns.at[i];
        unknown->change = unknown->load - unknown->stiffness * constraint_rate(unknown->row, step);
    }
    problem->passes += problem->unknowns.count;
    problem->work += 2 * problem->unknowns.count + problem->matrix.blocks.count;
}

void newton_advance(Problem *problem, Twist *velocities, double share) {
    for (uint32_t body = 0; body < problem->weights.count; body++) {
        velocities[body] = twist_add_scaled(velocities[body], share, problem->step.at[body]);
    }
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        problem->unknowns.at[i].row->impulse += share * problem->unknowns.at[i].change;
    }
}

// Holds each row that one sweep would leave between its bounds, and sends the rest to theirs. A row
// on the edge is held, so that a blow crosses a whole row of touching bodies in one step. Returns
// the residual.
static double choose_active_set(Problem *problem, const Twist *velocities, double tolerance,
                                bool first) {
    double largest = 0;
    for (uint32_t i = 0; i < problem->unknowns.count; i++) {
        Unknown *unknown = &problem->unknowns.at[i];
        Constraint *row = unknown->row;
        if (row->normal_rows > 0) {
            share_disc(row, velocities, 0, problem->scale);
            follow_friction_bound(row, friction_slack);
        }
        const double shortfall = constraint_shortfall(row, velocities);
        const double wanted = row->impulse + row->mass * shortfall;
        const double edge = first || unknown->stiffness > 0 ? row->mass * tolerance / 2 : 0;
        const bool held =
            (first && problem->cold && row->presumed) ||
            (row->low < row->high && wanted > row->low - edge && wanted < row->high + edge);
        unknown->stiffness = held ? rigid_stiffness(row) : 0;
        unknown->load = held ? unknown->stiffness * shortfall
                             : dclamp(wanted, row->low, row->high) - row->impulse;
        largest = dmax(constraint_residual(row, shortfall), largest);
    }
    return largest;
}

// Primal-dual active sets (Hintermüller, Ito and Kunisch). They settle in a step or two from a good
// guess, but can cycle.
bool solve_by_active_sets(Problem *problem, Twist *velocities, double tolerance) {
    const double first = choose_active_set(problem, velocities, tolerance, true);
    double residual = first;
    double least = INFINITY;
    int idle = 0;
    for (int round = 0; residual > tolerance; round++) {
        if (round == MOST_ACTIVE_SETS || idle == MOST_IDLE_ROUNDS ||
            problem->work > problem->most_work || (round > 1 && residual > divergence * first)) {
            return false;
        }
        newton_direction(problem);
        newton_advance(problem, velocities, 1);
        residual = choose_active_set(problem, velocities, tolerance, false);
        idle = residual < progress * least ? 0 : idle + 1;
        least = dmin(residual, least);
    }
    return true;
}
