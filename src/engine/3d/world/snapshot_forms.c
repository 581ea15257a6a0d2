// The parts of a snapshot that are space's own.
#include "world/snapshot_codec.h"

static void code_rotation(Codec *codec, DRot *rotation) {
    CODE(codec, *rotation);
    codec->broken |= codec->in && !(fabs(quat_dot(*rotation, *rotation) - 1) < 1e-6);
}

void code_attitude(Codec *codec, Body *body) {
    code_rotation(codec, &body->rotation);
}

void code_geometry(Codec *codec, Shape *shape) {
    CODE_CHOICE(codec, shape->type, PHYSIM3_SHAPE_HEIGHTFIELD);
    CODE(codec, shape->sizes);
}

void code_joint_frames(Codec *codec, Joint *joint) {
    CODE(codec, joint->basis);
    CODE(codec, joint->twist);
    CODE(codec, joint->leeway);
    CODE(codec, joint->cone);
    code_flag(codec, &joint->has_cone);
    codec->broken |= joint->has_cone &&
                     !(joint->kind == JOINT_SPHERICAL && joint->cone >= 0 && joint->cone < TRIG_PI);
}

// The rows that the solver loads, which are floats alone.
void code_manifold(Codec *codec, Contact *contact) {
    code_bytes(codec, contact, offsetof(Contact, piece));
}

// Points are known again by their places.
void code_point_ids(Codec *codec, Contact *contact) {
    (void)codec, (void)contact;
}

bool complete_attitude(Body *body, const BodyProfile *profile) {
    const Tensor saved = body->inverse_inertia;
    if (body_is_dynamic(body)) {
        set_inertia(body, profile->mass.inertia, profile->fixed_rotation);
    }
    body->inverse_inertia = saved;
    return locks_are_known(profile->fixed_rotation);
}

bool infer_shapes(Scene *scene) {
    (void)scene;
    return false;
}
