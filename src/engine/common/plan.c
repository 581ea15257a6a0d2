#include "engine/common/plan.h"

static const uint32_t free_colors = 0x00ffffff;
static const uint32_t anchored_colors = 0x7f000000;
static const uint32_t joint_colors = 0x000000ff;

void plan_free(const PhysimAllocator *allocator, Plan *plan) {
    ARRAY_FREE(allocator, plan->islands);
    ARRAY_FREE(allocator, plan->groups);
    ARRAY_FREE(allocator, plan->stretches);
    ARRAY_FREE(allocator, plan->slots);
    ARRAY_FREE(allocator, plan->nodes);
    ARRAY_FREE(allocator, plan->joint_links);
    ARRAY_FREE(allocator, plan->soft_hosts);
    ARRAY_FREE(allocator, plan->buckets);
    for (int kind = 0; kind < CONSTRAINT_KINDS; kind++) {
        ARRAY_FREE(allocator, plan->batches[kind]);
        ARRAY_FREE(allocator, plan->links[kind]);
    }
}

// Only the nodes of the last plan are cleared, so that sleeping bodies cost nothing.
bool plan_begin(Plan *plan, Workspace *work, uint32_t body_count) {
    const PlanNode still = {.parent = NODE_STILL};
    if (!WORK_RESERVE(work, plan->nodes, body_count)) {
        return false;
    }
    for (uint32_t i = 0; i < plan->slots.count; i++) {
        plan->nodes.at[plan->slots.at[i]] = still;
    }
    plan->slots.count = plan->links[JOINTS].count = plan->joint_links.count = 0;
    plan->soft_hosts.count = 0;
    while (plan->nodes.count < body_count) {
        plan->nodes.at[plan->nodes.count++] = still;
    }
    return true;
}

static inline uint32_t find_root(PlanNode *nodes, uint32_t body) {
    while (nodes[body].parent != body) {
        body = nodes[body].parent = nodes[nodes[body].parent].parent;
    }
    return body;
}

// A parent always has the lower index.
static inline void unite(PlanNode *nodes, uint32_t a, uint32_t b) {
    if (nodes[a].parent != nodes[b].parent) {
        a = find_root(nodes, a);
        b = find_root(nodes, b);
        nodes[a > b ? a : b].parent = a > b ? b : a;
    }
}

// Only a dynamic body's colours count.
static inline uint32_t colors_in_use(const PlanNode *nodes, const uint32_t body[2]) {
    const PlanNode *a = &nodes[body[0]];
    const PlanNode *b = &nodes[body[1]];
    return (node_is_dynamic(a) ? a->colors : 0) | (node_is_dynamic(b) ? b->colors : 0);
}

static inline void use_color(PlanNode *nodes, const uint32_t body[2], uint32_t color) {
    nodes[body[0]].colors |= color;
    nodes[body[1]].colors |= color;
}

static inline uint32_t take_color(PlanNode *nodes, const uint32_t body[2], uint32_t palette) {
    const uint32_t open = (palette & ~colors_in_use(nodes, body)) | OVERFLOW_BIT;
    const uint32_t color = open & -open;
    use_color(nodes, body, color);
    return color;
}

static inline bool both_dynamic(const PlanNode *nodes, const uint32_t body[2]) {
    return node_is_dynamic(&nodes[body[0]]) & node_is_dynamic(&nodes[body[1]]);
}

static inline void join(PlanNode *nodes, const uint32_t body[2]) {
    if (both_dynamic(nodes, body)) {
        unite(nodes, body[0], body[1]);
    }
}

void plan_join(Plan *plan, const uint32_t body[2]) {
    join(plan->nodes.at, body);
}

void plan_add_joint(Plan *plan, Workspace *work, Link link, JointLink joint, bool alone) {
    link.bucket = alone ? OVERFLOW_BIT : take_color(plan->nodes.at, link.body, joint_colors);
    WORK_PUSH(work, plan->links[JOINTS], link);
    WORK_PUSH(work, plan->joint_links, joint);
}

void plan_join_contacts(Plan *plan, const IndexArray *moving) {
    PlanNode *nodes = plan->nodes.at;
    for (uint32_t i = 0; i < moving->count && plan->links[JOINTS].count > 0; i++) {
        nodes[moving->at[i]].colors = 0; // joints are solved apart from contacts
    }
    const LinkArray links = plan->links[CONTACTS];
    for (uint32_t i = 0; i < links.count; i++) {
        use_color(nodes, links.at[i].body, links.at[i].bucket);
        join(nodes, links.at[i].body);
    }
}

void plan_color_contact(Plan *plan, Link *link) {
    PlanNode *nodes = plan->nodes.at;
    link->bucket = take_color(nodes, link->body,
                              both_dynamic(nodes, link->body) ? free_colors : anchored_colors);
}
