#include "tool/import/open_space.h"

enum {
    LEAF_TRIANGLES = 8,
    ORDER_BITS = 10, // for each axis
    SURVEYED = 400,  // places
    MOST_TRIES = 20000,
    UP = 1,
};

static const Region nowhere = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static double along(PhysimVec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static Region region_around(PhysimVec3 v, double reach) {
    return (Region){{v.x - reach, v.y - reach, v.z - reach},
                    {v.x + reach, v.y + reach, v.z + reach}};
}

static Region region_join(Region a, Region b) {
    for (int k = 0; k < 3; k++) {
        a.low[k] = dmin(a.low[k], b.low[k]);
        a.high[k] = dmax(a.high[k], b.high[k]);
    }
    return a;
}

static bool regions_meet(const Region *a, const Region *b) {
    bool meet = true;
    for (int k = 0; k < 3; k++) {
        meet &= a->low[k] <= b->high[k] && b->low[k] <= a->high[k];
    }
    return meet;
}

static PhysimVec3 corner_of(const MeshFile *mesh, size_t triangle, size_t corner) {
    return mesh->vertices[mesh->triangles[3 * triangle + corner]];
}

// Morton's code: the bits of a place along each axis, taken in turn.
static uint32_t order_of(const OpenSpace *space, PhysimVec3 point) {
    uint32_t code = 0;
    for (int k = 0; k < 3; k++) {
        const double share = (along(point, k) - space->region.low[k]) / space->width;
        const uint32_t cell = (uint32_t)(dclamp(share, 0, 1) * ((1 << ORDER_BITS) - 1));
        for (int bit = 0; bit < ORDER_BITS; bit++) {
            code |= (cell >> bit & 1) << (3 * bit + k);
        }
    }
    return code;
}

bool open_space_create(const MeshFile *mesh, OpenSpace *space) {
    *space = (OpenSpace){mesh, .region = nowhere, .width = 1e-9};
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        space->region = region_join(space->region, region_around(mesh->vertices[i], 0));
    }
    for (int k = 0; k < 3; k++) {
        space->width = dmax(space->width, space->region.high[k] - space->region.low[k]);
    }
    size_t leaves = 1;
    while (leaves * LEAF_TRIANGLES < mesh->triangle_count) {
        leaves *= 2;
    }
    KeyArray spare = {0};
    bool ok = ARRAY_RESIZE(&default_allocator, space->order, mesh->triangle_count) &&
              ARRAY_RESIZE(&default_allocator, space->nodes, 2 * leaves);
    for (uint32_t i = 0; ok && i < mesh->triangle_count; i++) {
        space->order.at[i] = key_of(order_of(space, corner_of(mesh, i, 0)), i);
    }
    ok = ok && sort_unique_keys(&default_allocator, &space->order, &spare);
    ARRAY_FREE(&default_allocator, spare);
    for (size_t node = 2 * leaves; ok && --node > 0;) {
        Region *at = space->nodes.at;
        at[node] = node < leaves ? region_join(at[2 * node], at[2 * node + 1]) : nowhere;
        for (size_t i = 0; node >= leaves && i < (size_t)3 * LEAF_TRIANGLES; i++) {
            const size_t place = (node - leaves) * LEAF_TRIANGLES + i / 3;
            if (place < mesh->triangle_count) {
                const PhysimVec3 corner = corner_of(mesh, key_low(space->order.at[place]), i % 3);
                at[node] = region_join(at[node], region_around(corner, 0));
            }
        }
    }
    return ok;
}

void open_space_free(OpenSpace *space) {
    ARRAY_FREE(&default_allocator, space->order);
    ARRAY_FREE(&default_allocator, space->nodes);
}

// Is given a triangle's corners, from the place that is being tried. False ends the search.
typedef bool TriangleVisitor(void *context, const PhysimVec3 corners[3]);

typedef struct Search {
    const OpenSpace *space;
    PhysimVec3 place;
    Region region;
    TriangleVisitor *visit;
    void *context;
} Search;

// NOLINTNEXTLINE(misc-no-recursion): the tree is balanced.
static bool search_below(const Search *search, size_t node) {
    const OpenSpace *space = search->space;
    const size_t leaves = space->nodes.count / 2;
    if (!regions_meet(&space->nodes.at[node], &search->region)) {
        return true;
    }
    if (node < leaves) {
        return search_below(search, 2 * node) && search_below(search, 2 * node + 1);
    }
    const size_t first = (node - leaves) * LEAF_TRIANGLES;
    for (size_t i = first; i < first + LEAF_TRIANGLES && i < space->order.count; i++) {
        PhysimVec3 corners[3];
        for (size_t k = 0; k < 3; k++) {
            corners[k] =
                vec3_sub(corner_of(space->mesh, key_low(space->order.at[i]), k), search->place);
        }
        if (!search->visit(search->context, corners)) {
            return false;
        }
    }
    return true;
}

static PhysimVec3 normal_of(const PhysimVec3 corners[3]) {
    return vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
}

