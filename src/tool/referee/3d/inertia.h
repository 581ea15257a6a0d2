// A body's inertia in space. Spins and impulses are in the world's frame, in which the body has the
// rotation `turn`.
#pragma once

#include "tool/referee/3d/space.h"

static inline bool mass_turns(const Mass *mass) {
    return mass->inertia.x.x > 0;
}

static inline uint32_t mass_locked_axes(const Mass *mass) {
    return mass_turns(mass) ? mass->locked : PHYSIM_ALL_AXES;
}

// No less than its moment about any axis (Gershgorin).
static inline double mass_greatest_moment(const Mass *mass) {
    const PhysimMat3 *inertia = &mass->inertia;
    return dmax(dmax(dvec_taxicab(inertia->x), dvec_taxicab(inertia->y)), dvec_taxicab(inertia->z));
}

static inline DSpin spin_momentum(const Mass *mass, DRot turn, DSpin spin) {
    return mass->even ? dspin_scale(mass->inertia.x.x, spin)
                      : dvec_rotate(turn, mat3_times(mass->inertia, dvec_unrotate(turn, spin)));
}

// The size of its angular momentum for each rad/s of that spin.
static inline double mass_moment_about(const Mass *mass, DRot turn, DSpin spin) {
    const double size = dspin_size(spin);
    return size > 0 ? dspin_size(spin_momentum(mass, turn, spin)) / size
                    : mass_greatest_moment(mass);
}

static inline DSpin spin_without(uint32_t axes, DSpin spin) {
    return (DSpin){axes & PHYSIM_AXIS_X ? 0 : spin.x, axes & PHYSIM_AXIS_Y ? 0 : spin.y,
                   axes & PHYSIM_AXIS_Z ? 0 : spin.z};
}

// What an angular impulse adds to the spin of a body that turns.
static inline DSpin spin_response(const Mass *mass, DRot turn, DSpin impulse) {
    const uint32_t locked = mass->locked;
    if (mass->even) {
        return spin_divided(spin_without(locked, impulse), mass->inertia.x.x);
    }
    if (!locked) {
        return dvec_rotate(turn,
                           mat3_times(mat3_inverse(mass->inertia), dvec_unrotate(turn, impulse)));
    }
    const PhysimMat3 whole = mat3_rotated(turn, mass->inertia);
    const PhysimMat3 free = {
        locked & PHYSIM_AXIS_X ? (DVec){1, 0, 0} : spin_without(locked, whole.x),
        locked & PHYSIM_AXIS_Y ? (DVec){0, 1, 0} : spin_without(locked, whole.y),
        locked & PHYSIM_AXIS_Z ? (DVec){0, 0, 1} : spin_without(locked, whole.z)};
    return mat3_times(mat3_inverse(free), spin_without(locked, impulse));
}

// What becomes of a spin when the body turns, left to itself.
static inline DSpin spin_carried(const Mass *mass, DRot from, DRot to, DSpin spin) {
    return mass->even || mass_locked_axes(mass)
               ? spin
               : spin_response(mass, to, spin_momentum(mass, from, spin));
}

// The part of a free spin that changes as the body tumbles: the part across its angular momentum.
static inline double spin_wobble(const Mass *mass, DRot turn, DSpin spin) {
    return mass_locked_axes(mass) ? 0 : spin_skew(dvec_unit(spin_momentum(mass, turn, spin)), spin);
}

// Whether a spinning body need keep neither energy nor momentum. Nothing can slow a spin about a
// locked axis, and no law says how a lopsided body tumbles about two axes alone.
static inline bool spin_is_driven(const Mass *mass, DSpin spin) {
    const uint32_t locked = mass_locked_axes(mass);
    const bool has_one_lock = locked && (locked & (locked - 1)) == 0;
    return locked == PHYSIM_ALL_AXES || !dspin_is_zero(spin_without(~locked, spin)) ||
           (has_one_lock && !mass->even);
}

// Adds `part`, scaled by `density`, to `whole`.
static inline void mass_add(Mass *whole, Mass part, double density) {
    const double added = density * part.mass;
    if (added > 0) {
        const double share = added / (whole->mass + added);
        const DVec apart = dvec_sub(part.center, whole->center);
        const PhysimMat3 parted = mat3_scale(whole->mass * share, mat3_point_inertia(apart));
        whole->inertia =
            mat3_add(whole->inertia, mat3_add(mat3_scale(density, part.inertia), parted));
        whole->center = dvec_add_scaled(whole->center, share, apart);
        whole->mass += added;
    }
}

// Takes the mass of a body's shapes, and gives it the inertia that its definition asks for.
static inline void mass_settle_inertia(Mass *mass, const BodyDef *def) {
    const double scale = !def->has_mass ? 1 : mass->mass > 0 ? def->mass.mass / mass->mass : 0;
    mass->locked = def->fixed_rotation;
    mass->inertia = mass->locked == PHYSIM_ALL_AXES ? (PhysimMat3){0}
                    : def->has_inertia              ? def->mass.inertia
                                                    : mat3_scale(scale, mass->inertia);
    const double least = dmin(dmin(mass->inertia.x.x, mass->inertia.y.y), mass->inertia.z.z);
    mass->even = mass_greatest_moment(mass) <= (1 + 1e-9) * least;
}
