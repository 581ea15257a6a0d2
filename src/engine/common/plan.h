// The order in which a step is solved: islands, packed into groups that fit a cache, each with its
// constraints in colours, and each colour in batches.
//
// No two constraints of a colour share a dynamic body, and islands share none at all. So results
// do not depend on the width of a batch, or on how threads share the work.
//
// The planner sees only links between numbered bodies. Its user calls the functions below in the
// order in which they stand.
#pragma once

#include "engine/common/quad.h"
#include "engine/common/workspace.h"

typedef enum ConstraintKind {
    JOINTS, // solved first, so that contacts have the last word
    CONTACTS,
    CONSTRAINT_KINDS,
} ConstraintKind;

// A batch is three lists, each with an entry for every lane. Spare lanes repeat the first, so they
// compute and store the same bits as it does.
typedef enum BatchList {
    BATCH_ITEMS,
    BATCH_SLOTS_A, // as offsets in bytes
    BATCH_SLOTS_B,
    BATCH_LISTS,
} BatchList;

typedef struct Island {
    uint32_t first_slot, body_count; // in the plan's `slots`
    uint32_t constraint_count;
    uint32_t joint_count;    // of those
    uint32_t anchored_count; // of those, with a body that cannot be pushed
    uint32_t group;
    bool soft;   // it has soft bodies, and a group to itself
    bool driven; // by a kinematic body that moves; or it is that body
} Island;

// The islands of a group either all have joints, or none has.
typedef struct Group {
    uint32_t first_slot, body_count, slot_count; // slots past the bodies are never pushed
    uint32_t constraint_count;
    struct GroupPart {
        uint32_t first_batch, batch_count;
        uint32_t first_stretch, stretch_count;
    } parts[CONSTRAINT_KINDS];
    uint32_t soft_island; // if it is one; else NONE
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
    uint32_t item; // the user's number for the constraint
    uint32_t body[2];
    uint32_t bucket; // its colour's bit, and later its place in the sort
} Link;

typedef ARRAY(Link) LinkArray;

// What a joint's link needs besides.
typedef struct JointLink {
    uint32_t body; // a dynamic one of its island: half of a gear may have none of its own
    uint32_t kind; // a batch holds joints of one kind; less than JOINT_LINK_KINDS
} JointLink;

typedef struct Plan {
    ARRAY(Island) islands;
    ARRAY(Group) groups;
    ARRAY(Stretch) stretches; // of a group's batches
    IndexArray slots;         // the body in each
    IndexArray batches[CONSTRAINT_KINDS];
    ARRAY(PlanNode) nodes; // by body
    LinkArray links[CONSTRAINT_KINDS];
    ARRAY(JointLink) joint_links; // beside links[JOINTS]
    IndexArray soft_hosts; // the user lists a dynamic body of each island that has soft bodies
    IndexArray buckets;
} Plan;

// Colours are bits. Those of contacts with bodies that cannot be pushed come last, so that the
// ground has the last word. A constraint that finds none free overflows, and is solved alone.
enum {
    COLORS = 32,
    OVERFLOW_COLOR = COLORS - 1,
    JOINT_COLORS = 9, // with the overflow
    JOINT_LINK_KINDS = 12,
    JOINT_BUCKETS = (JOINT_COLORS - 1) * JOINT_LINK_KINDS + 1,
};

#define OVERFLOW_BIT (1U << OVERFLOW_COLOR)

// Starts a plan in which no body moves. False if memory runs out.
bool plan_begin(Plan *plan, Workspace *work, uint32_t body_count);

// Enters a body that moves: one that can be pushed, or else one that drives others.
static inline void plan_add_body(Plan *plan, uint32_t body, bool dynamic) {
    plan->nodes.at[body] = (PlanNode){.parent = dynamic ? body : NODE_DRIVER};
}

// Puts two bodies in one island, if both are dynamic.
void plan_join(Plan *plan, const uint32_t body[2]);

// Enters a link of a joint. One that is `alone` shares its colour with no other.
void plan_add_joint(Plan *plan, Workspace *work, Link link, JointLink joint, bool alone);

// Joins the bodies of links[CONTACTS], which the user has filled. A link's `bucket` is the bit of
// the colour that it keeps from the last plan, or zero. `moving` lists the bodies that were added.
void plan_join_contacts(Plan *plan, const IndexArray *moving);

static inline bool link_needs_color(const Link *link) {
    return (link->bucket & ~OVERFLOW_BIT) == 0;
}

// For each contact that needs one, in order.
void plan_color_contact(Plan *plan, Link *link);

// Finds the islands, and lays out batches of this many lanes. `moving` must be sorted.
void plan_finish(Plan *plan, Workspace *work, const IndexArray *moving, uint32_t lanes);

void plan_free(const PhysimAllocator *allocator, Plan *plan);

// The island of a body that was awake when the plan was made, or NULL.
static inline const Island *plan_island(const Plan *plan, uint32_t body) {
    return plan->nodes.at[body].parent == NODE_STILL
               ? NULL
               : &plan->islands.at[plan->nodes.at[body].island];
}

// Likewise its place in `slots`.
static inline uint32_t plan_slot(const Plan *plan, uint32_t body) {
    return plan->groups.at[plan_island(plan, body)->group].first_slot + plan->nodes.at[body].slot;
}

static inline bool node_is_dynamic(const PlanNode *node) {
    return node->parent < NODE_DRIVER;
}

static inline uint32_t constraint_island(const Plan *plan, const uint32_t body[2]) {
    const PlanNode *first = &plan->nodes.at[body[0]];
    return node_is_dynamic(first) ? first->island : plan->nodes.at[body[1]].island;
}
