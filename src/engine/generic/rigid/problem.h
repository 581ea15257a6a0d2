// A mixed complementarity problem over rows, in double precision and of any size.
//
// It seeks impulses λ and velocities v = v₀ + M⁻¹·Jᵀ·λ such that each row has
//     J·v + give·λ = target,  or λ at its lower bound and more, or at its upper bound and less.
// Each method is tried only while the residual that the last one left is too large: Gauss-Seidel
// sweeps, Newton steps on the rows that are off their bounds, and an interior point method.
#pragma once

#include "math/weight.h"
#include "rigid/sparse.h"

enum {
    CONSTRAINT_ENDS = 4,
};

typedef struct ConstraintEnd {
    uint32_t body;
    Twist jacobian;
} ConstraintEnd;

typedef struct Constraint {
    double target, give, low, high;
    double impulse;      // a guess on the way in
    double inverse_mass; // J·M⁻¹·Jᵀ
    double mass;         // with the give
    double friction;     // if `normal_rows` is not 0, the bounds are this times their impulses
    double disc;         // of two rows that share a disc of friction: its coefficient
    int8_t partner;      // the other of those is this many rows on; or 0
    uint8_t normal_rows; // that come just before this one, or before the friction that does
    bool active;         // one that is not gets no impulse
    bool presumed;       // to hold, for want of a guess
    bool chosen;         // for the direct methods, in this solve
    bool in_matrix;      // the matrix has room for it
    uint8_t end_count;
    double first_impulse; // before the direct methods
    double stiffness;     // with which it was last factored
    ConstraintEnd ends[CONSTRAINT_ENDS];
} Constraint;

// What the direct methods keep for each row that they solve.
typedef struct Unknown {
    Constraint *row;
    double stiffness, load;         // a Newton step gives it Δλ = load − stiffness·J·Δv
    double change;                  // that Δλ
    double widening;                // of friction's bounds, in the same step
    double dual[2], dual_change[2]; // how far its rate is above its target, and below
} Unknown;

typedef struct Problem {
    Workspace *workspace;
    ARRAY(Weight) weights; // by body: its block of M⁻¹
    ARRAY(Constraint) rows;
    uint64_t work;      // grows by about one for each pass over a row
    uint64_t most_work; // a solve that would pass it returns what it has, and leaves `work` past it
    uint64_t passes;    // over a row

    ARRAY(Constraint *) solved;
    ARRAY(Unknown) unknowns;
    ARRAY(Weight) roots; // of the weights
    ARRAY(Twist) step, first_velocities;
    KeyArray edges;
    SparseMatrix matrix;
    double scale; // the residual that this solve began with
    bool cold;    // this solve was given no guess
    bool weighed, rooted, analyzed, too_dear, factored;
} Problem;

typedef struct Effort {
    double tolerance;   // the residual that may be left, as a share of the first
    double least_speed; // a residual that is always small enough
    uint32_t sweeps;    // at most, where a direct solve would cost too much
    uint32_t most_fill; // the products of blocks that a factorisation may take for each body
    bool thorough;      // it may take the interior point method
} Effort;

void problem_clear(Problem *problem);
void problem_free(Problem *problem, const PhysimAllocator *allocator);

// It is not active, and has no ends. NULL if memory runs out.
Constraint *problem_add_row(Problem *problem);

// Adds a body's part to a row. The same body may be given twice.
void constraint_add_end(Constraint *row, uint32_t body, Twist jacobian);

// Call it after changing a weight or a Jacobian.
static inline void problem_changed(Problem *problem) {
    problem->weighed = problem->rooted = problem->factored = false;
}

// Brings each row's `inverse_mass` up to date.
void problem_weigh(Problem *problem);

static inline void constraint_set(Constraint *row, double target, double low, double high) {
    row->active = true;
    row->target = target;
    row->low = low;
    row->high = high;
}

static inline double constraint_rate(const Constraint *row, const Twist *velocities) {
    double rate = 0;
    for (uint32_t end = 0; end < row->end_count; end++) {
        rate += twist_dot(row->ends[end].jacobian, velocities[row->ends[end].body]);
    }
    return rate;
}

static inline double constraint_shortfall(const Constraint *row, const Twist *velocities) {
    return row->target - constraint_rate(row, velocities) - row->give * row->impulse;
}

static inline void constraint_push(const Problem *problem, Constraint *row, Twist *velocities,
                                   double change) {
    row->impulse += change;
    for (uint32_t end = 0; end < row->end_count; end++) {
        const uint32_t body = row->ends[end].body;
        velocities[body] =
            twist_add_scaled(velocities[body], change,
                             weight_times(&problem->weights.at[body], row->ends[end].jacobian));
    }
}

// The last of the rows that press a row of friction.
static inline const Constraint *last_normal(const Constraint *row) {
    const Constraint *last = row - 1;
    while (last->normal_rows > 0) {
        last--;
    }
    return last;
}

static inline double friction_load(const Constraint *row) {
    const Constraint *last = last_normal(row);
    return dmax(last->impulse + (row->normal_rows > 1 ? last[-1].impulse : 0), 0);
}

static inline double friction_bound(const Constraint *row) {
    return row->friction * friction_load(row);
}

// Gives a row with a partner its share of their disc. With w the impulses that the two want, that
// is the chord beside the partner's if w is inside, and otherwise its part of w's direction. So
// friction is the same in every direction, and opposes any sliding.
// A body that bears a load slides with all the mass that the load stops from `speed`.
static inline void share_disc(Constraint *row, const Twist *velocities, double least,
                              double speed) {
    if (DIMENSIONS < 3 || row->partner == 0) {
        return;
    }
    const double radius = row->disc * friction_load(row);
    if (radius == 0) {
        row->friction = row->disc;
        return;
    }
    const Constraint *other = row + row->partner;
    const double mass =
        dmax(other->active ? dmin(row->mass, other->mass) : row->mass, friction_load(row) / speed);
    const double own = row->impulse + mass * constraint_shortfall(row, velocities);
    const double across =
        other->active ? other->impulse + mass * constraint_shortfall(other, velocities) : 0;
    const double square = dmax(own * own + across * across, radius * radius);
    row->friction = row->disc * dmax(sqrt(1 - across * across / (square + 1e-300)), least);
}

// What a change in a bound of friction is measured against.
static inline double friction_scale(const Constraint *row) {
    return DIMENSIONS < 3 ? row->high : dmax(row->high, row[row->partner].high);
}

// Moves friction's bounds to those of its normals, if they are off by more than this share. A
// direct method would never settle if they followed every change.
static inline void follow_friction_bound(Constraint *row, double share) {
    const double bound = friction_bound(row);
    if (fabs(bound - row->high) > share * friction_scale(row)) {
        row->high = bound;
        row->low = -bound;
    }
}

// Adds the impulses to `velocities`, and leaves them in the rows. Returns the residual if that is
// too large, and otherwise 0. An answer that falls short still adds no energy of its own.
double problem_solve(Problem *problem, Twist *velocities, const Effort *effort);
