// Dropping the vertices of outlines and hulls, the heights of heightfields and the faces of meshes.
// They are numbered through all the shapes, and then the soft bodies.
#include "tool/scenario/storage.h"
#include "tool/shrink/lattices.h"
#include "tool/shrink/reduction.h"

#include <string.h>

// How many of them a shape has, and the fewest that it can do with. Those of a 3D mesh are its
// triangles and then its quads, and those of a 3D heightfield its rows and then its columns.
typedef struct Stock {
    uint32_t count, fewest;
} Stock;

static Stock shape_stock(const Scenario *scenario, const ScenarioShape *shape) {
    const PhysimShapeDef *flat = &shape->def;
    const Physim3ShapeDef *def = &shape->def3;
    if (scenario->dimensions == 2) {
        const bool closed = flat->type == PHYSIM_SHAPE_POLYGON || flat->loop;
        return flat->type == PHYSIM_SHAPE_MESH
                   ? (Stock){flat->triangle_count, 1}
                   : (Stock){flat->vertex_count + flat->height_count, closed ? 3 : 2};
    }
    return def->type == PHYSIM3_SHAPE_MESH
               ? (Stock){def->triangle_count + def->quad_count, 1}
               : (Stock){def->vertex_count + def->rows + def->columns, 4};
}

// A 3D balloon's triangles must stay closed, so it keeps them all.
static Stock soft_stock(const Scenario *scenario, const ScenarioSoft *soft) {
    const bool closed = scenario->dimensions == 3 && soft->def3.triangle_count > 0;
    return (Stock){closed ? 0 : DEF_OF(scenario, soft, vertex_count),
                   soft->def.type == PHYSIM_SOFT_ROPE ? 2 : scenario->dimensions + 1};
}

// An owner is a shape, or a soft body. Those count on from the shapes.
static uint32_t owner_count(const Scenario *scenario) {
    return scenario->shapes.count + scenario->soft_bodies.count;
}

static Stock stock_of(const Scenario *scenario, uint32_t owner) {
    return owner < scenario->shapes.count
               ? shape_stock(scenario, &scenario->shapes.at[owner])
               : soft_stock(scenario, &scenario->soft_bodies.at[owner - scenario->shapes.count]);
}

static bool list_points(const Reduction *reduction, const Best *best, IndexArray *items,
                        Error *error) {
    (void)reduction;
    const Scenario *scenario = best->candidate.scenario;
    uint32_t first = 0;
    for (uint32_t i = 0; i < owner_count(scenario); i++) {
        const Stock stock = stock_of(scenario, i);
        for (uint32_t k = 0; stock.count > stock.fewest && k < stock.count; k++) {
            if (!ARRAY_PUSH(&default_allocator, *items, first + k)) {
                return error_no_memory(error);
            }
        }
        first += stock.count;
    }
    return true;
}

// A copy of an array without those of the items from `first` to before `end` that it has. NULL for
// want of memory.
static void *without(Arena *arena, const void *array, size_t item_size, uint32_t *count,
                     uint32_t first, uint32_t end) {
    char *copy = arena_allocate(arena, *count * item_size + 1);
    end = end < *count ? end : *count;
    first = first < end ? first : end;
    if (copy && *count > 0) {
        memcpy(copy, array, first * item_size);
        memcpy(copy + first * item_size, (const char *)array + end * item_size,
               (*count - end) * item_size);
        *count -= end - first;
    }
    return copy;
}

static uint32_t past(uint32_t index, uint32_t count) {
    return index > count ? index - count : 0;
}

typedef struct Corners {
    uint32_t *at;
    size_t count;
} Corners;

