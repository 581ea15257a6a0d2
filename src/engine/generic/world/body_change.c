// Changing bodies between steps.
#include "world/body_change.h"

#include "collision/landings.h"
#include "joints/angles.h"
#include "scene/place.h"
#include "scene/sleep.h"
#include "world/soft.h"

void stir_body(Scene *scene, uint32_t body) {
    wake_body(scene, body);
    scene->bodies.at[body].rest_time = 0;
    if (scene->bodies.at[body].particle) {
        stir_soft(scene, scene->profiles.at[body].soft);
    }
}

void leave_awake(Scene *scene, uint32_t body) {
    scene->bodies.at[body].awake = false;
    scene->settings.awake_stale = true;
}

void set_enabled(Scene *scene, uint32_t body, bool enabled) {
    Body *record = &scene->bodies.at[body];
    if (record->enabled == enabled) {
        return;
    }
    if (enabled) {
        record->enabled = true;
        FOR_EACH_PIECE (scene, body, piece) {
            insert_piece(scene, piece);
        }
    }
    if (scene->work.failure == PHYSIM_NO_MEMORY) {
        return;
    }
    stir_body(scene, body);
    wake_nearby(scene, body);
    wake_jointed(scene, body);
    scene->settings.awake_stale = true;
    scene->soft_changed |= record->particle;
    if (!enabled) {
        end_soft_touches(scene, body);
        FOR_EACH_PIECE (scene, body, piece) {
            tree_remove(piece_tree(scene, piece), piece);
        }
        record->enabled = false;
        leave_awake(scene, body);
        SCENE_PUSH(scene, scene->purged, body);
    }
}

PhysimStatus admit_body_unless(PhysimWorld *world, PhysimBodyId body, const char *problem,
                               uint32_t *index) {
    *index = body_index(&world->scene, body);
    if (*index == NONE) {
        return refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_BODY);
    }
    return problem ? refuse(world, PHYSIM_INVALID, problem) : world_outcome(world);
}

PhysimStatus admit_body(PhysimWorld *world, PhysimBodyId body, bool usable, uint32_t *index) {
    return admit_body_unless(world, body, usable ? NULL : "a number is not finite, or is too large",
                             index);
}

static PhysimStatus admit_pose(PhysimWorld *world, PhysimBodyId body, bool usable,
                               Attitude attitude, uint32_t *index) {
    return attitude_is_usable(attitude) ? admit_body(world, body, usable, index)
                                        : admit_body_unless(world, body, BAD_ATTITUDE, index);
}

void fix_rotation(Scene *scene, uint32_t body, FixedRotation locks) {
    const Twist velocity = twist_from(scene->bodies.at[body].velocity);
    scene->profiles.at[body].fixed_rotation = locks;
    assign_velocity(scene, body, twist_linear(velocity), twist_angular(velocity));
    reweigh(scene, body);
}

PhysimStatus physim_body_set_flag(PhysimWorld *world, PhysimBodyId body, PhysimBodyFlag flag,
                                  bool value) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    uint32_t index = NONE;
    const PhysimStatus status = admit_body(world, body, true, &index);
    if (status != PHYSIM_OK) {
        return status;
    }
    if (flag == PHYSIM_BODY_ENABLED) {
        set_enabled(scene, index, value);
    } else if (flag == PHYSIM_BODY_BULLET) {
        scene->bodies.at[index].bullet = value;
    } else if (flag == PHYSIM_BODY_WELDING) {
        scene->bodies.at[index].welding = value;
    } else if (flag == PHYSIM_BODY_CAN_SLEEP) {
        scene->bodies.at[index].can_sleep = value;
    } else if (flag == PHYSIM_BODY_FIXED_ROTATION) {
        if (!value && scene->bodies.at[index].particle) {
            return refuse(world, PHYSIM_INVALID, PARTICLE_TURNS);
        }
        fix_rotation(scene, index, value ? ALL_LOCKED : 0);
    } else if (flag != PHYSIM_BODY_AWAKE || !value) {
        return refuse(world, PHYSIM_INVALID, "that flag cannot be given that value");
    }
    stir_body(scene, index);
    return world_outcome(world);
}

