#include "math/inertia.h"

#include "physim/3d/body.h"

enum {
    JACOBI_SWEEPS = 8,
    MOST_MIDPOINT_ROUNDS = 24,
    MOST_PARTS = 64,
};

// In radians: a turn for which the midpoint rule is accurate, and quickly solved.
static const double part_turn = 0.25;

// Moments that are this near are equal but for rounding.
static const double equal_moments = 1 + 0x1p-20;

// The turn about an axis that clears the entry `across` between the diagonal's other two.
static PhysimQuat jacobi_turn(DVec axis, double first, double second, double across) {
    if (fabs(across) <= 0x1p-50 * (first + second)) {
        return QUAT_IDENTITY;
    }
    const double angle =
        trig_atan2(first < second ? -2 * across : 2 * across, fabs(first - second)) / 2;
    return quat_from_turn(vec3_scale(angle, axis));
}

Inertia inertia_of(PhysimMat3 tensor, FixedRotation locked) {
    PhysimQuat axes = QUAT_IDENTITY;
    PhysimMat3 m = tensor;
    for (int i = 0; i < 3 * JACOBI_SWEEPS && (m.x.y != 0 || m.y.z != 0 || m.z.x != 0); i++) {
        const PhysimQuat turn = i % 3 == 0   ? jacobi_turn((DVec){0, 0, 1}, m.x.x, m.y.y, m.x.y)
                                : i % 3 == 1 ? jacobi_turn((DVec){1, 0, 0}, m.y.y, m.z.z, m.y.z)
                                             : jacobi_turn((DVec){0, 1, 0}, m.z.z, m.x.x, m.z.x);
        axes = quat_unit(quat_mul(axes, turn));
        m = mat3_rotated(quat_inverse(axes), tensor);
    }
    const double least = dmin(m.x.x, dmin(m.y.y, m.z.z));
    const double most = dmax(m.x.x, dmax(m.y.y, m.z.z));
    if (!(least > 0x1p-120) || locked == PHYSIM_ALL_AXES) {
        return (Inertia){.locked = locked};
    }
    if (most <= equal_moments * least) {
        return (Inertia){{(float)most, (float)most, (float)most}, {0, 0, 0, 1}, locked, false};
    }
    return (Inertia){vec_from((DVec){m.x.x, m.y.y, m.z.z}), rot_from(axes), locked, true};
}

// A lock is a rigid row, which takes its own direction out of the others.
static void lock_axis(PhysimMat3 *root, DVec row) {
    const DVec along = vec3_unit(row);
    root->x = vec3_add_scaled(root->x, -vec3_dot(root->x, along), along);
    root->y = vec3_add_scaled(root->y, -vec3_dot(root->y, along), along);
    root->z = vec3_add_scaled(root->z, -vec3_dot(root->z, along), along);
}

PhysimMat3 inertia_inverse_root(const Inertia *inertia, DRot rotation) {
    const DVec moments = dvec_from(inertia->moments);
    if (moments.x == 0) {
        return (PhysimMat3){0};
    }
    const DVec roots = {1 / sqrt(moments.x), 1 / sqrt(moments.y), 1 / sqrt(moments.z)};
    PhysimMat3 root = mat3_diagonal(roots);
    if (inertia->lopsided) {
        const PhysimMat3 axes =
            mat3_from_quat(quat_mul(rotation, quat_unit(drot_from(inertia->axes))));
        root = (PhysimMat3){vec3_product(axes.x, roots), vec3_product(axes.y, roots),
                            vec3_product(axes.z, roots)};
    }
    DVec *const rows[3] = {&root.x, &root.y, &root.z};
    for (uint32_t axis = 0; axis < 3 && inertia->locked != 0; axis++) {
        if (inertia->locked >> axis & 1) {
            lock_axis(&root, *rows[axis]);
            *rows[axis] = (DVec){0};
        }
    }
    return root;
}

// One step of Euler's equations  by the implicit midpoint rule. With the
// Cayley rotation that it returns, that keeps momentum and energy (Lewis and Simo). A Cayley
// rotation falls short of its turn, so the step is lengthened to make up for that.
static PhysimQuat midpoint_step(DVec coupling, DVec *spin, double time) {
    const double square = vec3_dot(*spin, *spin) * time * time / 4;
    const double half =
        time / 2 * (1 + square * (1.0 / 3 + square * (2.0 / 15 + square * (17.0 / 315))));
    const DVec rates = vec3_scale(half, coupling);
    DVec mean = *spin;
    for (int round = 0; round < MOST_MIDPOINT_ROUNDS; round++) {
        const DVec before = mean;
        mean.x = spin->x + rates.x * mean.y * mean.z;
        mean.y = spin->y + rates.y * mean.z * mean.x;
        mean.z = spin->z + rates.z * mean.x * mean.y;
        if (dvec_taxicab(vec3_sub(mean, before)) <= 0x1p-32 * dvec_taxicab(mean)) {
            break;
        }
    }
    *spin = vec3_sub(vec3_scale(2, mean), *spin);
    return quat_unit(quat_of(vec3_scale(half, mean), 1));
}

FreeTurn free_turn(const Inertia *inertia, DRot rotation, DSpin spin, double time) {
    if (!inertia_can_tumble(inertia) || vec3_is_zero(spin) || time == 0) {
        return (FreeTurn){spin, spin};
    }
    const DVec moments = dvec_from(inertia->moments);
    const DVec coupling = euler_coupling(inertia);
    const PhysimQuat frame = quat_mul(rotation, quat_unit(drot_from(inertia->axes)));
    const DVec first = quat_unrotate(frame, spin);
    // Only moments that no real body has give a coupling above one.
    const double strongest =
        dmax(dmax(fabs(coupling.x), fabs(coupling.y)), dmax(fabs(coupling.z), 1));
    const double parts = ceil(strongest * vec3_length(first) * time / part_turn);
    if (parts <= MOST_PARTS) {
        DVec last = first;
        DVec sum = {0};
        PhysimQuat turned = QUAT_IDENTITY;
        for (int part = 0; part < (int)parts; part++) {
            sum = vec3_add_scaled(sum, time / parts, quat_rotate(turned, last));
            turned = quat_mul(turned, midpoint_step(coupling, &last, time / parts));
        }
        const DVec turn = quat_turn_near(turned, sum);
        if (vec3_distance(turn, sum) < vec3_length(sum) / 2) {
            return (FreeTurn){quat_rotate(frame, vec3_scale(1 / time, turn)),
                              quat_rotate(frame, quat_rotate(turned, last))};
        }
    }
    // No steady turn is like this one. That about the momentum keeps it, and the energy too.
    const DVec axis = quat_rotate(frame, vec3_unit(vec3_product(moments, first)));
    const DSpin path = vec3_scale(vec3_dot(spin, axis), axis);
    return (FreeTurn){path, quat_rotate(quat_from_turn(vec3_scale(time, path)), spin)};
}
