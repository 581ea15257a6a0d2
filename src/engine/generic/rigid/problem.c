#include "rigid/newton.h"

#include <string.h>

enum {
    FIRST_SWEEPS = 24,  // at most, while they are on course to finish within that many
    SECOND_SWEEPS = 64, // the same, before the interior point method, which costs as much as 150
    MOST_WIDENINGS = 2,
    TREE_FILL = 3, // the products of blocks for each body of a graph with no loops
};

// An interior point nears a row that is just touching only slowly, so it stops this much sooner.
static const double interior_slack = 10;

void problem_clear(Problem *problem) {
    problem->weights.count = problem->rows.count = 0;
    problem->weighed = problem->analyzed = problem->too_dear = problem->factored = false;
    problem->most_work = UINT64_MAX;
}

void problem_free(Problem *problem, const PhysimAllocator *allocator) {
    RawArray *arrays[] = {&problem->weights.raw, &problem->rows.raw,
                          &problem->solved.raw,  &problem->unknowns.raw,
                          &problem->roots.raw,   &problem->step.raw,
                          &problem->edges.raw,   &problem->first_velocities.raw};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        raw_array_free(allocator, arrays[i]);
    }
    sparse_free(&problem->matrix, allocator);
}

Constraint *problem_add_row(Problem *problem) {
    if (!WORK_RESIZE(problem->workspace, problem->rows, problem->rows.count + 1)) {
        return NULL;
    }
    Constraint *row = &problem->rows.at[problem->rows.count - 1];
    memset(row, 0, offsetof(Constraint, ends));
    problem->weighed = problem->analyzed = false;
    return row;
}

void constraint_add_end(Constraint *row, uint32_t body, Twist jacobian) {
    for (uint32_t end = 0; end < row->end_count; end++) {
        if (row->ends[end].body == body) {
            row->ends[end].jacobian = twist_add(row->ends[end].jacobian, jacobian);
            return;
        }
    }
    row->ends[row->end_count++] = (ConstraintEnd){body, jacobian};
}

void problem_weigh(Problem *problem) {
    for (uint32_t i = 0; i < problem->rows.count && !problem->weighed; i++) {
        Constraint *row = &problem->rows.at[i];
        row->inverse_mass = 0;
        for (uint32_t end = 0; end < row->end_count; end++) {
            const ConstraintEnd *own = &row->ends[end];
            row->inverse_mass += twist_dot(
                own->jacobian, weight_times(&problem->weights.at[own->body], own->jacobian));
        }
    }
    problem->weighed = true;
}

// Lists the rows to solve, and returns the largest residual that they have with no impulses.
static double list_rows(Problem *problem, const Twist *velocities, double least_speed) {
    bool guessed = false;
    double largest = 0;
    problem->solved.count = 0;
    for (uint32_t i = 0; i < problem->rows.count; i++) {
        Constraint *row = &problem->rows.at[i];
        row->chosen = row->presumed = false;
        row->active &= row->inverse_mass > 0;
        if (!row->active) {
            row->impulse = 0;
            continue;
        }
        problem->solved.at[problem->solved.count++] = row;
        row->mass = 1 / (row->inverse_mass + row->give);
        guessed |= row->impulse != 0 && row->impulse != row->low;
        if (row->normal_rows > 0) {
            row->presumed = row[-1].presumed || (row->normal_rows > 1 && row[-2].presumed);
        } else {
            const double shortfall = row->target - constraint_rate(row, velocities);
            const double wanted = row->mass * shortfall;
            row->presumed = row->low == 0 && row->high == INFINITY && shortfall > -least_speed;
            largest =
                dmax(fabs(dclamp(wanted, row->low, row->high)) * (row->inverse_mass + row->give),
                     largest);
        }
    }
    problem->cold = !guessed;
    problem->work += problem->rows.count;
    return largest;
}

