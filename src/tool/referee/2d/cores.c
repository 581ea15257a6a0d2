#include "tool/referee/2d/cores.h"

#include "engine/2d/geometry/outline.h"

typedef struct Walk {
    const PhysimShapeDef *def;
    uint32_t max_vertices;
    CoreVisitor *visit;
    void *context;
} Walk;

static bool give(const Walk *walk, const DVec *points, uint32_t count, double radius) {
    if (count == 2 && !(dvec_distance(points[0], points[1]) > 0)) {
        count = 1;
    }
    const Core core = {.points = points, .count = count, .radius = radius};
    return (count == 1 && radius == 0) || walk->visit(walk->context, &core);
}

static bool give_box(const Walk *walk) {
    const PhysimShapeDef *def = walk->def;
    const CosSin turn = trig_cos_sin(def->angle);
    const double x = def->extent.x / 2;
    const double y = def->extent.y / 2;
    DVec points[] = {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        points[i] = dvec_add(def->center, dvec_rotate(turn, points[i]));
    }
    return give(walk, points, COUNT_OF(points), def->radius);
}

static bool give_outline(const Walk *walk, const DVec *points, uint32_t count, double radius) {
    OutlinePieces split = {0};
    bool ok = outline_split(&default_allocator, points, count, walk->max_vertices, &split);
    for (uint32_t i = 0; ok && i < split.count; i++) {
        ok = give(walk, split.vertices.at + split.starts.at[i],
                  split.starts.at[i + 1] - split.starts.at[i], radius);
    }
    outline_pieces_free(&default_allocator, &split);
    return ok;
}

static bool give_mesh(const Walk *walk) {
    const PhysimShapeDef *def = walk->def;
    bool ok = true;
    for (size_t i = 0; ok && i < def->triangle_count; i++) {
        const uint32_t *index = def->triangles + 3 * i;
        const DVec points[] = {def->vertices[index[0]], def->vertices[index[1]],
                               def->vertices[index[2]]};
        ok = give_outline(walk, points, 3, 0);
    }
    return ok;
}

static DVec chain_vertex(const PhysimShapeDef *def, uint32_t index) {
    return def->type == PHYSIM_SHAPE_CHAIN
               ? def->vertices[index % def->vertex_count]
               : dvec_add(def->center, (DVec){index * def->spacing, def->heights[index]});
}

static bool give_chain(const Walk *walk) {
    const PhysimShapeDef *def = walk->def;
    const bool loop = def->type == PHYSIM_SHAPE_CHAIN && def->loop;
    const uint32_t count = def->type == PHYSIM_SHAPE_CHAIN ? def->vertex_count : def->height_count;
    bool ok = true;
    for (uint32_t i = 1; ok && i < count + loop; i++) {
        const DVec ends[] = {chain_vertex(def, i - 1), chain_vertex(def, i)};
        const Core core = {
            .points = ends,
            .count = 2,
            .in_chain = true,
            .before = i > 1 || loop ? chain_vertex(def, i > 1 ? i - 2 : count - 1)
                                    : dvec_lerp(ends[0], ends[1], -1),
            .after =
                i + 1 < count || loop ? chain_vertex(def, i + 1) : dvec_lerp(ends[0], ends[1], 2),
        };
        ok = !(dvec_distance(ends[0], ends[1]) > 0) || walk->visit(walk->context, &core);
    }
    return ok;
}

bool cores_visit(const PhysimShapeDef *def, uint32_t max_vertices, CoreVisitor *visit,
                 void *context) {
    const Walk walk = {def, max_vertices, visit, context};
    const DVec ends[] = {def->a, def->b};
    switch (def->type) {
    case PHYSIM_SHAPE_CIRCLE:
        return give(&walk, &def->center, 1, def->radius);
    case PHYSIM_SHAPE_BOX:
        return give_box(&walk);
    case PHYSIM_SHAPE_CAPSULE:
        return give(&walk, ends, 2, def->radius);
    case PHYSIM_SHAPE_POLYGON:
        return give_outline(&walk, def->vertices, def->vertex_count, def->radius);
    case PHYSIM_SHAPE_SEGMENT:
        return give(&walk, ends, 2, 0);
    case PHYSIM_SHAPE_MESH:
        return give_mesh(&walk);
    default:
        return give_chain(&walk);
    }
}
