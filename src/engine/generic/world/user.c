// The user's own numbers on bodies, shapes and joints.
#include "world/world.h"

PhysimStatus physim_body_set_user(PhysimWorld *world, PhysimBodyId body, uint64_t user) {
    const uint32_t index = body_index(&world->scene, body);
    if (index == NONE) {
        return refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_BODY);
    }
    world->scene.profiles.at[index].user = user;
    return world_outcome(world);
}

uint64_t physim_body_user(const PhysimWorld *world, PhysimBodyId body) {
    const uint32_t index = body_index(&world->scene, body);
    return index != NONE ? world->scene.profiles.at[index].user : 0;
}

PhysimStatus physim_shape_set_user(PhysimWorld *world, PhysimShapeId shape, uint64_t user) {
    const uint32_t index = shape_index(&world->scene, shape);
    if (index == NONE) {
        return refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_SHAPE);
    }
    world->scene.shapes.at[index].user = user;
    return world_outcome(world);
}

uint64_t physim_shape_user(const PhysimWorld *world, PhysimShapeId shape) {
    const uint32_t index = shape_index(&world->scene, shape);
    return index != NONE ? world->scene.shapes.at[index].user : 0;
}

PhysimStatus physim_joint_set_user(PhysimWorld *world, PhysimJointId joint, uint64_t user) {
    const uint32_t index = joint_index(&world->scene, joint);
    if (index == NONE) {
        return refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_JOINT);
    }
    world->scene.joints.at[index].user = user;
    return world_outcome(world);
}

uint64_t physim_joint_user(const PhysimWorld *world, PhysimJointId joint) {
    const uint32_t index = joint_index(&world->scene, joint);
    return index != NONE ? world->scene.joints.at[index].user : 0;
}
