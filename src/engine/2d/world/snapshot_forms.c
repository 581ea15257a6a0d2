// The parts of a snapshot that are a plane's own.
#include "world/snapshot_codec.h"

void code_attitude(Codec *codec, Body *body) {
    CODE(codec, body->angle);
}

void code_geometry(Codec *codec, Shape *shape) {
    CODE_CHOICE(codec, shape->type, PHYSIM_SHAPE_MESH);
    code_flag(codec, &shape->loop);
}

void code_joint_frames(Codec *codec, Joint *joint) {
    (void)codec, (void)joint;
}

void code_manifold(Codec *codec, Contact *contact) {
    CODE(codec, contact->normal);
    CODE(codec, contact->friction);
    CODE(codec, contact->restitution);
    CODE(codec, contact->normal_arm);
    CODE(codec, contact->tangent_arm);
    CODE(codec, contact->core_height);
    CODE(codec, contact->separation);
    CODE(codec, contact->deep);
    CODE(codec, contact->seam_sign);
    CODE(codec, contact->normal_force);
    CODE(codec, contact->tangent_force);
}

void code_point_ids(Codec *codec, Contact *contact) {
    CODE(codec, contact->ids);
}

bool complete_attitude(Body *body, const BodyProfile *profile) {
    (void)profile;
    body->rotation = trig_cos_sin(body->angle);
    return true;
}

// A box comes back as a polygon, and a heightfield as a chain.
static PhysimShapeType type_of_piece(const Scene *scene, uint32_t piece, double radius) {
    const uint32_t vertices = piece_hull(scene, piece)->convex.count;
    if (piece_has(scene, piece, PIECE_TERRAIN)) {
        return vertices == 2 ? PHYSIM_SHAPE_CHAIN : PHYSIM_SHAPE_MESH;
    }
    if (vertices == 2) {
        return radius > 0 ? PHYSIM_SHAPE_CAPSULE : PHYSIM_SHAPE_SEGMENT;
    }
    return vertices == 1 ? PHYSIM_SHAPE_CIRCLE : PHYSIM_SHAPE_POLYGON;
}

bool infer_shapes(Scene *scene) {
    for (uint32_t index = 0; index < scene->shapes.count; index++) {
        Shape *shape = &scene->shapes.at[index];
        double area = 0;
        shape->type = PHYSIM_SHAPE_CHAIN;
        if (!shape->alive) {
            continue;
        }
        FOR_EACH_SHAPE_PIECE (scene, index, piece) {
            const Hull *hull = piece_hull(scene, piece);
            const float skin =
                piece_has(scene, piece, PIECE_SENSOR) ? 0 : (float)scene->settings.method.skin;
            const bool round = hull->convex.count <= 2 && hull->convex.radius != skin;
            shape->radius = round ? hull->convex.radius : hull->convex.radius - skin;
            shape->type = type_of_piece(scene, piece, shape->radius);
            shape->friction = scene->placements.at[piece].friction;
            shape->restitution = scene->placements.at[piece].restitution;
            area += hull_moments(hull->exact, hull->convex.count, shape->radius).area;
        }
        shape->density = area > 0 ? shape->mass.mass / area : 0;
    }
    return true;
}
