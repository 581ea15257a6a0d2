#include "world/shape_forms.h"

_Static_assert((int)PHYSIM_PIECE_VERTICES == (int)HULL_MAX_VERTICES, "a piece is one hull");

bool is_round(PhysimShapeType type) {
    return type == PHYSIM_SHAPE_CIRCLE || type == PHYSIM_SHAPE_CAPSULE;
}

bool is_terrain(PhysimShapeType type) {
    return type == PHYSIM_SHAPE_CHAIN || type == PHYSIM_SHAPE_HEIGHTFIELD ||
           type == PHYSIM_SHAPE_MESH;
}

bool is_one_sided(const PhysimShapeDef *def) {
    return def->type == PHYSIM_SHAPE_CHAIN && def->one_sided;
}

// A static mesh is a heap of triangles, as tiles are: only welding hides the seams between them.
uint32_t mobility_traits(PhysimShapeType type, uint32_t pieces, bool is_static) {
    const bool smooth = pieces > 1 && !(type == PHYSIM_SHAPE_MESH && is_static);
    return (smooth ? PIECE_SMOOTH : 0U) | (is_static ? PIECE_STATIC : 0U);
}

static PhysimPiece public_piece(const Scene *scene, uint32_t piece) {
    const Hull *hull = piece_hull(scene, piece);
    PhysimPiece own = {.count = hull->convex.count,
                       .radius = scene->shapes.at[scene->pieces.at[piece].shape].radius};
    for (uint32_t i = 0; i < own.count; i++) {
        own.vertices[i] = dvec_add(scene->pieces.at[piece].centroid, hull->exact[i]);
    }
    return own;
}

size_t physim_shape_pieces(const PhysimWorld *world, PhysimShapeId shape, PhysimPiece *pieces,
                           size_t capacity) {
    STANDARD_FLOAT_MODE;
    const Scene *scene = &world->scene;
    if (!can_list_pieces(scene, shape)) {
        return 0;
    }
    const size_t total = scene->shapes.at[shape.index].piece_count;
    if (pieces) {
        size_t place = total;
        FOR_EACH_SHAPE_PIECE (scene, shape.index, piece) {
            if (--place < capacity) {
                pieces[place] = public_piece(scene, piece);
            }
        }
    }
    return count_written(pieces, capacity, total);
}

void keep_geometry(Shape *shape, const PhysimShapeDef *def) {
    shape->loop = def->type == PHYSIM_SHAPE_CHAIN && def->loop;
}

void describe_geometry(const Scene *scene, const Shape *shape, PhysimShapeDef *def) {
    def->loop = shape->loop;
    if (shape->first_piece == NONE) {
        return;
    }
    const PhysimPiece piece = public_piece(scene, shape->first_piece);
    const DVec *corner = piece.vertices;
    if (def->type == PHYSIM_SHAPE_CIRCLE) {
        def->center = corner[0];
    } else if (def->type == PHYSIM_SHAPE_CAPSULE || def->type == PHYSIM_SHAPE_SEGMENT) {
        def->a = corner[0];
        def->b = corner[piece.count - 1];
    } else if (def->type == PHYSIM_SHAPE_BOX) {
        const DVec width = dvec_sub(corner[1], corner[0]);
        def->center = dvec_lerp(corner[0], corner[2], 0.5);
        def->extent = (DVec){dvec_length(width), dvec_distance(corner[1], corner[2])};
        def->angle = trig_atan2(width.y, width.x);
    }
}
