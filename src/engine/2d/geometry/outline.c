// Cleaning and checking an outline.
#include "geometry/outline_ring.h"

#include <string.h>

static const char no_area[] = "the outline has no area";
static const char crosses[] = "the outline crosses or touches itself";

static bool coincide(const Ring *ring, DVec a, DVec b) {
    return fabs(a.x - b.x) + fabs(a.y - b.y) <= 4 * ring->noise;
}

// Whether the vertex b adds nothing between a and c. The tip of a spike is noted in `spiked`.
static bool is_idle(const Ring *ring, DVec a, DVec b, DVec c, bool *spiked) {
    if (ring_turn(ring, a, b, c) != 0) {
        return false;
    }
    *spiked |= dvec_dot(dvec_sub(b, a), dvec_sub(c, b)) < 0 && !coincide(ring, a, b) &&
               !coincide(ring, b, c);
    return true;
}

// Returns whether the outline doubled back on itself.
static bool keep_corners(Ring *ring, uint32_t vertex_count) {
    bool spiked = false;
    uint32_t end = 0;
    for (uint32_t i = 0; i < vertex_count; i++) {
        while (end >= 2 && is_idle(ring, ring_at(ring, end - 2), ring_at(ring, end - 1),
                                   ring->vertices[i], &spiked)) {
            end--;
        }
        ring->corners[end++] = (uint16_t)i;
    }
    uint32_t first = 0;
    while (end - first >= 3) {
        const DVec head = ring_at(ring, first);
        const DVec tail = ring_at(ring, end - 1);
        if (is_idle(ring, ring_at(ring, end - 2), tail, head, &spiked)) {
            end--;
        } else if (is_idle(ring, tail, head, ring_at(ring, first + 1), &spiked)) {
            first++;
        } else {
            break;
        }
    }
    ring->count = end - first;
    memmove(ring->corners, ring->corners + first, ring->count * sizeof *ring->corners);
    return spiked;
}

static void wind_counter_clockwise(Ring *ring) {
    const DVec origin = ring_at(ring, 0);
    double twice_area = 0;
    for (uint32_t i = 2; i < ring->count; i++) {
        twice_area +=
            dvec_cross(dvec_sub(ring_at(ring, i - 1), origin), dvec_sub(ring_at(ring, i), origin));
    }
    for (uint32_t i = 0, j = ring->count - 1; twice_area < 0 && i < j; i++, j--) {
        const uint16_t corner = ring->corners[i];
        ring->corners[i] = ring->corners[j];
        ring->corners[j] = corner;
    }
}

const char *ring_init(Ring *ring, const DVec *vertices, uint32_t count) {
    ring->vertices = vertices;
    ring->count = 0;
    if (count < 3) {
        return "the outline has fewer than 3 vertices";
    }
    if (count > OUTLINE_MAX_VERTICES) {
        return "the outline has more than 10000 vertices";
    }
    double reach = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!dvec_is_finite(vertices[i])) {
            return "the outline has a vertex that is not finite";
        }
        reach = dmax(reach, dmax(fabs(vertices[i].x), fabs(vertices[i].y)));
    }
    ring->noise = 0x1p-42 * reach;
    const bool spiked = keep_corners(ring, count);
    if (ring->count < 3) {
        return no_area;
    }
    wind_counter_clockwise(ring);
    return spiked ? crosses : NULL;
}

static bool edges_meet(const Ring *ring, DVec a, DVec b, DVec c, DVec d) {
    if (dmax(a.x, b.x) < dmin(c.x, d.x) || dmax(c.x, d.x) < dmin(a.x, b.x) ||
        dmax(a.y, b.y) < dmin(c.y, d.y) || dmax(c.y, d.y) < dmin(a.y, b.y)) {
        return false;
    }
    return ring_turn(ring, a, b, c) * ring_turn(ring, a, b, d) <= 0 &&
           ring_turn(ring, c, d, a) * ring_turn(ring, c, d, b) <= 0;
}

const char *outline_check(const DVec *vertices, uint32_t count) {
    Ring ring;
    const char *fault = ring_init(&ring, vertices, count);
    for (uint32_t i = 0; !fault && i + 2 < ring.count; i++) {
        const DVec a = ring_at(&ring, i);
        const DVec b = ring_at(&ring, i + 1);
        const uint32_t end = i == 0 ? ring.count - 1 : ring.count;
        for (uint32_t j = i + 2; j < end; j++) {
            const uint32_t next = j + 1 < ring.count ? j + 1 : 0;
            if (edges_meet(&ring, a, b, ring_at(&ring, j), ring_at(&ring, next))) {
                return crosses;
            }
        }
    }
    return fault;
}
