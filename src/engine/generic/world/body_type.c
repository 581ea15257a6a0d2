// Changing a body's type. It leaves the world as a disabled body does, and comes back as the other.
#include "joints/frame.h"
#include "scene/place.h"
#include "world/body_change.h"
#include "world/shape_forms.h"

#include <string.h>

static void retype_pieces(Scene *scene, uint32_t body) {
    const bool fixed = scene->bodies.at[body].type == PHYSIM_BODY_STATIC;
    FOR_EACH_PIECE (scene, body, piece) {
        const Shape *shape = &scene->shapes.at[scene->pieces.at[piece].shape];
        uint32_t *traits = &scene->placements.at[piece].traits;
        *traits &= ~(uint32_t)(PIECE_STATIC | PIECE_SMOOTH);
        *traits |= mobility_traits(shape->type, shape->piece_count, fixed);
        place_piece(scene, piece, &scene->bodies.at[body]);
    }
}

// Leaves it as a body that was made with that type would be.
static void retype(Scene *scene, uint32_t body, PhysimBodyType type) {
    Body *record = &scene->bodies.at[body];
    record->type = type;
    record->force = (Vec){0};
    record->torque = (Spin){0};
    record->ccd_active = record->crowded = false;
    record->dearness = 0;
    update_damping(scene, body);
    if (body_is_dynamic(record)) {
        update_mass(scene, body);
        assign_velocity(scene, body, dvec_from(packed_linear(record->velocity)),
                        dspin_from(packed_angular(record->velocity)));
    } else {
        assume_mass(scene, body, (PhysimMass){0});
        measure_body(scene, body);
    }
    if (type == PHYSIM_BODY_STATIC) {
        record->velocity = PACKED_ZERO;
        record->reach = record->extent = record->inner_radius = 0;
    }
    retype_pieces(scene, body);
}

// A gear holds each of its joints by a dynamic body, if that has one.
static void regrip_gears(Scene *scene) {
    for (uint32_t index = 0; index < scene->joints.count; index++) {
        Joint *gear = &scene->joints.at[index];
        if (!gear->alive || gear->kind != JOINT_GEAR) {
            continue;
        }
        const uint32_t held[2] = {gear_body(scene, &scene->joints.at[gear->geared[SIDE_A]]),
                                  gear_body(scene, &scene->joints.at[gear->geared[SIDE_B]])};
        if (memcmp(held, gear->body, sizeof held) != 0) {
            unlink_joint(scene, index);
            memcpy(gear->body, held, sizeof held);
            link_joint(scene, index);
            stir_body(scene, held[SIDE_A]);
            stir_body(scene, held[SIDE_B]);
        }
    }
}

// What a joint bore is no guide to what it will bear now.
static void unload_joints(Scene *scene, uint32_t body) {
    FOR_EACH_JOINT (scene, body, index) {
        Joint *joint = &scene->joints.at[index];
        memset(joint->force, 0, sizeof joint->force);
        joint->reaction = PACKED_ZERO;
    }
}

PhysimStatus physim_body_set_type(PhysimWorld *world, PhysimBodyId body, PhysimBodyType type) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    uint32_t index = NONE;
    const PhysimStatus status = admit_body_unless(
        world, body, (uint32_t)type > PHYSIM_BODY_DYNAMIC ? UNKNOWN_BODY_TYPE : NULL, &index);
    if (status != PHYSIM_OK || scene->bodies.at[index].type == type) {
        return status;
    }
    const bool enabled = scene->bodies.at[index].enabled;
    set_enabled(scene, index, false);
    if (scene->work.failure == PHYSIM_NO_MEMORY) {
        return world_outcome(world);
    }
    retype(scene, index, type);
    if (scene->bodies.at[index].jointed) {
        unload_joints(scene, index);
        regrip_gears(scene);
    }
    set_enabled(scene, index, enabled);
    return world_outcome(world);
}
