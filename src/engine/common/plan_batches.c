// Numbers the islands, packs them into groups, and sorts each group's constraints into batches.
#include "engine/common/plan.h"

#include <string.h>

enum {
    GROUP_SIZE = 1024, // bodies and constraints, whose lanes then fit a second-level cache
};

static const uint32_t buckets_per_group[CONSTRAINT_KINDS] = {
    [JOINTS] = JOINT_BUCKETS, [CONTACTS] = COLORS};

static void number_islands(Plan *plan, Workspace *work, const IndexArray *moving) {
    plan->islands.count = 0;
    if (!WORK_RESERVE(work, plan->islands, moving->count)) {
        return;
    }
    for (uint32_t i = 0; i < moving->count; i++) {
        const uint32_t body = moving->at[i];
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
    for (uint32_t i = 0; i < plan->soft_hosts.count; i++) {
        plan->islands.at[plan->nodes.at[plan->soft_hosts.at[i]].island].soft = true;
    }
}

// Leaves each link's island, and its bucket within a group, in `bucket`.
static inline void describe_islands(Plan *plan, ConstraintKind kind) {
    for (uint32_t i = 0; i < plan->links[kind].count; i++) {
        Link *link = &plan->links[kind].at[i];
        const uint32_t index = kind == JOINTS ? plan->nodes.at[plan->joint_links.at[i].body].island
                                              : constraint_island(plan, link->body);
        Island *island = &plan->islands.at[index];
        uint32_t bucket = lowest_bit(link->bucket);
        const PlanNode *a = &plan->nodes.at[link->body[0]];
        const PlanNode *b = &plan->nodes.at[link->body[1]];
        island->constraint_count++;
        if (!node_is_dynamic(a) || !node_is_dynamic(b)) {
            island->anchored_count++;
            island->driven |= a->parent == NODE_DRIVER || b->parent == NODE_DRIVER;
        }
        if (kind == JOINTS) {
            island->joint_count++;
            bucket = bucket == OVERFLOW_COLOR
                         ? JOINT_BUCKETS - 1
                         : bucket * JOINT_LINK_KINDS + plan->joint_links.at[i].kind;
        }
        link->bucket = index << 8 | bucket;
    }
}

static void group_islands(Plan *plan, Workspace *work) {
    uint32_t open[2] = {NONE, NONE};
    plan->groups.count = 0;
    for (uint32_t i = 0; i < plan->islands.count; i++) {
        Island *island = &plan->islands.at[i];
        uint32_t own = NONE;
        uint32_t *index = island->soft ? &own : &open[island->joint_count > 0];
        if (*index == NONE) {
            *index = plan->groups.count;
            const Group group = {.soft_island = island->soft ? i : NONE,
                                 .jointed = island->joint_count > 0};
            if (!WORK_PUSH(work, plan->groups, group)) {
                return;
            }
        }
        Group *group = &plan->groups.at[*index];
        island->group = *index;
        island->first_slot = group->body_count;
        group->body_count += island->body_count;
        group->constraint_count += island->constraint_count;
        if (group->body_count + group->constraint_count >= GROUP_SIZE) {
            *index = NONE;
        }
    }
}

// Counts each bucket's links, and each group's slots.
static inline void count_links(Plan *plan, ConstraintKind kind, uint32_t *buckets) {
    for (uint32_t i = 0; i < plan->links[kind].count; i++) {
        Link *link = &plan->links[kind].at[i];
        const uint32_t group = plan->islands.at[link->bucket >> 8].group;
        const uint32_t unpushed = (uint32_t)!node_is_dynamic(&plan->nodes.at[link->body[0]]) +
                                  (uint32_t)!node_is_dynamic(&plan->nodes.at[link->body[1]]);
        if (unpushed > 0) {
            plan->groups.at[group].slot_count += unpushed;
        }
        link->bucket = group * buckets_per_group[kind] + (link->bucket & 0xffU);
        buckets[link->bucket]++;
    }
}

static bool assign_slots(Plan *plan, Workspace *work, const IndexArray *moving) {
    size_t total = 0;
    for (uint32_t i = 0; i < plan->groups.count; i++) {
        Group *group = &plan->groups.at[i];
        group->first_slot = (uint32_t)total;
        total += group->body_count + group->slot_count;
        group->slot_count = group->body_count; // it grows again as links are placed
    }
    if (!WORK_RESIZE(work, plan->slots, total)) {
        return false;
    }
    for (uint32_t i = 0; i < moving->count; i++) {
        PlanNode *node = &plan->nodes.at[moving->at[i]];
        const Island *island = &plan->islands.at[node->island];
        node->slot += island->first_slot;
        plan->slots.at[plan->groups.at[island->group].first_slot + node->slot] = moving->at[i];
    }
    for (uint32_t i = 0; i < plan->islands.count; i++) {
        plan->islands.at[i].first_slot += plan->groups.at[plan->islands.at[i].group].first_slot;
    }
    return true;
}

// Turns each bucket's count into the lane, over all batches, at which it starts.
static bool lay_out_buckets(Plan *plan, Workspace *work, ConstraintKind kind, uint32_t *buckets,
                            uint32_t lanes) {
    const uint32_t per_group = buckets_per_group[kind];
    uint32_t batches = 0;
    for (uint32_t i = 0; i < plan->groups.count; i++) {
        struct GroupPart *part = &plan->groups.at[i].parts[kind];
        *part = (struct GroupPart){.first_batch = batches, .first_stretch = plan->stretches.count};
        for (uint32_t bucket = 0; bucket < per_group; bucket++) {
            const uint32_t links = buckets[i * per_group + bucket];
            const bool serial = bucket == per_group - 1;
            const uint32_t count = serial ? links : (links + lanes - 1) / lanes;
            buckets[i * per_group + bucket] = batches * lanes;
            if (count > 0 &&
                !WORK_PUSH(work, plan->stretches, (Stretch){part->batch_count, count, serial})) {
                return false;
            }
            part->batch_count += count;
            batches += count;
        }
        part->stretch_count = plan->stretches.count - part->first_stretch;
    }
    return WORK_RESIZE(work, plan->batches[kind], (size_t)batches * BATCH_LISTS * lanes);
}

static inline uint32_t slot_offset(Plan *plan, uint32_t group_index, uint32_t body) {
    uint32_t slot = plan->nodes.at[body].slot;
    if (!node_is_dynamic(&plan->nodes.at[body])) {
        Group *group = &plan->groups.at[group_index];
        slot = group->slot_count++;
        plan->slots.at[group->first_slot + slot] = body;
    }
    return slot * (uint32_t)sizeof(Quad);
}

// The item of the given lane, counted over all batches. `lanes` is a power of two.
static inline uint32_t *lane_entry(uint32_t *batches, uint32_t lane, uint32_t lanes) {
    return batches + (size_t)(lane & ~(lanes - 1)) * BATCH_LISTS + (lane & (lanes - 1));
}

// Fills the rest of a batch with copies of its first lane. Returns the lane after the batch.
static uint32_t pad_batch(uint32_t *batches, uint32_t lane, uint32_t lanes) {
    const uint32_t used = lane & (lanes - 1);
    if (used == 0) {
        return lane;
    }
    uint32_t *list = lane_entry(batches, lane - used, lanes);
    for (int i = 0; i < BATCH_LISTS; i++, list += lanes) {
        for (uint32_t spare = used; spare < lanes; spare++) {
            list[spare] = list[0];
        }
    }
    return lane - used + lanes;
}

static inline void place_links(Plan *plan, ConstraintKind kind, uint32_t *buckets, uint32_t lanes) {
    const uint32_t per_group = kind == JOINTS ? JOINT_BUCKETS : COLORS;
    uint32_t *batches = plan->batches[kind].at;
    for (uint32_t i = 0; i < plan->links[kind].count; i++) {
        const Link link = plan->links[kind].at[i];
        const uint32_t lane = buckets[link.bucket]++;
        uint32_t *entry = lane_entry(batches, lane, lanes);
        entry[0] = link.item;
        entry[BATCH_SLOTS_A * lanes] = slot_offset(plan, link.bucket / per_group, link.body[0]);
        entry[BATCH_SLOTS_B * lanes] = slot_offset(plan, link.bucket / per_group, link.body[1]);
        if (link.bucket % per_group == per_group - 1) {
            buckets[link.bucket] = pad_batch(batches, lane + 1, lanes);
        }
    }
    for (uint32_t i = 0; i < plan->groups.count * per_group; i++) {
        pad_batch(batches, buckets[i], lanes);
    }
}

static void make_batches(Plan *plan, Workspace *work, const IndexArray *moving, uint32_t lanes) {
    describe_islands(plan, JOINTS);
    describe_islands(plan, CONTACTS);
    group_islands(plan, work);
    const bool jointed = plan->links[JOINTS].count > 0;
    const size_t contact_buckets = (size_t)plan->groups.count * COLORS;
    const size_t all = contact_buckets + (jointed ? (size_t)plan->groups.count * JOINT_BUCKETS : 0);
    if (work_failed(work) || !WORK_RESIZE(work, plan->buckets, all + 1)) {
        return;
    }
    memset(plan->buckets.at, 0, all * sizeof *plan->buckets.at);
    uint32_t *joint_buckets = plan->buckets.at + contact_buckets;
    count_links(plan, JOINTS, joint_buckets);
    count_links(plan, CONTACTS, plan->buckets.at);
    plan->stretches.count = 0;
    if (!assign_slots(plan, work, moving)) {
        return;
    }
    if (jointed && lay_out_buckets(plan, work, JOINTS, joint_buckets, lanes)) {
        place_links(plan, JOINTS, joint_buckets, lanes);
    }
    if (lay_out_buckets(plan, work, CONTACTS, plan->buckets.at, lanes)) {
        place_links(plan, CONTACTS, plan->buckets.at, lanes);
    }
}

void plan_finish(Plan *plan, Workspace *work, const IndexArray *moving, uint32_t lanes) {
    if (!work_failed(work)) {
        number_islands(plan, work, moving);
    }
    if (!work_failed(work)) {
        make_batches(plan, work, moving, lanes);
    }
    if (work_failed(work)) {
        plan->nodes.count = plan->slots.count = plan->islands.count = plan->groups.count = 0;
    }
}
