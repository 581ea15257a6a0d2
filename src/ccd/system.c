#include "ccd/system.h"

#include "base/dvec.h"

enum {
    SWEEPS_PER_ROUND = 2,
    MOST_BLOCKED = 12, // rows that one direct solve may find at a bound before it gives up
};

// Added to the diagonal, as a share of it, so that redundant rows can be factored.
static const double regularisation = 1e-7;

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
        (Twist){system->inverse_mass[body] * jacobian.x, system->inverse_mass[body] * jacobian.y,
                system->inverse_inertia[body] * jacobian.angle};
    row->inverse_mass = 0;
    for (end = 0; end < row->end_count; end++) {
        row->inverse_mass += twist_dot(row->jacobian[end], row->response[end]);
    }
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

// The rows that take part in a solve.
typedef struct RowList {
    SystemRow *at[SYSTEM_ROWS];
    uint32_t count;
} RowList;

// Returns the largest change in a row's rate.
static double sweep(const RowList *rows, Twist *velocities) {
    double largest = 0;
    for (uint32_t i = 0; i < rows->count; i++) {
        SystemRow *row = rows->at[i];
        if (row->normal_rows > 0) {
            row->high =
                row->friction * (row[-1].impulse + (row->normal_rows > 1 ? row[-2].impulse : 0));
            row->low = -row->high;
        }
        const double inverse_mass = row->inverse_mass + row->give;
        const double impulse =
            dclamp(row->impulse + shortfall(row, velocities) / inverse_mass, row->low, row->high);
        const double change = impulse - row->impulse;
        push(row, velocities, change);
        row->impulse = impulse;
        largest = dmax(fabs(change) * inverse_mass, largest);
    }
    return largest;
}

static double coupling(const SystemRow *a, const SystemRow *b) {
    double sum = 0;
    for (uint32_t i = 0; i < a->end_count; i++) {
        for (uint32_t j = 0; j < b->end_count; j++) {
            sum += a->body[i] == b->body[j] ? twist_dot(a->jacobian[i], b->response[j]) : 0;
        }
    }
    return sum;
}

// L·D·Lᵀ of the rows that are between their bounds, packed by row with 1/D on the diagonal. A row
// is zero left of `first`, the earliest row that shares a moving body with it.
typedef struct Factors {
    RowList rows;
    uint32_t first[SYSTEM_ROWS];
    double *values;
} Factors;

static double *factor_row(const Factors *factors, uint32_t i) {
    return factors->values + i * (i + 1) / 2;
}

static void find_profile(const System *system, Factors *factors) {
    uint32_t earliest[SYSTEM_BODIES];
    for (uint32_t body = 0; body < SYSTEM_BODIES; body++) {
        earliest[body] = SYSTEM_ROWS;
    }
    for (uint32_t i = 0; i < factors->rows.count; i++) {
        const SystemRow *row = factors->rows.at[i];
        factors->first[i] = i;
        for (uint32_t end = 0; end < row->end_count; end++) {
            uint32_t *seen = &earliest[row->body[end]];
            if (system->inverse_mass[row->body[end]] > 0) {
                *seen = *seen < i ? *seen : i;
                factors->first[i] = *seen < factors->first[i] ? *seen : factors->first[i];
            }
        }
    }
}

static void factor_from(Factors *factors, uint32_t start) {
    for (uint32_t i = start; i < factors->rows.count; i++) {
        const SystemRow *row = factors->rows.at[i];
        double *own = factor_row(factors, i);
        const uint32_t first = factors->first[i];
        for (uint32_t j = first; j < i; j++) { // L·D, for now
            const double *other = factor_row(factors, j);
            double sum = coupling(row, factors->rows.at[j]);
            for (uint32_t k = first > factors->first[j] ? first : factors->first[j]; k < j; k++) {
                sum -= own[k] * other[k];
            }
            own[j] = sum;
        }
        const double least = regularisation * row->inverse_mass;
        double pivot = row->inverse_mass + row->give + least;
        for (uint32_t j = first; j < i; j++) {
            const double scaled = own[j] * factor_row(factors, j)[j];
            pivot -= own[j] * scaled;
            own[j] = scaled;
        }
        own[i] = 1 / dmax(pivot, least);
    }
}

static void solve_factored(const Factors *factors, const Twist *velocities, double *x) {
    const uint32_t count = factors->rows.count;
    for (uint32_t i = 0; i < count; i++) {
        const double *own = factor_row(factors, i);
        x[i] = shortfall(factors->rows.at[i], velocities);
        for (uint32_t j = factors->first[i]; j < i; j++) {
            x[i] -= own[j] * x[j];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        x[i] *= factor_row(factors, i)[i];
    }
    for (uint32_t i = count; i-- > 0;) {
        const double *own = factor_row(factors, i);
        for (uint32_t j = factors->first[i]; j < i; j++) {
            x[j] -= own[j] * x[i];
        }
    }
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
    factors.values = system->factor;
    factors.rows.count = 0;
    for (uint32_t i = 0; i < rows->count; i++) {
        if (rows->at[i]->impulse > rows->at[i]->low && rows->at[i]->impulse < rows->at[i]->high) {
            factors.rows.at[factors.rows.count++] = rows->at[i];
        }
    }
    uint32_t stale_from = 0;
    for (int attempt = 0; attempt < MOST_BLOCKED && factors.rows.count > 1; attempt++) {
        double change[SYSTEM_ROWS];
        find_profile(system, &factors);
        factor_from(&factors, stale_from);
        solve_factored(&factors, velocities, change);
        system->passes += factors.rows.count;
        stale_from = step_to_bound(&factors.rows, change, velocities);
        if (stale_from == factors.rows.count) {
            return;
        }
        factors.rows.count--;
        for (uint32_t i = stale_from; i < factors.rows.count; i++) {
            factors.rows.at[i] = factors.rows.at[i + 1];
        }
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
            if (row->normal_rows == 0 && row->low > 0) {
                push(row, velocities, row->low);
            }
        }
    }
    // Sweeps alone can creep, with a light body between heavy ones, and seem to have converged.
    double first_change = 0;
    for (uint32_t pass = 0; pass < (system->rounds + 1) * SWEEPS_PER_ROUND; pass++) {
        if (pass > 0 && pass % SWEEPS_PER_ROUND == 0) {
            solve_directly(system, &rows, velocities);
        }
        const double change = sweep(&rows, velocities);
        system->passes += rows.count;
        first_change = pass == 0 ? change : first_change;
        if (change <= 1e-9 + first_change * (pass < SWEEPS_PER_ROUND ? 1e-6 : system->tolerance)) {
            return;
        }
    }
}
