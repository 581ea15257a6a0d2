#include "guard/divide.h"

enum {
    LEAST_SHARED_WORK = 32, // outside the largest region
};

void division_free(Division *division, const PhysimAllocator *allocator) {
    ARRAY_FREE(allocator, division->workloads);
    ARRAY_FREE(allocator, division->ranking);
    ARRAY_FREE(allocator, division->spare_keys);
}

// Until the regions are chosen, a claim names a workload.
static uint32_t read_claim(const Commons *commons, uint32_t leader) {
    return atomic_load_explicit(&commons->claims.at[leader], memory_order_relaxed);
}

static void write_claim(const Commons *commons, uint32_t leader, uint32_t claim) {
    atomic_store_explicit(&commons->claims.at[leader], claim, memory_order_relaxed);
}

static bool stake_claim(Commons *commons, uint32_t leader, uint32_t claim) {
    if (!SCENE_PUSH(commons->scene, commons->regions[0].claimed, leader)) {
        return false;
    }
    write_claim(commons, leader, claim);
    return true;
}

static uint32_t root_of(Workload *workloads, uint32_t index) {
    while (workloads[index].parent != index) {
        index = workloads[index].parent = workloads[workloads[index].parent].parent;
    }
    return index;
}

static void unite(Workload *workloads, uint32_t a, uint32_t b) {
    a = root_of(workloads, a);
    b = root_of(workloads, b);
    if (a != b) {
        workloads[a].work += workloads[b].work;
        workloads[b].parent = a;
    }
}

// Returns the body's workload, or NONE if it cannot be pushed or memory runs out.
static uint32_t add_work(Commons *commons, Division *division, uint32_t body) {
    Scene *scene = commons->scene;
    if (!body_is_dynamic(&scene->bodies.at[body])) {
        return NONE;
    }
    const uint32_t leader = claim_leader(commons, body);
    const uint32_t next = division->workloads.count;
    if (read_claim(commons, leader) == NONE &&
        !(SCENE_PUSH(scene, division->workloads, (Workload){.leader = leader, .parent = next}) &&
          stake_claim(commons, leader, next))) {
        return NONE;
    }
    const uint32_t index = read_claim(commons, leader);
    division->workloads.at[root_of(division->workloads.at, index)].work++;
    return index;
}

static void add_shared_work(Commons *commons, Division *division, uint32_t a, uint32_t b) {
    const uint32_t first = add_work(commons, division, a);
    const uint32_t second = add_work(commons, division, b);
    if (first != NONE && second != NONE) {
        unite(division->workloads.at, first, second);
    }
}

// Every body that is sure to be in some cluster.
static void list_workloads(Commons *commons, const EventQueue *events, const IndexArray *redone,
                           Division *division) {
    const Scene *scene = commons->scene;
    division->workloads.count = 0;
    for (uint32_t i = 0; i < redone->count; i++) {
        const Island *island = &commons->plan->islands.at[redone->at[i]];
        const uint32_t *bodies = commons->plan->slots.at + island->first_slot;
        for (uint32_t k = 0; k < island->body_count; k++) {
            add_shared_work(commons, division, bodies[0], bodies[k]);
        }
    }
    for (uint32_t i = 0; i < events->count; i++) {
        add_shared_work(commons, division, events->at[i].body[0], events->at[i].body[1]);
    }
    for (uint32_t i = 0; i < division->workloads.count; i++) {
        const uint32_t body = division->workloads.at[i].leader;
        FOR_EACH_JOINT (scene, body, joint) {
            add_shared_work(commons, division, body, joint_other(&scene->joints.at[joint], body));
        }
    }
}

// A new interval is swept against all its neighbours, so a body with events claims those too.
static void claim_neighbors(Commons *commons, Workload *workloads) {
    const Scene *scene = commons->scene;
    const PlanNode *nodes = commons->plan->nodes.at;
    for (uint32_t i = 0; i < scene->pairs.count; i++) {
        const Pair *pair = &scene->pairs.at[i];
        const PlanNode *a = &nodes[pair->body[0]];
        const PlanNode *b = &nodes[pair->body[1]];
        if (pair->contact == PAIR_ENDED || !node_is_dynamic(a) || !node_is_dynamic(b) ||
            (a->island == b->island && commons->plan->islands.at[a->island].joint_count == 0)) {
            continue;
        }
        for (int side = 0; side < 2; side++) {
            const uint32_t leader = claim_leader(commons, pair->body[side]);
            const uint32_t own = read_claim(commons, leader);
            if (own == NONE || workloads[own].leader != leader) {
                continue;
            }
            const uint32_t other = claim_leader(commons, pair->body[!side]);
            if (read_claim(commons, other) == NONE) {
                stake_claim(commons, other, own);
            } else {
                unite(workloads, own, read_claim(commons, other));
            }
        }
    }
}

// Lists the roots by falling work. False if sharing them out would gain too little.
static bool rank_workloads(Scene *scene, Division *division) {
    uint64_t total = 0;
    uint64_t most = 0;
    division->ranking.count = 0;
    for (uint32_t i = 0; i < division->workloads.count; i++) {
        const Workload *workload = &division->workloads.at[i];
        if (workload->parent == i) {
            SCENE_PUSH(scene, division->ranking, key_of(~workload->work, i));
            total += workload->work;
            most = workload->work > most ? workload->work : most;
        }
    }
    return total - most >= LEAST_SHARED_WORK + total / 8 && !scene_failed(scene) &&
           scene_allocated(scene, sort_unique_keys(&scene->work.allocator, &division->ranking,
                                                   &division->spare_keys));
}

void divide_world(Commons *commons, const EventQueue *events, const IndexArray *redone,
                  Division *division) {
    Scene *scene = commons->scene;
    if (!SCENE_RESERVE(scene, commons->claims, scene->bodies.count)) {
        return;
    }
    while (commons->claims.count < scene->bodies.count) {
        atomic_init(&commons->claims.at[commons->claims.count++], NONE);
    }
    list_workloads(commons, events, redone, division);
    if (!rank_workloads(scene, division)) {
        return;
    }
    Workload *workloads = division->workloads.at;
    claim_neighbors(commons, workloads);
    if (!rank_workloads(scene, division)) {
        return;
    }
    const uint32_t count = division->ranking.count;
    commons->region_count = count < most_regions(scene) ? count : most_regions(scene);
    for (uint32_t i = 0; i < count; i++) {
        workloads[key_low(division->ranking.at[i])].region = i % commons->region_count;
    }
    for (uint32_t i = 0; i < commons->region_count; i++) {
        commons->regions[i].heir = i;
    }
    const IndexArray *claimed = &commons->regions[0].claimed;
    for (const uint32_t *leader = claimed->at; leader < claimed->at + claimed->count; leader++) {
        write_claim(commons, *leader,
                    workloads[root_of(workloads, read_claim(commons, *leader))].region);
    }
}

void release_claims(Commons *commons) {
    for (uint32_t i = 0; i < commons->region_count; i++) {
        IndexArray *claimed = &commons->regions[i].claimed;
        while (claimed->count > 0) {
            write_claim(commons, claimed->at[--claimed->count], NONE);
        }
    }
}
