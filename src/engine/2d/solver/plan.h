// The order in which a step is solved: islands, packed into groups that fit a cache, each with its
// constraints in colours, and each colour in batches.
//
// No two constraints of a colour share a dynamic body, and islands share none at all. So results
// do not depend on the width of a batch, or on how threads share the work.
#pragma once

#include "engine/2d/solver/kernels.h"

typedef struct Island {
    uint32_t first_slot, body_count; // in the plan's `slots`
    uint32_t constraint_count;
    uint32_t joint_count;    // of those
    uint32_t anchored_count; // of those, with a body that cannot be pushed
    uint32_t group;
    bool driven; // by a kinematic body that moves; or it is that body
} Island;

// Batches of a group that may be solved in any order, or one after another if `serial`.
typedef struct Stretch {
    uint32_t first, count;
    bool serial;
} Stretch;

// The islands of a group either all have joints, or none has.
typedef struct Group {
    uint32_t first_slot, body_count, slot_count; // slots past the bodies are never pushed
    uint32_t constraint_count;
    struct GroupPart {
        uint32_t first_batch, batch_count;
        uint32_t first_stretch, stretch_count;
    } parts[CONSTRAINT_KINDS];
    bool jointed;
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

// The second half of planning, once links are coloured and islands found.
void plan_finish(Plan *plan, Scene *scene, uint32_t lanes);

// Colours are bits. Those of contacts with bodies that cannot be pushed come last, so that the
// ground has the last word. A constraint that finds none free overflows, and is solved alone.
enum {
    COLORS = 32,
    OVERFLOW_COLOR = COLORS - 1,
    JOINT_COLORS = 9, // with the overflow
    JOINT_BUCKETS = (JOINT_COLORS - 1) * JOINT_KINDS + 1,
};

static inline bool node_is_dynamic(const PlanNode *node) {
    return node->parent < NODE_DRIVER;
}

static inline uint32_t constraint_island(const Plan *plan, const uint32_t body[2]) {
    const PlanNode *first = &plan->nodes.at[body[0]];
    return node_is_dynamic(first) ? first->island : plan->nodes.at[body[1]].island;
}

// Half of a gear may have no dynamic body, so a joint's own are taken.
static inline const uint32_t *link_bodies(const Scene *scene, ConstraintKind kind,
                                          const Link *link) {
    return kind == JOINTS ? scene->joints.at[link->item & ~GEAR_SECOND_HALF].body : link->body;
}
