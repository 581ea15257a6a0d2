// A hull's moments are sums over parts of area Aᵢ, centroid cᵢ and inertia Iᵢ about that:
//     A = Σ Aᵢ      c = Σ Aᵢ·cᵢ/A      I = Σ (Iᵢ + Aᵢ·|cᵢ|²) − A·|c|²
// A triangle with sides a, b and c has I = A·(a² + b² + c²)/36, and a rectangle I = A·(w² + h²)/12.
#include "geometry/hull.h"

// Sums over parts, about a point near the shape so that nothing cancels.
typedef struct MomentSums {
    double area;
    DVec first;
    double second;
} MomentSums;

static void add_part(MomentSums *sums, double area, DVec centroid, double inertia) {
    sums->area += area;
    sums->first = dvec_add_scaled(sums->first, area, centroid);
    sums->second += inertia + area * dvec_dot(centroid, centroid);
}

static DVec face_normal(const DVec *vertices, uint32_t count, uint32_t i) {
    return dvec_unit(dvec_right(dvec_sub(vertices[next_index(i, count)], vertices[i])));
}

static MomentSums core_sums(const DVec *vertices, uint32_t count) {
    MomentSums sums = {0};
    for (uint32_t i = 1; i + 1 < count; i++) {
        const DVec a = dvec_sub(vertices[i], vertices[0]);
        const DVec b = dvec_sub(vertices[i + 1], vertices[0]);
        const double area = dvec_cross(a, b) / 2;
        const double squared_sides = 2 * (dvec_dot(a, a) + dvec_dot(b, b) - dvec_dot(a, b));
        add_part(&sums, area, dvec_scale(1.0 / 3, dvec_add(a, b)), area * squared_sides / 36);
    }
    return sums;
}

// The rounding is a rectangle on each face and a sector at each vertex.
static void add_rounding(MomentSums *sums, const DVec *vertices, uint32_t count, double radius) {
    for (uint32_t i = 0; i < count; i++) {
        const DVec from = dvec_sub(vertices[i], vertices[0]);
        const DVec to = dvec_sub(vertices[next_index(i, count)], vertices[0]);
        const DVec normal = face_normal(vertices, count, i);
        const double length = dvec_distance(from, to);
        add_part(sums, length * radius,
                 dvec_add_scaled(dvec_lerp(from, to, 0.5), radius / 2, normal),
                 length * radius * (length * length + radius * radius) / 12);

        const DVec next = face_normal(vertices, count, next_index(i, count));
        const double angle = trig_atan2(fabs(dvec_cross(normal, next)), dvec_dot(normal, next));
        const double area = angle * radius * radius / 2;
        const DVec first =
            dvec_scale(radius * radius * radius / 3, dvec_right(dvec_sub(next, normal)));
        sums->area += area;
        sums->first = dvec_add(sums->first, dvec_add_scaled(first, area, to));
        sums->second += area * (radius * radius / 2 + dvec_dot(to, to)) + 2 * dvec_dot(to, first);
    }
}

AreaMoments hull_moments(const DVec *vertices, uint32_t count, double radius) {
    if (count == 1) {
        const double area = TRIG_PI * radius * radius;
        return (AreaMoments){area, vertices[0], area * radius * radius / 2};
    }
    MomentSums sums = core_sums(vertices, count);
    if (radius > 0) {
        add_rounding(&sums, vertices, count, radius);
    }
    if (!(sums.area > 0)) {
        return (AreaMoments){0, vertices[0], 0};
    }
    DVec centroid = {sums.first.x / sums.area, sums.first.y / sums.area};
    const double inertia = sums.second - sums.area * dvec_dot(centroid, centroid);
    // A shape that is symmetric about its body's origin must not get a centre of rounding noise.
    const double noise = 0x1p-46 * dvec_length(centroid);
    centroid = dvec_add(centroid, vertices[0]);
    centroid.x = fabs(centroid.x) < noise ? 0 : centroid.x;
    centroid.y = fabs(centroid.y) < noise ? 0 : centroid.y;
    return (AreaMoments){sums.area, centroid, inertia};
}

DVec hull_core_centroid(const DVec *vertices, uint32_t count) {
    return count <= 2 ? dvec_lerp(vertices[0], vertices[count - 1], 0.5)
                      : hull_moments(vertices, count, 0).centroid;
}

Hull hull_make(const DVec *vertices, uint32_t count, float radius) {
    Hull hull = {.convex = {.count = count, .radius = radius}};
    Convex *convex = &hull.convex;
    double nearest = INFINITY;
    for (uint32_t slot = 0; slot < HULL_MAX_VERTICES; slot++) {
        const uint32_t i = slot < count ? slot : 0;
        const DVec normal = face_normal(vertices, count, i);
        const double offset = dvec_dot(normal, vertices[i]);
        hull.exact[slot] = vertices[i];
        convex->x.at[slot] = (float)vertices[i].x;
        convex->y.at[slot] = (float)vertices[i].y;
        convex->normal_x.at[slot] = (float)normal.x;
        convex->normal_y.at[slot] = (float)normal.y;
        convex->offset.at[slot] = (float)offset;
        convex->core_extent = maxf(convex->core_extent, (float)dvec_length(vertices[i]));
        nearest = dmin(nearest, offset);
    }
    convex->inner_radius = radius + (count > 2 ? (float)nearest : 0);
    return hull;
}
