// Changing bodies between steps.
#include "engine/2d/world/body_change.h"

#include "engine/2d/scene/place.h"
#include "engine/2d/scene/sleep.h"

void stir_body(Scene *scene, uint32_t body) {
    wake_body(scene, body);
    scene->bodies.at[body].rest_time = 0;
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
    wake_touching(scene, body);
    wake_jointed(scene, body);
    scene->settings.awake_stale = true;
    if (!enabled) {
        FOR_EACH_PIECE (scene, body, piece) {
            tree_remove(piece_tree(scene, piece), piece);
        }
        record->enabled = false;
        leave_awake(scene, body);
        SCENE_PUSH(scene, scene->purged, body);
    }
}

PhysimStatus admit_body(PhysimWorld *world, PhysimBodyId body, bool usable, uint32_t *index) {
    *index = body_index(&world->scene, body);
    if (*index == NONE) {
        return refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_BODY);
    }
    return usable ? world_outcome(world)
                  : refuse(world, PHYSIM_INVALID, "a number is not finite, or is too large");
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
    } else if (flag != PHYSIM_BODY_AWAKE || !value) {
        return refuse(world, PHYSIM_INVALID, "that flag cannot be given that value");
    }
    stir_body(scene, index);
    return world_outcome(world);
}

PhysimStatus physim_body_teleport(PhysimWorld *world, PhysimBodyId body, PhysimVec2 position,
                                  double angle) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    uint32_t index = NONE;
    const PhysimStatus status =
        admit_body(world, body, dvec_is_usable(position) && is_usable(angle), &index);
    if (status != PHYSIM_OK) {
        return status;
    }
    stir_body(scene, index);
    wake_touching(scene, index);
    wake_jointed(scene, index);
    Body *record = &scene->bodies.at[index];
    BodyProfile *profile = &scene->profiles.at[index];
    profile->origin = position;
    record->displaced = false;
    record->angle = angle;
    record->rotation = trig_cos_sin(angle);
    record->center = dvec_add(position, dvec_rotate(record->rotation, profile->mass.center));
    replace_body(scene, index);
    note_disturbed(scene, index);
    wake_touching(scene, index);
    return world_outcome(world);
}

PhysimStatus physim_body_set_velocity(PhysimWorld *world, PhysimBodyId body, PhysimVec2 velocity,
                                      double angular_velocity) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    uint32_t index = NONE;
    const PhysimStatus status =
        admit_body(world, body, dvec_is_usable(velocity) && is_usable(angular_velocity), &index);
    if (status != PHYSIM_OK) {
        return status;
    }
    const Body *record = &scene->bodies.at[index];
    assign_velocity(scene, index, velocity, angular_velocity);
    stir_body(scene, index);
    if (record->type == PHYSIM_BODY_KINEMATIC && quad_is_zero(record->velocity)) {
        leave_awake(scene, index);
    }
    return world_outcome(world);
}

PhysimStatus physim_body_set_velocity_to_reach(PhysimWorld *world, PhysimBodyId body,
                                               PhysimVec2 position, double angle, double seconds) {
    STANDARD_FLOAT_MODE;
    uint32_t index = NONE;
    const PhysimStatus status = admit_body(
        world, body, dvec_is_usable(position) && is_usable(angle) && is_usable(seconds), &index);
    if (status != PHYSIM_OK) {
        return status;
    }
    if (seconds <= 0) {
        return refuse(world, PHYSIM_INVALID, "the time must be above zero");
    }
    const Body *record = &world->scene.bodies.at[index];
    const BodyProfile *profile = &world->scene.profiles.at[index];
    const double reached =
        body_is_dynamic(record) && profile->fixed_rotation ? record->angle : angle;
    const DVec center =
        dvec_add(position, dvec_rotate(trig_cos_sin(reached), profile->mass.center));
    const DVec way = dvec_sub(center, record->center);
    return physim_body_set_velocity(world, body, (DVec){way.x / seconds, way.y / seconds},
                                    (reached - record->angle) / seconds);
}

void add_momentum(Scene *scene, uint32_t body, DVec impulse, double angular_impulse) {
    const PhysimMass *mass = &scene->profiles.at[body].mass;
    scene->bodies.at[body].velocity +=
        (Quad){(float)(impulse.x / mass->mass), (float)(impulse.y / mass->mass),
               mass->inertia > 0 ? (float)(angular_impulse / mass->inertia) : 0, 0};
    stir_body(scene, body);
}

// `point` may be NULL.
static PhysimStatus kick(PhysimWorld *world, PhysimBodyId body, DVec impulse, const DVec *point,
                         double angular_impulse) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    const bool usable =
        dvec_is_usable(impulse) && is_usable(angular_impulse) && (!point || dvec_is_usable(*point));
    uint32_t index = NONE;
    const PhysimStatus status = admit_body(world, body, usable, &index);
    if (status != PHYSIM_OK || !body_is_dynamic(&scene->bodies.at[index])) {
        return status;
    }
    const DVec center = scene->bodies.at[index].center;
    angular_impulse += point ? dvec_cross(dvec_sub(*point, center), impulse) : 0;
    add_momentum(scene, index, impulse, angular_impulse);
    return world_outcome(world);
}

PhysimStatus physim_body_apply_impulse(PhysimWorld *world, PhysimBodyId body, PhysimVec2 impulse,
                                       const PhysimVec2 *point) {
    return kick(world, body, impulse, point, 0);
}

PhysimStatus physim_body_apply_angular_impulse(PhysimWorld *world, PhysimBodyId body,
                                               double impulse) {
    return kick(world, body, (DVec){0, 0}, NULL, impulse);
}

// Each of `force` and `torque` may be NULL, to leave it as it is.
static PhysimStatus hold(PhysimWorld *world, PhysimBodyId body, const DVec *force,
                         const double *torque) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    uint32_t index = NONE;
    const PhysimStatus status = admit_body(
        world, body, (!force || dvec_is_usable(*force)) && (!torque || is_usable(*torque)), &index);
    if (status != PHYSIM_OK || !body_is_dynamic(&scene->bodies.at[index])) {
        return status;
    }
    Body *record = &scene->bodies.at[index];
    record->force = force ? vec_from(*force) : record->force;
    record->torque = torque ? (float)*torque : record->torque;
    stir_body(scene, index);
    return world_outcome(world);
}

PhysimStatus physim_body_set_force(PhysimWorld *world, PhysimBodyId body, PhysimVec2 force) {
    return hold(world, body, &force, NULL);
}

PhysimStatus physim_body_set_torque(PhysimWorld *world, PhysimBodyId body, double torque) {
    return hold(world, body, NULL, &torque);
}