// Returns the largest change in a row's rate.
static double sweep(Problem *problem, Twist *velocities) {
    double largest = 0;
    for (uint32_t i = 0; i < problem->solved.count; i++) {
        Constraint *row = problem->solved.at[i];
        if (row->normal_rows > 0) {
            share_disc(row, velocities, 0, INFINITY);
            row->high = friction_bound(row);
            row->low = -row->high;
            if (row->high == 0 && row->impulse == 0) {
                continue;
            }
        }
        const double impulse = dclamp(
            row->impulse + row->mass * constraint_shortfall(row, velocities), row->low, row->high);
        const double change = impulse - row->impulse;
        if (change != 0) {
            constraint_push(problem, row, velocities, change);
            row->impulse = impulse;
            largest = dmax(fabs(change) * (row->inverse_mass + row->give), largest);
        }
    }
    problem->passes += problem->solved.count;
    problem->work += problem->solved.count;
    return largest;
}

static bool will_converge(double residual, double ratio, double tolerance, uint32_t sweeps) {
    for (uint32_t i = 0; i < sweeps && residual > tolerance; i++) {
        residual *= ratio;
    }
    return residual <= tolerance;
}

static double sweep_while_quick(Problem *problem, Twist *velocities, double tolerance,
                                uint32_t most) {
    double residual = INFINITY;
    for (uint32_t done = 1; done <= most && residual > tolerance; done++) {
        const double before = residual;
        residual = sweep(problem, velocities);
        if (done > 2 && !will_converge(residual, residual / before, tolerance, most - done)) {
            break;
        }
    }
    return residual;
}

static double largest_residual(const Problem *problem, const Twist *velocities) {
    double largest = 0;
    for (uint32_t i = 0; i < problem->solved.count; i++) {
        const Constraint *row = problem->solved.at[i];
        const double shortfall = constraint_shortfall(row, velocities);
        largest =
            dmax(isfinite(shortfall) ? constraint_residual(row, shortfall) : INFINITY, largest);
    }
    return largest;
}

static void go_back(Problem *problem, Twist *velocities) {
    memcpy(velocities, problem->first_velocities.at, problem->weights.count * sizeof *velocities);
    for (uint32_t i = 0; i < problem->solved.count; i++) {
        problem->solved.at[i]->impulse = problem->solved.at[i]->first_impulse;
    }
}

// Rows that contradict each other take impulses so large that a Newton step's rounding shows, as
// momentum that no row gave. This keeps the impulses, and makes the velocities theirs.
static void redo_pushes(Problem *problem, Twist *velocities) {
    memcpy(velocities, problem->first_velocities.at, problem->weights.count * sizeof *velocities);
    for (uint32_t i = 0; i < problem->solved.count; i++) {
        Constraint *row = problem->solved.at[i];
        const double impulse = row->impulse;
        constraint_push(problem, row, velocities, impulse - row->first_impulse);
        row->impulse = impulse;
    }
}

// Rows far from pushing are left out of the matrix, until an answer turns out to need them.
static double solve_directly(Problem *problem, Twist *velocities, double residual, double scale,
                             double tolerance, const Effort *effort) {
    const uint32_t bodies = problem->weights.count;
    for (int round = 0;
         round <= MOST_WIDENINGS && residual > tolerance && problem->work < problem->most_work;
         round++) {
        if (!newton_begin(problem, velocities,
                          round == 0               ? tolerance
                          : round < MOST_WIDENINGS ? residual
                                                   : INFINITY,
                          effort->most_fill) ||
            !WORK_RESIZE(problem->workspace, problem->first_velocities, bodies)) {
            break;
        }
        memcpy(problem->first_velocities.at, velocities, bodies * sizeof *velocities);
        bool settled = solve_by_active_sets(problem, velocities, tolerance);
        if (!settled &&
            (effort->thorough || problem->matrix.cost <= (uint64_t)TREE_FILL * bodies)) {
            go_back(problem, velocities);
            tolerance *= interior_slack;
            if (sweep_while_quick(problem, velocities, tolerance, SECOND_SWEEPS) <= tolerance) {
                return 0;
            }
            go_back(problem, velocities);
            settled = solve_by_interior_point(problem, velocities, scale, tolerance);
        }
        if (!settled) {
            redo_pushes(problem, velocities);
        }
        const double reached = largest_residual(problem, velocities);
        if (reached >= (settled ? INFINITY : residual)) {
            go_back(problem, velocities);
            break;
        }
        residual = reached;
        problem->cold = false;
        if (!settled) {
            break;
        }
    }
    return residual > tolerance ? residual : 0;
}

