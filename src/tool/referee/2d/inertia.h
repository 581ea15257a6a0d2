// A body's inertia, which in the plane is one number. 3d/inertia.h says what each function is for.
#pragma once

#include "tool/referee/2d/space.h"

static inline bool mass_turns(const Mass *mass) {
    return mass->inertia > 0;
}

static inline uint32_t mass_locked_axes(const Mass *mass) {
    return mass_turns(mass) ? 0 : PHYSIM_ALL_AXES;
}

static inline double mass_greatest_moment(const Mass *mass) {
    return mass->inertia;
}

static inline double mass_moment_about(const Mass *mass, DRot turn, DSpin spin) {
    (void)turn, (void)spin;
    return mass->inertia;
}

static inline DSpin spin_momentum(const Mass *mass, DRot turn, DSpin spin) {
    (void)turn;
    return mass->inertia * spin;
}

static inline DSpin spin_response(const Mass *mass, DRot turn, DSpin impulse) {
    (void)turn;
    return impulse / mass->inertia;
}

static inline DSpin spin_carried(const Mass *mass, DRot from, DRot to, DSpin spin) {
    (void)mass, (void)from, (void)to;
    return spin;
}

static inline double spin_wobble(const Mass *mass, DRot turn, DSpin spin) {
    (void)mass, (void)turn, (void)spin;
    return 0;
}

static inline DSpin spin_without(uint32_t axes, DSpin spin) {
    return axes & PHYSIM_AXIS_Z ? 0 : spin;
}

static inline bool spin_is_driven(const Mass *mass, DSpin spin) {
    (void)spin;
    return !mass_turns(mass);
}

static inline void mass_add(Mass *whole, Mass part, double density) {
    const double added = density * part.mass;
    if (!(added > 0)) {
        return;
    }
    const double share = added / (whole->mass + added);
    const DVec apart = dvec_sub(part.center, whole->center);
    whole->inertia += density * part.inertia + whole->mass * share * dvec_dot(apart, apart);
    whole->center = dvec_add_scaled(whole->center, share, apart);
    whole->mass += added;
}

static inline void mass_settle_inertia(Mass *mass, const BodyDef *def) {
    if (def->has_mass) {
        mass->inertia = mass->mass > 0 ? mass->inertia * def->mass.mass / mass->mass : 0;
    }
    mass->inertia = def->fixed_rotation ? 0 : def->has_inertia ? def->mass.inertia : mass->inertia;
}
