#include "tool/scenario/name_search.h"

#include <stdlib.h>
#include <string.h>

// Like strncmp(), which is the other order.
typedef int Order(const char *a, const char *b, size_t most);

static int order_from_end(const char *a, const char *b, size_t most) {
    size_t left_a = strlen(a), left_b = strlen(b);
    for (; most > 0 && left_a > 0 && left_b > 0; most--) {
        const int difference = (unsigned char)a[--left_a] - (unsigned char)b[--left_b];
        if (difference != 0) {
            return difference;
        }
    }
    return most == 0 ? 0 : (left_a > 0) - (left_b > 0);
}

static int compare_starts(const void *a, const void *b) {
    return strcmp(((const NameSlot *)a)->name, ((const NameSlot *)b)->name);
}

static int compare_ends(const void *a, const void *b) {
    return order_from_end(((const NameSlot *)a)->name, ((const NameSlot *)b)->name, SIZE_MAX);
}

bool name_search_add(NameSearch *search, const char *name, uint32_t index) {
    const NameSlot slot = {name, index};
    return !name || (ARRAY_PUSH(&default_allocator, search->by_start, slot) &&
                     ARRAY_PUSH(&default_allocator, search->by_end, slot));
}

void name_search_sort(NameSearch *search) {
    if (search->by_end.count > 0) {
        qsort(search->by_start.at, search->by_start.count, sizeof(NameSlot), compare_starts);
        qsort(search->by_end.at, search->by_end.count, sizeof(NameSlot), compare_ends);
    }
    search->sorted = true;
}

// Narrows sorted names to those that agree with the pattern in `length` bytes.
static NameRange agreeing(NameRange all, Order *order, const char *pattern, size_t length) {
    uint32_t bounds[2];
    for (int side = 0; side < 2; side++) {
        uint32_t low = 0, high = all.count;
        while (low < high) {
            const uint32_t middle = low + (high - low) / 2;
            if (order(all.at[middle].name, pattern, length) < side) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        bounds[side] = low;
    }
    return (NameRange){all.at + bounds[0], bounds[1] - bounds[0]};
}

NameRange name_search_candidates(const NameSearch *search, const char *pattern) {
    const uint32_t count = search->by_end.count;
    if (count == 0) {
        return (NameRange){0};
    }
    const char *last_star = strrchr(pattern, '*');
    const NameRange starts = agreeing((NameRange){search->by_start.at, count}, strncmp, pattern,
                                      strcspn(pattern, "*") + !last_star);
    if (!last_star) {
        return starts;
    }
    const NameRange ends = agreeing((NameRange){search->by_end.at, count}, order_from_end, pattern,
                                    strlen(last_star + 1));
    return ends.count < starts.count ? ends : starts;
}

void name_search_free(NameSearch *search) {
    ARRAY_FREE(&default_allocator, search->by_start);
    ARRAY_FREE(&default_allocator, search->by_end);
}
