// The order in which a step is solved: islands, packed into groups that fit a cache, each with its
// constraints in colours, and each colour in batches.
//
// No two constraints of a colour share a dynamic body, and islands share none at all. So results
// do not depend on the width of a batch, or on how threads share the work.
#pragma once

#include "solver/kernels.h"

enum {
    HEAT_LEVELS = 4,    // each doubles an island's sub-steps
    HEAT_PER_LEVEL = 8, // a quiet island loses one a step
    // An island with more of either is a crowd, which the guard does not solve exactly.
    CROWD_BODIES = 16,
    CROWD_CONSTRAINTS = 256,
};

typedef struct Island {
    uint32_t first_slot, body_count; // in the plan's `slots`
    uint32_t constraint_count;
    uint32_t group;
    uint8_t heat;
    bool jointed;
    bool driven; // by a kinematic body that moves; or it is that body
} Island;

static inline bool island_is_crowd(const Island *island) {
    return island->body_count > CROWD_BODIES || island->constraint_count > CROWD_CONSTRAINTS;
}

// Batches of a group that may be solved in any order, or one after another if `serial`.
typedef struct Stretch {
    uint32_t first, count;
    bool serial;
} Stretch;

// The islands of a group are alike in all that tunes the solver.
typedef struct Group {
    uint32_t first_slot, body_count, slot_count; // slots past the bodies are never pushed
    uint32_t constraint_count;
    struct GroupPart {
        uint32_t first_batch, batch_count;
        uint32_t first_stretch, stretch_count;
    } parts[CONSTRAINT_KINDS];
    uint8_t heat; // the level
    bool jointed, crowd;
} Group;

// What planning knows of a body.
typedef struct PlanNode {
    uint32_t parent; // in the forest that finds islands; or one of the marks below
    uint32_t island;
    uint32_t colors; // in use by its constraints
    uint32_t slot;   // within its group
} PlanNode;

#define NODE_STILL NONE
#define NODE_DRIVER (NONE - 1)

typedef struct Link {
    uint32_t item; // a pair, and later its contact; or a joint
    uint32_t body[2];
    uint32_t bucket; // its colour's bit, and later its place in the sort
} Link;

typedef ARRAY(Link) LinkArray;

typedef struct Plan {
    ARRAY(Island) islands;
    ARRAY(Group) groups;
    ARRAY(Stretch) stretches;
    IndexArray slots; // the body in each
    IndexArray batches[CONSTRAINT_KINDS];
    ARRAY(PlanNode) nodes; // by body
    LinkArray links[CONSTRAINT_KINDS];
    IndexArray buckets;
} Plan;

// Plans the awake bodies for batches of this many lanes.
void plan_make(Plan *plan, Scene *scene, uint32_t lanes);
void plan_free(const PhysimAllocator *allocator, Plan *plan);

// The island of a body that was awake when the plan was made, or NULL.
static inline const Island *plan_island(const Plan *plan, uint32_t body) {
    return plan->nodes.at[body].parent == NODE_STILL
               ? NULL
               : &plan->islands.at[plan->nodes.at[body].island];
}

// The second half of plan_make(), once links are coloured and islands are known.
void plan_batches(Plan *plan, Scene *scene, uint32_t lanes);

// Colours are bits. Those of contacts with bodies that cannot be pushed come last, so that the
// ground has the last word. A constraint that finds none free overflows, and is solved alone.
enum {
    COLORS = 32,
    OVERFLOW_COLOR = COLORS - 1,
};

static inline bool node_is_dynamic(const PlanNode *node) {
    return node->parent < NODE_DRIVER;
}
