// Box2D takes a polygon's vertices as a set of points, in any order.
#include "tool/import/rube.h"

#include <stdlib.h>

static int compare_points(const void *first, const void *second) {
    const DVec *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

static double turn(DVec a, DVec b, DVec c) {
    return dvec_cross(dvec_sub(b, a), dvec_sub(c, a));
}

static double twice_area(const DVec *points, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 2; i < count; i++) {
        sum += turn(points[0], points[i - 1], points[i]);
    }
    return fabs(sum);
}

// Andrew's monotone chain: along the bottom of the sorted points, and back along their top.
static uint32_t wrap(const DVec *sorted, uint32_t count, DVec *hull) {
    uint32_t size = 0;
    for (int back = 0; back < 2; back++) {
        const uint32_t start = size;
        for (uint32_t i = 0; i < count; i++) {
            const DVec point = sorted[back ? count - 1 - i : i];
            while (size >= start + 2 && turn(hull[size - 2], hull[size - 1], point) <= 0) {
                size--;
            }
            hull[size++] = point;
        }
        size--; // the other half starts with it
    }
    return size;
}

bool rube_make_convex(Conversion *c) {
    const uint32_t count = c->points.count;
    if (count <= 3) {
        return false;
    }
    DVec *sorted = calloc(3 * (size_t)count, sizeof *sorted);
    if (!sorted) {
        return convert_allocated(c, false);
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = c->points.at[i];
    }
    qsort(sorted, count, sizeof *sorted, compare_points);
    DVec *hull = sorted + count;
    const uint32_t size = wrap(sorted, count, hull);
    const double area = twice_area(hull, size);
    // The vertices are floats, so a straight side may have a dent of their rounding.
    const bool differs =
        size >= 3 && size <= count && fabs(twice_area(c->points.at, count) - area) > 1e-6 * area;
    for (uint32_t i = 0; differs && i < size; i++) {
        c->points.at[i] = hull[i];
    }
    c->points.count = differs ? size : count;
    free(sorted);
    return differs;
}
