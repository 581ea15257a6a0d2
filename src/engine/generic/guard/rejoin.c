#include "guard/rejoin.h"

#include "guard/neighbors.h"
#include "guard/policy.h"

static uint64_t region_work(const Region *region) {
    return region->cluster.problem.passes + MANIFOLD_WORK * region->counts[PHYSIM_COUNT_MANIFOLDS] +
           SWEEP_WORK * region->counts[PHYSIM_COUNT_CASTS];
}

uint64_t regions_work(const Commons *commons) {
    uint64_t work = 0;
    for (uint32_t i = 0; i < commons->region_count; i++) {
        work += region_work(&commons->regions[i]);
    }
    return work;
}

static uint32_t last_heir(const Region *regions, uint32_t index) {
    while (regions[index].heir != index) {
        index = regions[index].heir;
    }
    return index;
}

static void join_two(Region *regions, uint32_t a, uint32_t b) {
    a = last_heir(regions, a);
    b = last_heir(regions, b);
    regions[a > b ? a : b].heir = a > b ? b : a;
    regions[a].interfered = regions[b].interfered = true;
}

bool find_interference(Commons *commons) {
    Region *regions = commons->regions;
    bool any = false;
    for (uint32_t a = 0; a < commons->region_count; a++) {
        if (regions[a].has_rival) {
            join_two(regions, a, regions[a].rival);
            any = true;
        }
        for (uint32_t b = 0; b < a && regions[a].covers.count > 0; b++) {
            if (covers_meet(&regions[a], &regions[b])) {
                join_two(regions, a, b);
                any = true;
            }
        }
    }
    return any;
}

uint64_t join_regions(Commons *commons, bool all) {
    Region *regions = commons->regions;
    for (uint32_t i = 0; i < commons->region_count; i++) {
        if (all) {
            join_two(regions, 0, i);
        }
        regions[i].heir = last_heir(regions, i);
    }
    restore_edges(commons);
    uint64_t wasted = 0;
    for (uint32_t i = 0; i < commons->region_count; i++) {
        if (regions[i].interfered) {
            wasted += region_work(&regions[i]);
            region_reset(&regions[i], true);
        }
    }
    return wasted;
}
