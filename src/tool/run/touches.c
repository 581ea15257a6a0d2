#include "tool/run/touches.h"

#include "engine/common/sort.h"

#include <stdlib.h>

void touches_free(Touches *touches) {
    ARRAY_FREE(&default_allocator, touches->now);
    ARRAY_FREE(&default_allocator, touches->began);
    ARRAY_FREE(&default_allocator, touches->ended);
    ARRAY_FREE(&default_allocator, touches->before);
}

// Parts are in order of owner, so the lower part has the lower owner.
ShapeTouch shape_touch(const Scenario *scenario, uint32_t shape_a, uint32_t shape_b) {
    const uint32_t low = shape_a < shape_b ? shape_a : shape_b;
    const uint32_t high = shape_a < shape_b ? shape_b : shape_a;
    return (ShapeTouch){key_of(part_owner(scenario, low), part_owner(scenario, high)),
                        key_of(low, high)};
}

int compare_shape_touches(const void *a, const void *b) {
    const ShapeTouch *left = a, *right = b;
    ORDER_BY(left->bodies, right->bodies)
    ORDER_BY(left->shapes, right->shapes)
    return 0;
}

static void sort(ShapeTouches *list) {
    if (list->count > 1) {
        qsort(list->at, list->count, sizeof *list->at, compare_shape_touches);
    }
}

// now = before + began − ended, as one merge.
bool touches_update(Touches *touches) {
    const ShapeTouches *began = &touches->began, *ended = &touches->ended;
    if (began->count == 0 && ended->count == 0) {
        return true;
    }
    if (!ARRAY_RESERVE(&default_allocator, touches->before,
                       (size_t)touches->now.count + began->count)) {
        return false;
    }
    sort(&touches->began);
    sort(&touches->ended);
    const ShapeTouches before = touches->now;
    ShapeTouches *now = &touches->now;
    *now = touches->before;
    now->count = 0;
    touches->before = before;
    for (uint32_t old = 0, added = 0, gone = 0; old < before.count || added < began->count;) {
        const bool takes_old =
            added == began->count ||
            (old < before.count && compare_shape_touches(&before.at[old], &began->at[added]) <= 0);
        const ShapeTouch next = takes_old ? before.at[old++] : began->at[added++];
        while (gone < ended->count && compare_shape_touches(&ended->at[gone], &next) < 0) {
            gone++;
        }
        if (gone < ended->count && compare_shape_touches(&ended->at[gone], &next) == 0) {
            gone++;
        } else {
            now->at[now->count++] = next;
        }
    }
    return true;
}

static bool matches(const Scenario *scenario, const ScenarioTouch *touch, ShapeTouch pair) {
    return touch_matches(scenario, touch, key_high(pair.shapes), key_low(pair.shapes));
}

static bool bodies_touch(const ShapeTouches *list, uint64_t bodies, const Scenario *scenario,
                         const ScenarioTouch *touch) {
    uint32_t at = 0;
    for (uint32_t end = list->count; at < end;) {
        const uint32_t middle = at + (end - at) / 2;
        if (list->at[middle].bodies < bodies) {
            at = middle + 1;
        } else {
            end = middle;
        }
    }
    for (; at < list->count && list->at[at].bodies == bodies; at++) {
        if (matches(scenario, touch, list->at[at])) {
            return true;
        }
    }
    return false;
}

// The pairs of bodies that are in `changed` and not in `others`.
static uint32_t count_changes(const ShapeTouches *changed, const ShapeTouches *others,
                              const Scenario *scenario, const ScenarioTouch *touch) {
    uint32_t count = 0;
    uint64_t last = UINT64_MAX;
    for (uint32_t i = 0; i < changed->count; i++) {
        if (changed->at[i].bodies != last && matches(scenario, touch, changed->at[i])) {
            last = changed->at[i].bodies;
            count += !bodies_touch(others, last, scenario, touch);
        }
    }
    return count;
}

uint32_t touches_begun(const Touches *touches, const Scenario *scenario,
                       const ScenarioTouch *touch) {
    return count_changes(&touches->began, &touches->before, scenario, touch);
}

uint32_t touches_ended(const Touches *touches, const Scenario *scenario,
                       const ScenarioTouch *touch) {
    return count_changes(&touches->ended, &touches->now, scenario, touch);
}
