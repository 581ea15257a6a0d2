#include "world/shape_forms.h"

bool is_round(Physim3ShapeType type) {
    return type == PHYSIM3_SHAPE_SPHERE || type == PHYSIM3_SHAPE_CAPSULE;
}

bool is_terrain(Physim3ShapeType type) {
    return type == PHYSIM3_SHAPE_MESH || type == PHYSIM3_SHAPE_HEIGHTFIELD;
}

bool is_one_sided(const Physim3ShapeDef *def) {
    return def->type == PHYSIM3_SHAPE_MESH && def->one_sided;
}

uint32_t mobility_traits(Physim3ShapeType type, uint32_t pieces, bool is_static) {
    return (is_terrain(type) || pieces > 1 ? PIECE_SMOOTH : 0U) | (is_static ? PIECE_STATIC : 0U);
}

void keep_geometry(Shape *shape, const Physim3ShapeDef *def) {
    shape->sizes = (ShapeSizes){def->center,   def->extent, def->a,    def->b,
                                def->rotation, def->radius, def->sides};
}

void describe_geometry(const Scene *scene, const Shape *shape, Physim3ShapeDef *def) {
    (void)scene;
    def->center = shape->sizes.center;
    def->extent = shape->sizes.extent;
    def->a = shape->sizes.a;
    def->b = shape->sizes.b;
    def->rotation = shape->sizes.rotation;
    def->radius = shape->sizes.radius;
    def->sides = (uint32_t)shape->sizes.sides;
}

static Physim3Triangle public_triangle(const Scene *scene, uint32_t piece, uint32_t index) {
    Physim3Triangle triangle = {.radius = piece_shape(scene, piece)->radius};
    hull_triangle(piece_hull(scene, piece), index, triangle.corners);
    for (int i = 0; i < 3; i++) {
        triangle.corners[i] = dvec_add(scene->pieces.at[piece].centroid, triangle.corners[i]);
    }
    return triangle;
}

size_t physim3_shape_triangles(const Physim3World *world, PhysimShapeId shape,
                               Physim3Triangle *triangles, size_t capacity) {
    STANDARD_FLOAT_MODE;
    const Scene *scene = &world->scene;
    if (!can_list_pieces(scene, shape)) {
        return 0;
    }
    size_t total = 0;
    FOR_EACH_SHAPE_PIECE (scene, shape.index, piece) {
        total += hull_triangle_count(piece_hull(scene, piece));
    }
    size_t place = total;
    FOR_EACH_SHAPE_PIECE (scene, shape.index, piece) {
        for (uint32_t i = hull_triangle_count(piece_hull(scene, piece)); triangles && i-- > 0;) {
            if (--place < capacity) {
                triangles[place] = public_triangle(scene, piece, i);
            }
        }
    }
    return count_written(triangles, capacity, total);
}
