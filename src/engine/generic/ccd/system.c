#include "ccd/system.h"

#include "ccd/factors.h"
#include "math/dvec.h"

enum {
    MOST_ROUNDS = 8, // of direct solving
    SWEEPS_PER_ROUND = 2,
    MOST_BLOCKED = 12, // rows that one direct solve may find at a bound before it gives up
};

// A share of the first sweep's change, below which a sweep's is none.
static const double tolerance = 1e-4;

static inline void weigh_row(SystemRow *row) {
    row->inverse_mass = 0;
    for (uint32_t end = 0; end < row->end_count; end++) {
        row->inverse_mass += twist_dot(row->jacobian[end], row->response[end]);
    }
}

void row_add_end(const System *system, SystemRow *row, uint32_t body, Twist jacobian) {
    uint32_t end = 0;
    while (end < row->end_count && row->body[end] != body) {
        end++;
    }
    if (end == row->end_count) {
        row->body[row->end_count++] = body;
    } else {
        jacobian = twist_add_scaled(jacobian, 1, row->jacobian[end]);
    }
    row->jacobian[end] = jacobian;
    row->response[end] =
        twist_of(dvec_scale(system->inverse_mass[body], twist_linear(jacobian)),
                 tensor_times_exactly(system->inverse_inertia[body], twist_angular(jacobian)));
    weigh_row(row);
}

static inline void push(SystemRow *row, Twist *velocities, double change) {
    row->impulse += change;
    for (uint32_t end = 0; end < row->end_count; end++) {
        Twist *velocity = &velocities[row->body[end]];
        *velocity = twist_add_scaled(*velocity, change, row->response[end]);
    }
}

static inline double shortfall(const SystemRow *row, const Twist *velocities) {
    return row->target - system_rate(row, velocities) - row->give * row->impulse;
}

static inline double friction_limit(const SystemRow *row) {
    const SystemRow *last = row - row->normal_back;
    double pressure = 0;
    for (uint32_t i = 0; i < row->normal_rows; i++) {
        pressure += (last - i)->impulse;
    }
    return row->friction * pressure;
}

// Both rows step by one mass, so that friction which slips ends up against the slip. It is then at
// its bounds for the direct solve. Returns the larger change in a rate.
static double sweep_pair(SystemRow pair[2], Twist *velocities) {
    const double limit = dmax(friction_limit(pair), 0);
    const double mass = 2 / (pair[0].inverse_mass + pair[1].inverse_mass);
    const double wanted[2] = {pair[0].impulse + shortfall(&pair[0], velocities) * mass,
                              pair[1].impulse + shortfall(&pair[1], velocities) * mass};
    const double size = sqrt(wanted[0] * wanted[0] + wanted[1] * wanted[1]);
    double largest = 0;
    for (int i = 0; i < 2; i++) {
        const double impulse = size > limit ? wanted[i] * (limit / size) : wanted[i];
        const double change = impulse - pair[i].impulse;
        push(&pair[i], velocities, change);
        pair[i].impulse = impulse;
        pair[i].high = size > limit ? fabs(impulse) : limit;
        pair[i].low = -pair[i].high;
        largest = dmax(fabs(change) * pair[i].inverse_mass, largest);
    }
    return largest;
}

// Returns the largest change in a row's rate.
static double sweep(const RowList *rows, Twist *velocities) {
    double largest = 0;
    for (uint32_t i = 0; i < rows->count; i++) {
        SystemRow *row = rows->at[i];
        if (row->paired && i + 1 < rows->count && rows->at[i + 1] == row + 1) {
            largest = dmax(sweep_pair(row, velocities), largest);
            i++;
            continue;
        }
        if (row->normal_rows > 0) {
            row->high = friction_limit(row);
            row->low = -row->high;
        }
        const double impulse =
            dclamp(row->impulse + shortfall(row, velocities) * row->mass, row->low, row->high);
        const double change = impulse - row->impulse;
        push(row, velocities, change);
        row->impulse = impulse;
        largest = dmax(fabs(change) * (row->inverse_mass + row->give), largest);
    }
    return largest;
}

// Moves towards the solution until some row meets a bound. Returns that row, or the count.
static uint32_t step_to_bound(const RowList *rows, const double *change, Twist *velocities) {
    double share = 1;
    uint32_t blocked = rows->count;
    for (uint32_t i = 0; i < rows->count; i++) {
        const SystemRow *row = rows->at[i];
        const double room = (change[i] < 0 ? row->low : row->high) - row->impulse;
        if (fabs(room) < share * fabs(change[i])) {
            share = fabs(room / change[i]);
            blocked = i;
        }
    }
    for (uint32_t i = 0; i < rows->count; i++) {
        push(rows->at[i], velocities, share * change[i]);
    }
    return blocked;
}

static void solve_directly(System *system, const RowList *rows, Twist *velocities) {
    Factors factors;
    factors.rows.count = 0;
    for (uint32_t i = 0; i < rows->count; i++) {
        if (rows->at[i]->impulse > rows->at[i]->low && rows->at[i]->impulse < rows->at[i]->high) {
            factors.rows.at[factors.rows.count++] = rows->at[i];
        }
    }
    const uint32_t count = factors.rows.count;
    if (count < 2) {
        return;
    }
    factors_make(&factors, system);
    for (uint32_t dropped = 0; dropped < MOST_BLOCKED && dropped + 1 < count; dropped++) {
        double change[SYSTEM_ROWS];
        for (uint32_t i = 0; i < count; i++) {
            change[i] = shortfall(factors.rows.at[i], velocities);
        }
        factors_solve(&factors, change);
        system->passes += count;
        const uint32_t blocked = step_to_bound(&factors.rows, change, velocities);
        if (blocked == count) {
            return;
        }
        factors_drop(&factors, blocked);
    }
}

void system_solve(System *system, Twist *velocities) {
    RowList rows;
    rows.count = 0;
    for (uint32_t i = 0; i < system->row_count; i++) {
        SystemRow *row = &system->rows[i];
        row->impulse = 0;
        if (row->active && row->inverse_mass > 0) {
            rows.at[rows.count++] = row;
            row->mass = 1 / (row->inverse_mass + row->give);
            if (row->normal_rows == 0 && row->low > 0) {
                push(row, velocities, row->low);
            }
        }
    }
    // Sweeps alone can creep, with a light body between heavy ones, and seem to have converged.
    double first_change = 0;
    for (uint32_t pass = 0; pass < (MOST_ROUNDS + 1) * SWEEPS_PER_ROUND; pass++) {
        if (pass > 0 && pass % SWEEPS_PER_ROUND == 0) {
            solve_directly(system, &rows, velocities);
        }
        const double change = sweep(&rows, velocities);
        system->passes += rows.count;
        first_change = pass == 0 ? change : first_change;
        if (change <= 1e-9 + first_change * (pass < SWEEPS_PER_ROUND ? 1e-6 : tolerance)) {
            return;
        }
    }
}
