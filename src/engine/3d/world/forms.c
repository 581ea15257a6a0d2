#include "world/body_change.h"

// A tensor that was itself computed is symmetric only to this share of its size.
static const double asymmetry = 1e-6;

static double largest_moment(DTensor inertia) {
    return dmax(inertia.x.x, dmax(inertia.y.y, inertia.z.z));
}

bool inertia_is_sound(DTensor inertia) {
    if (vec3_is_zero(inertia.x) && vec3_is_zero(inertia.y) && vec3_is_zero(inertia.z)) {
        return true;
    }
    const double size = largest_moment(inertia);
    const DTensor m = {dvec_over(inertia.x, size), dvec_over(inertia.y, size),
                       dvec_over(inertia.z, size)};
    // Sylvester's criterion. Whatever is not finite fails one of these.
    return size > 0 &&
           fabs(m.x.y - m.y.x) + fabs(m.x.z - m.z.x) + fabs(m.y.z - m.z.y) <= asymmetry &&
           m.x.x > 0 && m.x.x * m.y.y > m.x.y * m.y.x && vec3_dot(m.x, vec3_cross(m.y, m.z)) > 0;
}

// Like a mass, it is kept to what single precision can work with.
void set_inertia(Body *body, DTensor inertia, FixedRotation locks) {
    const double size = largest_moment(inertia);
    const DTensor half = mat3_scale(size > 1e30 ? 0.5e30 / size : 0.5, inertia);
    body->inertia = inertia_of(mat3_add(half, mat3_transpose(half)), locks);
    refresh_inverse_inertia(body);
}

PhysimStatus physim3_body_set_fixed_rotation(Physim3World *world, PhysimBodyId body,
                                             uint32_t axes) {
    STANDARD_FLOAT_MODE;
    uint32_t index = NONE;
    const PhysimStatus status =
        admit_body_unless(world, body, locks_are_known(axes) ? NULL : UNKNOWN_AXES, &index);
    if (status != PHYSIM_OK) {
        return status;
    }
    if (axes != PHYSIM_ALL_AXES && world->scene.bodies.at[index].particle) {
        return refuse(world, PHYSIM_INVALID, PARTICLE_TURNS);
    }
    fix_rotation(&world->scene, index, (FixedRotation)axes);
    return world_outcome(world);
}

PhysimQuat physim3_rotation(PhysimVec3 axis, double angle) {
    STANDARD_FLOAT_MODE;
    const CosSin half = trig_cos_sin(angle / 2);
    const DVec unit = vec3_unit(axis);
    return vec3_is_zero(unit) ? QUAT_IDENTITY : quat_of(vec3_scale(half.s, unit), half.c);
}
