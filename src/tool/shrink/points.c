// Dropping the vertices of outlines, the heights of heightfields and the triangles of meshes. They
// are numbered through all the shapes.
#include "tool/scenario/storage.h"
#include "tool/shrink/reduction.h"

#include <string.h>

static uint32_t point_count(const PhysimShapeDef *def) {
    return def->type == PHYSIM_SHAPE_MESH ? def->triangle_count
                                          : def->vertex_count + def->height_count;
}

static uint32_t fewest_points(const PhysimShapeDef *def) {
    if (def->type == PHYSIM_SHAPE_MESH) {
        return 1;
    }
    return def->type == PHYSIM_SHAPE_POLYGON || def->loop ? 3 : 2;
}

static bool list_points(const Reduction *reduction, const Best *best, IndexArray *items,
                        Error *error) {
    (void)reduction;
    const Scenario *scenario = best->candidate.scenario;
    uint32_t first = 0;
    for (uint32_t i = 0; i < scenario->shapes.count; i++) {
        const PhysimShapeDef *def = &scenario->shapes.at[i].def;
        const uint32_t count = point_count(def);
        for (uint32_t k = 0; count > fewest_points(def) && k < count; k++) {
            if (!ARRAY_PUSH(&default_allocator, *items, first + k)) {
                return error_no_memory(error);
            }
        }
        first += count;
    }
    return true;
}

// A copy of an array without the items from `first` to before `end`.
static const void *without(Arena *arena, const void *array, size_t item_size, uint32_t *count,
                           uint32_t first, uint32_t end) {
    char *copy = arena_copy(arena, array, *count * item_size);
    if (copy) {
        memmove(copy + first * item_size, copy + end * item_size, (*count - end) * item_size);
        *count -= end - first;
    }
    return copy;
}

// Keeps the others in their order.
static bool drop_unused_vertices(Arena *arena, PhysimShapeDef *def) {
    const size_t corners = 3 * (size_t)def->triangle_count;
    uint32_t *places = arena_allocate(arena, def->vertex_count * sizeof *places);
    uint32_t *triangles = arena_allocate(arena, corners * sizeof *triangles);
    PhysimVec2 *vertices = arena_allocate(arena, def->vertex_count * sizeof *vertices);
    if (!places || !triangles || !vertices) {
        return false;
    }
    memset(places, 0, def->vertex_count * sizeof *places);
    for (size_t i = 0; i < corners; i++) {
        places[def->triangles[i]] = 1;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < def->vertex_count; i++) {
        const uint32_t used = places[i];
        vertices[kept] = def->vertices[i];
        places[i] = kept;
        kept += used;
    }
    for (size_t i = 0; i < corners; i++) {
        triangles[i] = places[def->triangles[i]];
    }
    def->vertices = vertices;
    def->vertex_count = kept;
    def->triangles = triangles;
    return true;
}

static bool drop_span(Arena *arena, PhysimShapeDef *def, uint32_t first, uint32_t end) {
    if (def->type == PHYSIM_SHAPE_MESH) {
        def->triangles = without(arena, def->triangles, 3 * sizeof *def->triangles,
                                 &def->triangle_count, first, end);
        return def->triangles && drop_unused_vertices(arena, def);
    }
    if (def->type == PHYSIM_SHAPE_HEIGHTFIELD) {
        def->center.x += first == 0 ? end * def->spacing : 0; // the rest stay where they were
        def->heights =
            without(arena, def->heights, sizeof *def->heights, &def->height_count, first, end);
        return def->heights;
    }
    def->vertices =
        without(arena, def->vertices, sizeof *def->vertices, &def->vertex_count, first, end);
    return def->vertices;
}

// The items are a stretch of the list, so those of one shape are side by side.
static bool apply_points(const Reduction *reduction, const Best *best, Items items,
                         Scenario **scenario, Error *error) {
    (void)reduction;
    if (!candidate_read(&best->candidate, NULL, scenario, error)) {
        return false;
    }
    const uint32_t low = items.at[0], high = items.at[items.count - 1] + 1;
    uint32_t offset = 0;
    for (uint32_t i = 0; i < (*scenario)->shapes.count && offset < high; i++) {
        PhysimShapeDef *def = &(*scenario)->shapes.at[i].def;
        const uint32_t count = point_count(def);
        const uint32_t first = low > offset ? low - offset : 0;
        const uint32_t end = high - offset < count ? high - offset : count;
        offset += count;
        if (first >= end || count <= fewest_points(def)) {
            continue;
        }
        if (count - (end - first) < fewest_points(def)) {
            return error_set(error, ERROR_INPUT, "too few points are left");
        }
        if (!drop_span(&(*scenario)->storage->arena, def, first, end)) {
            return error_no_memory(error);
        }
    }
    return true;
}

const Reduction drop_points = {"dropping vertices", SCHEDULE_HALVES, GAIN_SMALLER, 0,
                               list_points,         apply_points};
