// A rounded core is triangles, a band along each edge and a sector at each corner. Each part has an
// area A and a moment I about its own centroid:
//     triangle with sides u and v       A = u×v/2     I = A·(u² + v² − u·v)/18
//     band of length l and width r      A = l·r       I = A·(l² + r²)/12
//     sector of angle θ and radius r    A = θ·r²/2    I = A·(r²/2 − d²), its centroid d from the
//     tip
// Two parts of masses m and n, a distance s apart, join as I = I_m + I_n + s²·m·n/(m + n).
#include "tool/referee/2d/area.h"

static PhysimMass triangle(DVec a, DVec b, DVec c) {
    const DVec u = dvec_sub(b, a);
    const DVec v = dvec_sub(c, a);
    const double area = dvec_cross(u, v) / 2;
    return (PhysimMass){area, area * (dvec_dot(u, u) + dvec_dot(v, v) - dvec_dot(u, v)) / 18,
                        dvec_add_scaled(a, 1.0 / 3, dvec_add(u, v))};
}

// The band that rounding lays along an edge.
static PhysimMass band(Corner from, DVec to, double radius) {
    const double length = dvec_distance(from.point, to);
    const double area = length * radius;
    return (PhysimMass){area, area * (length * length + radius * radius) / 12,
                        dvec_add_scaled(dvec_lerp(from.point, to, 0.5), radius / 2, from.normal)};
}

// The sector that rounding lays around a corner, from the normal before it to its own.
static PhysimMass sector(DVec before, Corner corner, double radius) {
    const double angle =
        trig_atan2(fabs(dvec_cross(before, corner.normal)), dvec_dot(before, corner.normal));
    if (!(angle > 0)) {
        return (PhysimMass){0};
    }
    const double area = angle * radius * radius / 2;
    const DVec offset =
        dvec_scale(2 * radius / (3 * angle), dvec_right(dvec_sub(corner.normal, before)));
    return (PhysimMass){area, area * (radius * radius / 2 - dvec_dot(offset, offset)),
                        dvec_add(corner.point, offset)};
}

PhysimMass area_of_core(const Corner *corners, uint32_t count, double radius) {
    if (count == 1) {
        const double area = TRIG_PI * radius * radius;
        return (PhysimMass){area, area * radius * radius / 2, corners[0].point};
    }
    PhysimMass whole = {.center = dvec_lerp(corners[0].point, corners[1].point, 0.5)};
    for (uint32_t i = 2; i < count; i++) {
        mass_add(&whole, triangle(corners[0].point, corners[i - 1].point, corners[i].point), 1);
    }
    for (uint32_t i = 0; radius > 0 && i < count; i++) {
        const Corner next = corners[(i + 1) % count];
        mass_add(&whole, band(corners[i], next.point, radius), 1);
        mass_add(&whole, sector(corners[i].normal, next, radius), 1);
    }
    return whole;
}
