#include "tool/scenario/faces.h"

#include "engine/common/vec3.h"

uint32_t shape_point_count(const Physim3ShapeDef *shape) {
    switch (shape->type) {
    case PHYSIM3_SHAPE_SPHERE:
        return 1;
    case PHYSIM3_SHAPE_CAPSULE:
        return 2;
    case PHYSIM3_SHAPE_BOX:
        return 8;
    case PHYSIM3_SHAPE_CYLINDER:
        return 2 * shape->sides;
    case PHYSIM3_SHAPE_HEIGHTFIELD:
        return shape->rows * shape->columns;
    default:
        return shape->vertex_count;
    }
}

static PhysimVec3 box_corner(const Physim3ShapeDef *box, uint32_t index) {
    const PhysimVec3 side = {index & 1 ? 0.5 : -0.5, index & 2 ? 0.5 : -0.5,
                             index & 4 ? 0.5 : -0.5};
    return vec3_add(box->center, quat_rotate(box->rotation, vec3_product(side, box->extent)));
}

static PhysimVec3 prism_corner(const Physim3ShapeDef *prism, uint32_t index) {
    const PhysimVec3 axis = vec3_unit(vec3_sub(prism->b, prism->a)), first = vec3_across(axis);
    const CosSin turn = trig_cos_sin(2 * TRIG_PI * (index % prism->sides) / prism->sides);
    const PhysimVec3 arm =
        vec3_add_scaled(vec3_scale(turn.c, first), turn.s, vec3_cross(axis, first));
    return vec3_add_scaled(index < prism->sides ? prism->a : prism->b, prism->radius, arm);
}

static PhysimVec3 grid_point(const Physim3ShapeDef *field, uint32_t index) {
    const uint32_t row = index / field->columns, column = index % field->columns;
    return vec3_add(field->center, (PhysimVec3){column * field->spacing_x, field->heights[index],
                                                row * field->spacing_z});
}

PhysimVec3 shape_point(const Physim3ShapeDef *shape, uint32_t index) {
    switch (shape->type) {
    case PHYSIM3_SHAPE_SPHERE:
        return shape->center;
    case PHYSIM3_SHAPE_CAPSULE:
        return index == 0 ? shape->a : shape->b;
    case PHYSIM3_SHAPE_BOX:
        return box_corner(shape, index);
    case PHYSIM3_SHAPE_CYLINDER:
        return prism_corner(shape, index);
    case PHYSIM3_SHAPE_HEIGHTFIELD:
        return grid_point(shape, index);
    default:
        return shape->vertices[index];
    }
}

double shape_rounding(const Physim3ShapeDef *shape) {
    return shape->type == PHYSIM3_SHAPE_CYLINDER || shape_is_surface(shape) ? 0 : shape->radius;
}

uint32_t shape_face_count(const Physim3ShapeDef *shape) {
    if (shape->type == PHYSIM3_SHAPE_HEIGHTFIELD) {
        return 2 * (shape->rows - 1) * (shape->columns - 1);
    }
    return shape->type == PHYSIM3_SHAPE_MESH ? shape->triangle_count + 2 * shape->quad_count : 0;
}

static Face half_of(const uint32_t quad[4], uint32_t half) {
    return (Face){{quad[0], quad[1 + half], quad[2 + half]}};
}

Face shape_face(const Physim3ShapeDef *shape, uint32_t index) {
    if (shape->type == PHYSIM3_SHAPE_HEIGHTFIELD) {
        const uint32_t width = shape->columns, at = index / 2 + index / 2 / (width - 1);
        return half_of((uint32_t[]){at, at + width, at + width + 1, at + 1}, index % 2);
    }
    if (index < shape->triangle_count) {
        const uint32_t *corners = &shape->triangles[3 * (size_t)index];
        return (Face){{corners[0], corners[1], corners[2]}};
    }
    index -= shape->triangle_count;
    return half_of(&shape->quads[4 * (size_t)(index / 2)], index % 2);
}
