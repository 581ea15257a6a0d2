// Impulses and forces.
#include "world/body_push.h"

#include "world/body_change.h"

void add_momentum(Scene *scene, uint32_t body, DVec impulse, DSpin angular_impulse) {
    const PhysimMass *mass = &scene->profiles.at[body].mass;
    Body *record = &scene->bodies.at[body];
    const Twist gain =
        twist_of(dvec_over(impulse, mass->mass), spin_gain(record, mass, angular_impulse));
    record->velocity = packed_add(record->velocity, packed_from(gain));
    stir_body(scene, body);
}

static void add_force(Scene *scene, uint32_t body, DVec force, DSpin torque) {
    SCENE_PUSH(scene, scene->applied,
               (AppliedForce){body_id(scene, body), vec_from(force), spin_from(torque)});
    stir_body(scene, body);
}

// Takes its angular part about the centre of mass.
typedef void Pusher(Scene *scene, uint32_t body, DVec linear, DSpin angular);

// `point` may be NULL.
static PhysimStatus apply(Pusher *push, PhysimWorld *world, PhysimBodyId body, DVec linear,
                          const DVec *point, DSpin angular) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    const bool usable =
        dvec_is_usable(linear) && dspin_is_usable(angular) && (!point || dvec_is_usable(*point));
    uint32_t index = NONE;
    const PhysimStatus status = admit_body(world, body, usable, &index);
    if (status != PHYSIM_OK || !body_is_dynamic(&scene->bodies.at[index])) {
        return status;
    }
    const DVec center = scene->bodies.at[index].center;
    angular = dspin_add(angular, point ? dvec_cross(dvec_sub(*point, center), linear) : (DSpin){0});
    push(scene, index, linear, angular);
    return world_outcome(world);
}

PhysimStatus physim_body_apply_impulse(PhysimWorld *world, PhysimBodyId body, DVec impulse,
                                       const DVec *point) {
    return apply(add_momentum, world, body, impulse, point, (DSpin){0});
}

PhysimStatus physim_body_apply_angular_impulse(PhysimWorld *world, PhysimBodyId body,
                                               DSpin impulse) {
    return apply(add_momentum, world, body, (DVec){0}, NULL, impulse);
}

PhysimStatus physim_body_apply_force(PhysimWorld *world, PhysimBodyId body, DVec force,
                                     const DVec *point) {
    return apply(add_force, world, body, force, point, (DSpin){0});
}

PhysimStatus physim_body_apply_torque(PhysimWorld *world, PhysimBodyId body, DSpin torque) {
    return apply(add_force, world, body, (DVec){0}, NULL, torque);
}

// NULL if it has since been destroyed, or is no longer dynamic.
static Body *pushed_body(Scene *scene, const AppliedForce *applied) {
    const uint32_t index = body_index(scene, applied->body);
    return index != NONE && body_is_dynamic(&scene->bodies.at[index]) ? &scene->bodies.at[index]
                                                                      : NULL;
}

// During the step each entry keeps what it found, since subtracting would leave rounding behind.
void begin_applied_forces(Scene *scene) {
    for (uint32_t i = 0; i < scene->applied.count; i++) {
        AppliedForce *applied = &scene->applied.at[i];
        Body *body = pushed_body(scene, applied);
        if (body) {
            const AppliedForce found = {applied->body, body->force, body->torque};
            body->force = vec_add(body->force, applied->force);
            body->torque = spin_add(body->torque, applied->torque);
            *applied = found;
        }
    }
}

void end_applied_forces(Scene *scene) {
    while (scene->applied.count > 0) {
        const AppliedForce *found = &scene->applied.at[--scene->applied.count];
        Body *body = pushed_body(scene, found);
        if (body) {
            body->force = found->force;
            body->torque = found->torque;
        }
    }
}

// Each of `force` and `torque` may be NULL, to leave it as it is.
static PhysimStatus hold(PhysimWorld *world, PhysimBodyId body, const DVec *force,
                         const DSpin *torque) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    uint32_t index = NONE;
    const PhysimStatus status = admit_body(
        world, body, (!force || dvec_is_usable(*force)) && (!torque || dspin_is_usable(*torque)),
        &index);
    if (status != PHYSIM_OK || !body_is_dynamic(&scene->bodies.at[index])) {
        return status;
    }
    Body *record = &scene->bodies.at[index];
    record->force = force ? vec_from(*force) : record->force;
    record->torque = torque ? spin_from(*torque) : record->torque;
    stir_body(scene, index);
    return world_outcome(world);
}

PhysimStatus physim_body_set_force(PhysimWorld *world, PhysimBodyId body, DVec force) {
    return hold(world, body, &force, NULL);
}

PhysimStatus physim_body_set_torque(PhysimWorld *world, PhysimBodyId body, DSpin torque) {
    return hold(world, body, NULL, &torque);
}
