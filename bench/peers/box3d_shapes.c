#include "box3d_stage.h"

#include "tool/scenario/faces.h"

#include <stdlib.h>

static bool add_hull(b3BodyId body, const b3ShapeDef *def, const b3Vec3 *points, uint32_t count,
                     Error *error) {
    b3HullData *hull = b3CreateHull(points, (int)count, B3_MAX_HULL_VERTICES);
    if (!hull) {
        return refuse(error, "a hull so thin or with so many edges");
    }
    b3CreateHullShape(body, def, hull);
    b3DestroyHull(hull);
    return true;
}

static bool add_side(b3BodyId body, const b3ShapeDef *def, const Physim3ShapeDef *own,
                     b3Vec3 *points, bool back, Error *error) {
    const uint32_t count = shape_face_count(own);
    int32_t *indices = calloc(3 * (size_t)count, sizeof *indices);
    if (!indices || !ARRAY_RESERVE(&default_allocator, stage.meshes, stage.meshes.count + 1)) {
        free(indices);
        return error_no_memory(error);
    }
    for (uint32_t i = 0; i < 3 * count; i++) {
        indices[i] = (int32_t)shape_face(own, i / 3).corners[back ? 2 - i % 3 : i % 3];
    }
    b3MeshData *mesh = b3CreateMesh(&(b3MeshDef){.vertices = points,
                                                 .indices = indices,
                                                 .vertexCount = (int)shape_point_count(own),
                                                 .triangleCount = (int)count,
                                                 .weldVertices = true,
                                                 .weldTolerance = 1e-5F,
                                                 .identifyEdges = true},
                                    NULL, 0);
    free(indices);
    if (!mesh) {
        return refuse(error, "a mesh with no area");
    }
    stage.meshes.at[stage.meshes.count++] = mesh;
    b3CreateMeshShape(body, def, mesh, (b3Vec3){1, 1, 1});
    return true;
}

// Its meshes are one-sided, so a two-sided one is two of them back to back.
static bool add_from_points(b3BodyId body, const b3ShapeDef *def, const Physim3ShapeDef *own,
                            Error *error) {
    const uint32_t count = shape_point_count(own);
    b3Vec3 *points = calloc(count, sizeof *points);
    if (!points) {
        return error_no_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        points[i] = vec(shape_point(own, i));
    }
    const bool ok = shape_is_surface(own)
                        ? add_side(body, def, own, points, false, error) &&
                              (own->one_sided || add_side(body, def, own, points, true, error))
                        : add_hull(body, def, points, count, error);
    free(points);
    return ok;
}

bool add_shape(const ScenarioShape *shape, Error *error) {
    const Physim3ShapeDef *own = &shape->def3;
    const b3BodyId body = stage.bodies[shape->body];
    if (!vec3_is_zero(own->one_way)) {
        return refuse(error, "\"one_way\", which it leaves to a game's own callback");
    }
    if (shape_is_surface(own) && b3Body_GetType(body) != b3_staticBody) {
        return refuse(error, "a mesh or a heightfield that moves");
    }
    b3ShapeDef def = b3DefaultShapeDef();
    def.baseMaterial = (b3SurfaceMaterial){.friction = (float)own->friction,
                                           .restitution = (float)own->restitution,
                                           .rollingResistance = (float)own->rolling_resistance,
                                           .tangentVelocity = vec(own->surface_speed)};
    def.density = (float)own->density;
    def.filter = (b3Filter){own->filter.category, own->filter.mask, own->filter.group};
    def.isSensor = own->sensor;
    def.updateBodyMass = false;
    if (own->type == PHYSIM3_SHAPE_SPHERE) {
        b3CreateSphereShape(body, &def, &(b3Sphere){vec(own->center), (float)own->radius});
    } else if (own->type == PHYSIM3_SHAPE_CAPSULE) {
        b3CreateCapsuleShape(body, &def,
                             &(b3Capsule){vec(own->a), vec(own->b), (float)own->radius});
    } else if (shape_rounding(own) > 0) {
        return refuse(error, "a rounded box or hull");
    } else if (own->type == PHYSIM3_SHAPE_BOX) {
        const b3Vec3 half = vec(vec3_scale(0.5, own->extent));
        const b3BoxHull box = b3MakeTransformedBoxHull(
            half.x, half.y, half.z, (b3Transform){vec(own->center), quat(own->rotation)});
        b3CreateHullShape(body, &def, &box.base);
    } else {
        return add_from_points(body, &def, own, error);
    }
    return true;
}