// A copy of the vertices that two lists of corners use, in their order, to which it renumbers
// those.
static void *used_vertices(Arena *arena, const void *vertices, size_t vertex_size, uint32_t *count,
                           const Corners lists[2]) {
    uint32_t *places = arena_allocate(arena, *count * sizeof *places);
    char *copy = arena_copy(arena, vertices, *count * vertex_size);
    if (!places || !copy) {
        return NULL;
    }
    memset(places, 0, *count * sizeof *places);
    for (const Corners *list = lists; list < lists + 2; list++) {
        for (size_t i = 0; i < list->count; i++) {
            places[list->at[i]] = 1;
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < *count; i++) {
        const uint32_t used = places[i];
        memmove(copy + kept * vertex_size, copy + i * vertex_size, vertex_size);
        places[i] = kept;
        kept += used;
    }
    for (const Corners *list = lists; list < lists + 2; list++) {
        for (size_t i = 0; i < list->count; i++) {
            list->at[i] = places[list->at[i]];
        }
    }
    *count = kept;
    return copy;
}

static bool drop_flat(Arena *arena, PhysimShapeDef *def, uint32_t first, uint32_t end) {
    if (def->type == PHYSIM_SHAPE_MESH) {
        uint32_t *left =
            without(arena, def->triangles, 3 * sizeof *left, &def->triangle_count, first, end);
        const Corners lists[2] = {{left, 3 * (size_t)def->triangle_count}};
        def->triangles = left;
        def->vertices = left ? used_vertices(arena, def->vertices, sizeof *def->vertices,
                                             &def->vertex_count, lists)
                             : NULL;
        return def->vertices;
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

static bool drop_faces(Arena *arena, Physim3ShapeDef *def, uint32_t first, uint32_t end) {
    uint32_t *quads = without(arena, def->quads, 4 * sizeof *quads, &def->quad_count,
                              past(first, def->triangle_count), past(end, def->triangle_count));
    uint32_t *triangles =
        without(arena, def->triangles, 3 * sizeof *triangles, &def->triangle_count, first, end);
    if (!quads || !triangles) {
        return false;
    }
    const Corners lists[2] = {{triangles, 3 * (size_t)def->triangle_count},
                              {quads, 4 * (size_t)def->quad_count}};
    def->triangles = triangles;
    def->quads = quads;
    def->vertices =
        used_vertices(arena, def->vertices, sizeof *def->vertices, &def->vertex_count, lists);
    return def->vertices;
}

// What a stretch leaves of a grid's lines along one axis. It takes them only from an end, so the
// rest stay where they were, and it leaves two.
typedef struct Lines {
    uint32_t first, count;
} Lines;

static Lines lines_left(uint32_t count, uint32_t first, uint32_t end) {
    if (first == 0 && end > 0) {
        const uint32_t taken = end < count - 2 ? end : count - 2;
        return (Lines){taken, count - taken};
    }
    return (Lines){0, end < count || first >= count ? count : first > 2 ? first : 2};
}

static bool crop_grid(Arena *arena, Physim3ShapeDef *def, uint32_t first, uint32_t end) {
    const Lines rows = lines_left(def->rows, first, end);
    const Lines columns = lines_left(def->columns, past(first, def->rows), past(end, def->rows));
    double *heights = arena_allocate(arena, (size_t)rows.count * columns.count * sizeof *heights);
    for (size_t i = 0; heights && i < rows.count; i++) {
        memcpy(&heights[i * columns.count],
               &def->heights[(rows.first + i) * def->columns + columns.first],
               columns.count * sizeof *heights);
    }
    def->center.x += columns.first * def->spacing_x;
    def->center.z += rows.first * def->spacing_z;
    def->heights = heights;
    def->rows = rows.count;
    def->columns = columns.count;
    return heights;
}

static bool drop_soft(Scenario *scenario, ScenarioSoft *soft, uint32_t first, uint32_t end) {
    Arena *arena = &scenario->storage->arena;
    uint32_t *count = &DEF_OF(scenario, soft, vertex_count);
    if (scenario->dimensions == 3) {
        soft->def3.vertices =
            without(arena, soft->def3.vertices, sizeof(PhysimVec3), count, first, end);
        return soft->def3.vertices;
    }
    soft->def.vertices = without(arena, soft->def.vertices, sizeof(PhysimVec2), count, first, end);
    return soft->def.vertices;
}

static bool drop_span(Scenario *scenario, uint32_t owner, uint32_t first, uint32_t end) {
    if (owner >= scenario->shapes.count) {
        return drop_soft(scenario, &scenario->soft_bodies.at[owner - scenario->shapes.count], first,
                         end);
    }
    Arena *arena = &scenario->storage->arena;
    ScenarioShape *shape = &scenario->shapes.at[owner];
    Physim3ShapeDef *def = &shape->def3;
    if (scenario->dimensions == 2) {
        return drop_flat(arena, &shape->def, first, end);
    }
    if (def->type == PHYSIM3_SHAPE_HULL) {
        def->vertices =
            without(arena, def->vertices, sizeof *def->vertices, &def->vertex_count, first, end);
        return def->vertices;
    }
    return (def->type == PHYSIM3_SHAPE_MESH ? drop_faces : crop_grid)(arena, def, first, end);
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
    bool reshaped = false;
    for (uint32_t i = 0; i < owner_count(*scenario) && offset < high; i++) {
        const Stock stock = stock_of(*scenario, i);
        const uint32_t count = stock.count;
        const uint32_t first = past(low, offset);
        const uint32_t end = high - offset < count ? high - offset : count;
        offset += count;
        if (first >= end || count <= stock.fewest) {
            continue;
        }
        if (count - (end - first) < stock.fewest) {
            return error_set(error, ERROR_INPUT, "too few points are left");
        }
        if (!drop_span(*scenario, i, first, end)) {
            return error_no_memory(error);
        }
        reshaped = i >= (*scenario)->shapes.count;
    }
    return !reshaped || follow_new_lattices(*scenario, error);
}

const Reduction drop_points = {"dropping vertices", SCHEDULE_HALVES, GAIN_SMALLER, 0,
                               list_points,         apply_points};