// Impulses α·λ add the energy α·λ·(J·v₀ − target) + α²·λ·J·Δv/2, beside the work of the targets.
// Those of an exact answer take energy away, and others are scaled back until they add none.
static void cap_energy(Problem *problem, Twist *velocities) {
    Workspace *work = problem->workspace;
    const uint32_t bodies = problem->weights.count;
    if (!WORK_RESIZE(work, problem->step, bodies)) {
        return;
    }
    Twist *pushed = problem->step.at;
    memset(pushed, 0, bodies * sizeof *pushed);
    for (uint32_t i = 0; i < problem->solved.count; i++) {
        Constraint *row = problem->solved.at[i];
        const double impulse = row->impulse;
        constraint_push(problem, row, pushed, impulse);
        row->impulse = impulse;
    }
    double linear = 0;
    double quadratic = 0;
    for (uint32_t i = 0; i < problem->solved.count; i++) {
        const Constraint *row = problem->solved.at[i];
        const double change = constraint_rate(row, pushed);
        if (row->low > 0) { // a rebound, whose caller answers for its energy
            return;
        }
        linear += row->impulse * (constraint_rate(row, velocities) - change - row->target);
        quadratic += row->impulse * change / 2;
    }
    if (linear + quadratic > 0 && quadratic > 0) {
        const double share = dmax(-linear / quadratic, 0);
        for (uint32_t body = 0; body < bodies; body++) {
            velocities[body] = twist_add_scaled(velocities[body], share - 1, pushed[body]);
        }
        for (uint32_t i = 0; i < problem->solved.count; i++) {
            problem->solved.at[i]->impulse *= share;
        }
    }
}

double problem_solve(Problem *problem, Twist *velocities, const Effort *effort) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers.
    if (!WORK_RESERVE(problem->workspace, problem->solved, problem->rows.count) ||
        problem->work > problem->most_work) {
        return 0;
    }
    problem_weigh(problem);
    const double scale = problem->scale = list_rows(problem, velocities, effort->least_speed);
    const double tolerance = dmax(effort->tolerance * scale, effort->least_speed);
    const bool needed = scale > effort->least_speed;
    for (uint32_t i = 0; i < problem->solved.count; i++) {
        Constraint *row = problem->solved.at[i];
        const double guess = row->impulse;
        row->impulse = 0;
        if (needed && guess != 0) {
            constraint_push(problem, row, velocities, guess);
        }
    }
    if (!needed) {
        return 0;
    }
    // With a factor at hand, and the answer that it gave, a Newton step costs less than sweeps.
    double residual = sweep_while_quick(problem, velocities, tolerance,
                                        problem->factored && !problem->cold ? 1 : FIRST_SWEEPS);
    residual = solve_directly(problem, velocities, residual, scale, tolerance, effort);
    // Whoever limits the work wants an exact answer or none, which sweeps alone will not give.
    if (residual > tolerance && problem->too_dear && problem->most_work < UINT64_MAX) {
        problem->work += problem->most_work;
    }
    for (uint32_t done = 0;
         done < effort->sweeps && problem->work < problem->most_work && residual > tolerance;
         done++) {
        residual = sweep(problem, velocities);
    }
    if (residual <= tolerance) {
        return 0;
    }
    cap_energy(problem, velocities);
    return residual;
}
