#include "guard/divide.h"

#include "guard/neighbors.h"
#include "guard/policy.h"

#include <stdlib.h>

enum {
    LEAST_SHARED_EVENTS = 16, // for each region
};

static DVec island_place(const Commons *commons, uint32_t island) {
    const Plan *plan = commons->plan;
    return commons->scene->bodies.at[plan->slots.at[plan->islands.at[island].first_slot]].center;
}

static int by_place(const void *a, const void *b) {
    const double first = ((const Workload *)a)->place;
    const double second = ((const Workload *)b)->place;
    return (first > second) - (first < second);
}

// Counts each island's work in its `region`, and chooses the axis along which that is most spread.
static uint64_t weigh_islands(Commons *commons, const EventQueue *events) {
    const Plan *plan = commons->plan;
    for (uint32_t i = 0; i < events->count; i++) {
        const uint32_t *body = events->at[i].body;
        if (node_is_dynamic(&plan->nodes.at[body[0]]) ||
            node_is_dynamic(&plan->nodes.at[body[1]])) {
            const uint32_t island = constraint_island(plan, body);
            commons->islands.at[island].region += 1 + plan->islands.at[island].joint_count;
        }
    }
    Box spread = EMPTY_BOX;
    uint64_t total = 0;
    for (uint32_t i = 0; i < commons->islands.count; i++) {
        IslandPlan *island = &commons->islands.at[i];
        island->region += island->redone ? plan->islands.at[i].body_count : 0;
        total += island->region;
        if (island->region > 0) {
            spread = box_union(spread, box_at(island_place(commons, i), box_of_radius(0)));
        }
    }
    const Vec size = vec_sub(spread.upper, spread.lower);
    commons->axis = dvec_major_axis(dvec_from(size));
    return total;
}

static void assign_islands(Commons *commons) {
    commons->region_count = commons->borders.count + 1;
    for (uint32_t i = 0; i < commons->islands.count; i++) {
        commons->islands.at[i].region = region_at(commons, island_place(commons, i));
    }
}

// Cuts the world into slabs of about equal work, at the widest gap near each even share.
void divide_world(Commons *commons, const EventQueue *events, WorkloadArray *workloads) {
    Scene *scene = commons->scene;
    const uint64_t total = weigh_islands(commons, events);
    const uint64_t affordable = total / LEAST_SHARED_EVENTS;
    const uint32_t wanted =
        affordable < most_regions(scene) ? (uint32_t)affordable : most_regions(scene);
    workloads->count = commons->borders.count = 0;
    for (uint32_t i = 0; i < commons->islands.count && wanted > 1; i++) {
        if (commons->islands.at[i].region > 0) {
            SCENE_PUSH(scene, *workloads,
                       (Workload){dvec_dot(island_place(commons, i), commons->axis),
                                  commons->islands.at[i].region});
        }
    }
    const Workload *loads = workloads->at;
    if (workloads->count > 1) {
        qsort(workloads->at, workloads->count, sizeof *loads, by_place);
    }
    uint64_t done = 0;
    uint64_t last_share = 0;
    double widest = 0;
    for (uint32_t i = 0; i + 1 < workloads->count; i++) {
        done += loads[i].work;
        const uint64_t share = (2 * done * wanted / total + 1) / 2;
        const double gap = loads[i + 1].place - loads[i].place;
        if (share > 0 && share < wanted && (share != last_share || gap > widest)) {
            commons->borders.count -= share == last_share;
            SCENE_PUSH(scene, commons->borders, loads[i].place + gap / 2);
            last_share = share;
            widest = gap;
        }
    }
    assign_islands(commons);
}

uint64_t region_work(const Region *region) {
    return region->cluster.problem.passes + MANIFOLD_WORK * region->counts[PHYSIM_COUNT_MANIFOLDS] +
           SWEEP_WORK * region->counts[PHYSIM_COUNT_CASTS];
}

static void swap_regions(Region *a, Region *b) {
    const Region first = *a;
    *a = *b;
    *b = first;
    b->index = a->index;
    a->index = first.index;
}

uint64_t join_regions(Commons *commons) {
    Region *regions = commons->regions;
    uint64_t wasted = 0;
    restore_edges(commons);
    commons->borders.count = 0;
    for (uint32_t i = 0; i < commons->region_count; i++) {
        const bool joins_next = regions[i].joins_next;
        if (regions[i].interfered) {
            wasted += region_work(&regions[i]);
            region_reset(&regions[i], true);
        }
        if (!joins_next) {
            swap_regions(&regions[commons->borders.count], &regions[i]);
        }
        if (!joins_next && i + 1 < commons->region_count) {
            commons->borders.at[commons->borders.count++] = commons->borders.at[i];
        }
    }
    assign_islands(commons);
    return wasted;
}
