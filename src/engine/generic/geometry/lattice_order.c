// Orders facets as the leaves of a k-d tree whose left branches are full, so that every aligned run
// of a power of two is one branch.
#include "geometry/lattice_draft.h"

#include <string.h>

typedef struct Leaf {
    double center[DIMENSIONS]; // times the number of corners
    Facet facet;
} Leaf;

static uint32_t widest_axis(const Leaf *leaves, uint32_t count) {
    uint32_t widest = 0;
    double most = 0;
    for (uint32_t axis = 0; axis < DIMENSIONS; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            low = dmin(low, leaves[i].center[axis]);
            high = dmax(high, leaves[i].center[axis]);
        }
        if (high - low > most) {
            most = high - low;
            widest = axis;
        }
    }
    return widest;
}

// Ties go by the other axes, or a row of a grid would be shared out at random.
static bool precedes(const Leaf *a, const Leaf *b, uint32_t axis) {
    for (uint32_t i = 0; i < DIMENSIONS; i++) {
        const uint32_t k = (axis + i) % DIMENSIONS;
        if (a->center[k] != b->center[k]) {
            return a->center[k] < b->center[k];
        }
    }
    return false;
}

// Hoare's selection: puts the `wanted` least first.
static void select_least(Leaf *leaves, int32_t count, int32_t wanted, uint32_t axis) {
    for (int32_t low = 0, high = count - 1; low < high;) {
        const Leaf pivot = leaves[low + (high - low) / 2];
        int32_t left = low;
        int32_t right = high;
        while (left <= right) {
            while (precedes(&leaves[left], &pivot, axis)) {
                left++;
            }
            while (precedes(&pivot, &leaves[right], axis)) {
                right--;
            }
            if (left <= right) {
                const Leaf held = leaves[left];
                leaves[left++] = leaves[right];
                leaves[right--] = held;
            }
        }
        low = right < wanted ? left : low;
        high = wanted < left ? right : high;
    }
}

static void order_leaves(Leaf *leaves, uint32_t total) {
    for (uint32_t half = 1U << 30; half >= 2; half /= 2) {
        for (uint32_t first = 0; first + half < total; first += 2 * half) {
            const uint32_t count = total - first < 2 * half ? total - first : 2 * half;
            select_least(leaves + first, (int32_t)count, (int32_t)half,
                         widest_axis(leaves + first, count));
        }
    }
}

bool draft_order_facets(Draft *draft) {
    Lattice *lattice = draft->lattice;
    ARRAY(Leaf) leaves = {0};
    if (!DRAFT_RESIZE(draft, leaves, lattice->facets.count)) {
        return false;
    }
    for (uint32_t i = 0; i < leaves.count; i++) {
        leaves.at[i].facet = lattice->facets.at[i];
        DVec sum = {0};
        for (uint32_t k = 0; k < FACET_CORNERS; k++) {
            sum = dvec_add(sum, lattice->points.at[leaves.at[i].facet.corner[k]]);
        }
        memcpy(leaves.at[i].center, &sum, sizeof sum);
    }
    order_leaves(leaves.at, leaves.count);
    for (uint32_t i = 0; i < leaves.count; i++) {
        lattice->facets.at[i] = leaves.at[i].facet;
    }
    ARRAY_FREE(draft->allocator, leaves);
    return true;
}
