#include "solver/tumble.h"

// Twice the energy of a spin about the principal axes, if both are the same.
static double energy_product(DVec moments, DSpin a, DSpin b) {
    return vec3_dot(vec3_product(moments, a), b);
}

// Momentum alone does not bound the energy: a thin rod that a contact turns a little out of its way
// would find some of it about its length, and spin up wildly. So a spin ends with no more energy
// than the solver gave it, but for what its free path hid from the solver, and which it had before.
static double most_energy(DVec moments, DSpin first, DSpin path, DSpin solved) {
    const DSpin hidden = vec3_sub(path, first);
    const double before = energy_product(moments, first, first);
    const double on_path = energy_product(moments, path, path);
    const double after = energy_product(moments, solved, solved);
    if (!(on_path > 0)) {
        return after;
    }
    const double given = after * dmax(before / on_path, 1);
    return dmax(given,
                dmin(before, given * (1 + 8 * energy_product(moments, hidden, hidden) / on_path)));
}

Spin tumbled_spin(const Body *body, const FreeTurn *free, Spin solved, Spin turn) {
    const Spin entered = spin_from(free->path);
    if (spin_is_zero(spin_sub(solved, entered))) {
        return spin_from(free->end);
    }
    const DVec moments = dvec_from(body->inertia.moments);
    const DRot frame = quat_mul(body->rotation, quat_unit(drot_from(body->inertia.axes)));
    const PhysimMat3 to_axes = mat3_from_quat(quat_inverse(frame));
    const DSpin first = mat3_times(to_axes, dspin_from(packed_angular(body->velocity)));
    const DSpin path = mat3_times(to_axes, dspin_from(entered));
    const DSpin carried = mat3_times(to_axes, dspin_from(solved));
    const DRot turned = quat_from_turn(mat3_times(to_axes, dspin_from(turn)));
    const DVec momentum =
        quat_unrotate(turned, vec3_product(moments, vec3_add(first, vec3_sub(carried, path))));
    DSpin spin = {momentum.x / moments.x, momentum.y / moments.y, momentum.z / moments.z};
    const double most = most_energy(moments, first, path, carried);
    if (energy_product(moments, spin, spin) > most) {
        // As far towards it, from the spin that merely turns with the body, as the energy allows.
        const DSpin way = vec3_sub(spin, carried);
        const double a = energy_product(moments, way, way);
        const double b = energy_product(moments, way, carried);
        const double spare = most - energy_product(moments, carried, carried);
        spin = vec3_add_scaled(carried, a > 0 ? (sqrt(b * b + a * spare) - b) / a : 0, way);
    }
    return spin_from(quat_rotate(frame, quat_rotate(turned, spin)));
}

// Near a whole turn a small tilt would take an axis that is nothing like theirs, and is left out.
Spin turn_composed(Spin first, Spin then) {
    const DSpin sum = dspin_from(spin_add(first, then));
    const DSpin turn = quat_turn_near(
        quat_mul(quat_from_turn(dspin_from(then)), quat_from_turn(dspin_from(first))), sum);
    return spin_from(vec3_distance(turn, sum) < vec3_length(sum) / 4 + 0.25 ? turn : sum);
}