PhysimStatus physim_body_teleport(PhysimWorld *world, PhysimBodyId body, DVec position,
                                  Attitude attitude) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    uint32_t index = NONE;
    const PhysimStatus status = admit_pose(world, body, dvec_is_usable(position), attitude, &index);
    if (status != PHYSIM_OK) {
        return status;
    }
    stir_body(scene, index);
    wake_nearby(scene, index);
    wake_jointed(scene, index);
    end_soft_touches(scene, index);
    Body *record = &scene->bodies.at[index];
    BodyProfile *profile = &scene->profiles.at[index];
    scene->soft_changed |= record->particle;
    profile->origin = position;
    record->displaced = false;
    refresh_twists(scene, index);
    if (!record->particle) {
        set_attitude(record, attitude);
    }
    refresh_twists(scene, index);
    record->center = dvec_add(position, dvec_rotate(record->rotation, profile->mass.center));
    replace_body(scene, index);
    note_disturbed(scene, index);
    forget_body_landings(scene, index);
    wake_nearby(scene, index);
    return world_outcome(world);
}

PhysimStatus physim_body_set_velocity(PhysimWorld *world, PhysimBodyId body, DVec velocity,
                                      DSpin angular_velocity) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    uint32_t index = NONE;
    const PhysimStatus status = admit_body(
        world, body, dvec_is_usable(velocity) && dspin_is_usable(angular_velocity), &index);
    if (status != PHYSIM_OK) {
        return status;
    }
    const Body *record = &scene->bodies.at[index];
    assign_velocity(scene, index, velocity, angular_velocity);
    stir_body(scene, index);
    if (record->type == PHYSIM_BODY_KINEMATIC && packed_is_zero(record->velocity)) {
        leave_awake(scene, index);
    }
    return world_outcome(world);
}

PhysimStatus physim_body_set_velocity_to_reach(PhysimWorld *world, PhysimBodyId body, DVec position,
                                               Attitude attitude, double seconds) {
    STANDARD_FLOAT_MODE;
    uint32_t index = NONE;
    const PhysimStatus status =
        admit_pose(world, body, dvec_is_usable(position) && is_usable(seconds), attitude, &index);
    if (status != PHYSIM_OK) {
        return status;
    }
    if (seconds <= 0) {
        return refuse(world, PHYSIM_INVALID, "the time must be above zero");
    }
    const Body *record = &world->scene.bodies.at[index];
    const Reach reach = reach_attitude(record, attitude, locks_in_force(&world->scene, index));
    const DVec center = dvec_add(
        position, dvec_rotate(reach.rotation, world->scene.profiles.at[index].mass.center));
    return physim_body_set_velocity(world, body,
                                    dvec_over(dvec_sub(center, record->center), seconds),
                                    dspin_over(reach.turn, seconds));
}

void update_damping(Scene *scene, uint32_t body) {
    Body *record = &scene->bodies.at[body];
    const BodyProfile *profile = &scene->profiles.at[body];
    record->linear_damping = body_is_dynamic(record) ? profile->linear_damping : 0;
    record->angular_damping = body_is_dynamic(record) ? profile->angular_damping : 0;
}

PhysimStatus physim_body_set_damping(PhysimWorld *world, PhysimBodyId body, double linear,
                                     double angular) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    uint32_t index = NONE;
    const PhysimStatus status = admit_body_unless(
        world, body, is_usable_size(linear) && is_usable_size(angular) ? NULL : BAD_DAMPING,
        &index);
    if (status != PHYSIM_OK) {
        return status;
    }
    scene->profiles.at[index].linear_damping = (float)linear;
    scene->profiles.at[index].angular_damping = (float)angular;
    update_damping(scene, index);
    stir_body(scene, index);
    return world_outcome(world);
}

PhysimStatus physim_body_set_gravity_scale(PhysimWorld *world, PhysimBodyId body, double scale) {
    STANDARD_FLOAT_MODE;
    uint32_t index = NONE;
    const PhysimStatus status = admit_body(world, body, is_usable(scale), &index);
    if (status != PHYSIM_OK) {
        return status;
    }
    world->scene.bodies.at[index].gravity_scale = (float)scale;
    stir_body(&world->scene, index);
    return world_outcome(world);
}