// Whether a line through the origin goes through the triangle.
static bool pierces(PhysimVec3 line, const PhysimVec3 corners[3]) {
    int sum = 0;
    for (int k = 0; k < 3; k++) {
        const double side = vec3_dot(line, vec3_cross(corners[k], corners[(k + 1) % 3]));
        sum += (side > 0) - (side < 0);
    }
    return sum == 3 || sum == -3;
}

static bool stays_clear(void *context, const PhysimVec3 corners[3]) {
    const double clearance = ((const OpenSpace *)context)->clearance;
    for (int k = 0; k < 3; k++) {
        const PhysimVec3 edge = vec3_sub(corners[(k + 1) % 3], corners[k]);
        const double share = -vec3_dot(corners[k], edge) / dmax(vec3_dot(edge, edge), 1e-300);
        if (vec3_length(vec3_add_scaled(corners[k], dclamp(share, 0, 1), edge)) < clearance) {
            return false;
        }
    }
    const PhysimVec3 normal = vec3_unit(normal_of(corners));
    return !pierces(normal, corners) || fabs(vec3_dot(normal, corners[0])) >= clearance;
}

// What a line meets, each way from the place.
typedef struct Line {
    PhysimVec3 way;
    uint32_t crossings[2]; // ahead, and behind
    double nearest[2];
    bool faces_us[2]; // the nearest does
} Line;

static bool note_crossing(void *context, const PhysimVec3 corners[3]) {
    Line *line = context;
    if (pierces(line->way, corners)) {
        const PhysimVec3 normal = normal_of(corners);
        const double distance = vec3_dot(normal, corners[0]) / vec3_dot(normal, line->way);
        const int side = distance < 0;
        if (line->crossings[side]++ == 0 || fabs(distance) < line->nearest[side]) {
            line->nearest[side] = fabs(distance);
            line->faces_us[side] = vec3_dot(normal, corners[0]) < 0;
        }
    }
    return true;
}

typedef struct Outlook {
    bool clear;
    bool floored;  // something is below it
    bool enclosed; // by an odd number of shells, as far as the rays up and to the sides agree
    bool faced;    // the surfaces all round it mostly face it
} Outlook;

static Outlook look_around(const OpenSpace *space, PhysimVec3 place) {
    OpenSpace own = *space;
    if (!search_below(
            &(Search){space, place, region_around(place, space->clearance), stays_clear, &own},
            1)) {
        return (Outlook){0};
    }
    Line lines[3] = {{.way = {1, 0, 0}}, {.way = {0, 1, 0}}, {.way = {0, 0, 1}}};
    uint32_t odd = 0, facing = 0;
    for (int axis = 0; axis < 3; axis++) {
        Search search = {space, place, region_around(place, 0), note_crossing, &lines[axis]};
        search.region.low[axis] = -INFINITY;
        search.region.high[axis] = INFINITY;
        search_below(&search, 1);
        odd += lines[axis].crossings[0] % 2 + (axis == UP ? 0 : lines[axis].crossings[1] % 2);
        facing += (uint32_t)lines[axis].faces_us[0] + lines[axis].faces_us[1];
    }
    const bool roofed = lines[UP].crossings[0] > 0;
    return (Outlook){true, lines[UP].crossings[1] > 0, roofed && odd >= 4, roofed && facing >= 5};
}

// To a millionth of a metre, unless the level is tiny.
static PhysimVec3 random_place(const OpenSpace *space, Random *random) {
    const double scale = space->width > 0.01 ? 1e6 : 1e12;
    double at[3];
    for (int k = 0; k < 3; k++) {
        const double value = random_between(random, space->region.low[k], space->region.high[k]);
        at[k] = round(value * scale) / scale + 0.0;
    }
    return (PhysimVec3){at[0], at[1], at[2]};
}

void open_space_survey(OpenSpace *space, double clearance, Random *random) {
    const Region own = space->region;
    uint32_t floored = 0, enclosed = 0;
    for (int i = 0; i < SURVEYED; i++) {
        const Outlook outlook = look_around(space, random_place(space, random));
        floored += outlook.floored;
        enclosed += outlook.floored && outlook.enclosed;
    }
    space->clearance = clearance; // only now, or a room that is too small would not count
    space->indoors = 2 * enclosed > floored;
    if (space->indoors) {
        return;
    }
    // A flat ground needs some air above it, and a lone wall some at its sides.
    const double air = dmax(4 * clearance, space->width / 10);
    space->region.high[UP] += air;
    for (int i = 0; i < SURVEYED && !space->floored; i++) {
        space->floored = look_around(space, random_place(space, random)).floored;
    }
    for (int k = 0; k < 3 && !space->floored; k++) {
        space->region.low[k] = own.low[k] - air;
        space->region.high[k] = own.high[k] + air;
    }
}

bool open_space_pick(const OpenSpace *space, Random *random, PhysimVec3 *place) {
    for (int i = 0; i < MOST_TRIES; i++) {
        *place = random_place(space, random);
        const Outlook outlook = look_around(space, *place);
        if (outlook.clear && (outlook.floored || !(space->floored || space->indoors)) &&
            (outlook.enclosed == space->indoors || outlook.faced)) {
            return true;
        }
    }
    return false;
}
