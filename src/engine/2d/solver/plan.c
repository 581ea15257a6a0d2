#include "engine/2d/solver/plan.h"

#include "engine/2d/joints/frame.h"

static const uint32_t free_colors = 0x00ffffff;
static const uint32_t anchored_colors = 0x7f000000;
static const uint32_t joint_colors = 0x000000ff;
static const uint32_t overflow_bit = 1U << OVERFLOW_COLOR;

void plan_free(const PhysimAllocator *allocator, Plan *plan) {
    ARRAY_FREE(allocator, plan->islands);
    ARRAY_FREE(allocator, plan->groups);
    ARRAY_FREE(allocator, plan->stretches);
    ARRAY_FREE(allocator, plan->slots);
    ARRAY_FREE(allocator, plan->nodes);
    ARRAY_FREE(allocator, plan->buckets);
    for (int kind = 0; kind < CONSTRAINT_KINDS; kind++) {
        ARRAY_FREE(allocator, plan->batches[kind]);
        ARRAY_FREE(allocator, plan->links[kind]);
    }
}

// Only the nodes of the last plan are cleared, so that sleeping bodies cost nothing.
static bool plan_clear(Plan *plan, Scene *scene) {
    const PlanNode still = {.parent = NODE_STILL};
    if (!SCENE_RESERVE(scene, plan->nodes, scene->bodies.count)) {
        return false;
    }
    for (uint32_t i = 0; i < plan->slots.count; i++) {
        plan->nodes.at[plan->slots.at[i]] = still;
    }
    plan->slots.count = 0;
    while (plan->nodes.count < scene->bodies.count) {
        plan->nodes.at[plan->nodes.count++] = still;
    }
    return true;
}

static void add_awake_nodes(Plan *plan, const Scene *scene) {
    for (uint32_t i = 0; i < scene->awake.count; i++) {
        const uint32_t body = scene->awake.at[i];
        plan->nodes.at[body] =
            (PlanNode){.parent = body_is_dynamic(&scene->bodies.at[body]) ? body : NODE_DRIVER};
    }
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
    const PlanNode *a = &nodes[body[SIDE_A]];
    const PlanNode *b = &nodes[body[SIDE_B]];
    return (node_is_dynamic(a) ? a->colors : 0) | (node_is_dynamic(b) ? b->colors : 0);
}

static inline void use_color(PlanNode *nodes, const uint32_t body[2], uint32_t color) {
    nodes[body[SIDE_A]].colors |= color;
    nodes[body[SIDE_B]].colors |= color;
}

static inline uint32_t take_color(PlanNode *nodes, const uint32_t body[2], uint32_t palette) {
    const uint32_t open = (palette & ~colors_in_use(nodes, body)) | overflow_bit;
    const uint32_t color = open & -open;
    use_color(nodes, body, color);
    return color;
}

static inline bool both_dynamic(const PlanNode *nodes, const uint32_t body[2]) {
    return node_is_dynamic(&nodes[body[SIDE_A]]) & node_is_dynamic(&nodes[body[SIDE_B]]);
}

static void link_joints(Plan *plan, Scene *scene) {
    PlanNode *nodes = plan->nodes.at;
    LinkArray *links = &plan->links[JOINTS];
    links->count = 0;
    for (uint32_t i = 0; i < scene->active_joints.count; i++) {
        const uint32_t index = scene->active_joints.at[i];
        const Joint *joint = &scene->joints.at[index];
        if (both_dynamic(nodes, joint->body)) {
            unite(nodes, joint->body[SIDE_A], joint->body[SIDE_B]);
        }
        for (uint32_t end = 0; end < joint_end_count(joint); end += 2) {
            Link link = {end == 0 ? index : index | GEAR_SECOND_HALF,
                         {joint_end(scene, joint, end), joint_end(scene, joint, end + 1)},
                         overflow_bit};
            if (joint->kind != JOINT_GEAR) {
                link.bucket = take_color(nodes, link.body, joint_colors);
            }
            SCENE_PUSH(scene, *links, link);
        }
    }
    for (uint32_t i = 0; i < scene->awake.count && links->count > 0; i++) {
        nodes[scene->awake.at[i]].colors = 0;
    }
}

// A contact keeps its colour while it lasts, since a pile whose order of solving changes trembles.
static void link_contacts(Plan *plan, Scene *scene) {
    PlanNode *nodes = plan->nodes.at;
    LinkArray *links = &plan->links[CONTACTS];
    if (!SCENE_RESERVE(scene, *links, (size_t)scene->pairs.count + 1)) {
        return;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->pairs.count; i++) {
        const Pair *pair = &scene->pairs.at[i];
        links->at[count] = (Link){i,
                                  {pair->body[SIDE_A], pair->body[SIDE_B]},
                                  (uint32_t)(UINT64_C(1) << pair->color >> 1)};
        count += pair->contact < PAIR_ENDED;
    }
    links->count = count;
    for (uint32_t i = 0; i < count; i++) {
        const Link *link = &links->at[i];
        use_color(nodes, link->body, link->bucket);
        if (both_dynamic(nodes, link->body)) {
            unite(nodes, link->body[SIDE_A], link->body[SIDE_B]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        Link *link = &links->at[i];
        Pair *pair = &scene->pairs.at[link->item];
        link->item = pair->contact;
        if ((link->bucket & ~overflow_bit) == 0) {
            const uint32_t palette =
                both_dynamic(nodes, link->body) ? free_colors : anchored_colors;
            link->bucket = take_color(nodes, link->body, palette);
            pair->color = (uint8_t)(lowest_bit(link->bucket) + 1);
        }
    }
}

static void number_islands(Plan *plan, Scene *scene) {
    plan->islands.count = 0;
    if (!SCENE_RESERVE(scene, plan->islands, scene->awake.count)) {
        return;
    }
    for (uint32_t i = 0; i < scene->awake.count; i++) {
        const uint32_t body = scene->awake.at[i];
        PlanNode *node = &plan->nodes.at[body];
        if (node->parent == body || node->parent == NODE_DRIVER) {
            node->island = plan->islands.count++;
            plan->islands.at[node->island] = (Island){.driven = node->parent == NODE_DRIVER};
        } else {
            node->island = plan->nodes.at[node->parent].island;
        }
        Island *island = &plan->islands.at[node->island];
        node->slot = island->body_count++;
    }
}

void plan_make(Plan *plan, Scene *scene, uint32_t lanes) {
    if (plan_clear(plan, scene)) {
        add_awake_nodes(plan, scene);
        link_joints(plan, scene);
        link_contacts(plan, scene);
        number_islands(plan, scene);
    }
    plan_finish(plan, scene, lanes);
    scene->graph_changed = scene_failed(scene);
}
