// A rounded hull is its core, a slab on each face, a wedge of a cylinder on each edge, and at each
// vertex a sector of a ball (Steiner's decomposition). The sectors together make one ball.
#include "geometry/moments.h"

// Adds s·(a·bᵀ + b·aᵀ)/2.
static void add_product(MomentSums *sums, double s, DVec a, DVec b) {
    const PhysimMat3 product = {dvec_scale(a.x, b), dvec_scale(a.y, b), dvec_scale(a.z, b)};
    sums->second =
        mat3_add(sums->second, mat3_scale(s / 2, mat3_add(product, mat3_transpose(product))));
}

static void add_point(MomentSums *sums, double volume, DVec place) {
    sums->volume += volume;
    sums->first = dvec_add_scaled(sums->first, volume, place);
    add_product(sums, volume, place, place);
}

void moments_add(MomentSums *sums, double multiple, const MomentSums *part, DVec place) {
    add_point(sums, multiple * part->volume, place);
    sums->first = dvec_add_scaled(sums->first, multiple, part->first);
    sums->second = mat3_add(sums->second, mat3_scale(multiple, part->second));
    add_product(sums, 2 * multiple, part->first, place);
}

void moments_add_tetrahedron(MomentSums *sums, DVec a, DVec b, DVec c) {
    const double volume = dvec_dot(a, dvec_cross(dvec_sub(b, a), dvec_sub(c, a))) / 6;
    const DVec sum = dvec_add(dvec_add(a, b), c);
    sums->volume += volume;
    sums->first = dvec_add_scaled(sums->first, volume / 4, sum);
    const DVec points[] = {a, b, c, sum};
    for (int i = 0; i < 4; i++) {
        add_product(sums, volume / 20, points[i], points[i]);
    }
}

// A triangle has the moments of a twelfth of its area at each corner and the rest at its centroid.
static void add_slab(MomentSums *sums, const DVec corners[3], DVec normal, double radius) {
    const DVec area =
        dvec_cross(dvec_sub(corners[1], corners[0]), dvec_sub(corners[2], corners[0]));
    const double volume = radius * dvec_dot(area, normal) / 2;
    DVec centroid = {0};
    for (int i = 0; i < 3; i++) {
        const DVec raised = dvec_add_scaled(corners[i], radius / 2, normal);
        add_point(sums, volume / 12, raised);
        centroid = dvec_add_scaled(centroid, 1.0 / 3, raised);
    }
    add_point(sums, 0.75 * volume, centroid);
    add_product(sums, volume * radius * radius / 12, normal, normal);
}

static double angle_between(DVec a, DVec b) {
    return trig_atan2(dvec_length(dvec_cross(a, b)), dvec_dot(a, b));
}

// A vertex's sector has a solid angle of 2π less the angles of the faces there.
static void add_face(MomentSums *sums, const Convex *convex, uint32_t face, DVec origin,
                     double radius) {
    const HullFace loop = convex_face(convex, face);
    const DVec *exact = convex_exact(convex);
    const DVec normal = convex_exact_normal(convex, face);
    for (uint32_t i = 0; i < loop.count; i++) {
        const uint32_t next = next_index(i, loop.count);
        const uint32_t after = next_index(next, loop.count);
        const DVec fan[3] = {dvec_sub(exact[loop.corners[0].vertex], origin),
                             dvec_sub(exact[loop.corners[i].vertex], origin),
                             dvec_sub(exact[loop.corners[next].vertex], origin)};
        if (convex->kind != CORE_FLAT) {
            moments_add_tetrahedron(sums, fan[0], fan[1], fan[2]);
        }
        if (radius > 0) {
            const DVec onward =
                dvec_sub(exact[loop.corners[after].vertex], exact[loop.corners[next].vertex]);
            const double angle = angle_between(dvec_sub(fan[1], fan[2]), onward);
            add_slab(sums, fan, normal, radius);
            add_point(sums, -angle * radius * radius * radius / 3, fan[2]);
        }
    }
}

static void add_wedge(MomentSums *sums, const Convex *convex, HullEdge edge, DVec origin,
                      double radius) {
    const DVec from = dvec_sub(convex_exact(convex)[edge.vertices[0]], origin);
    const DVec to = dvec_sub(convex_exact(convex)[edge.vertices[1]], origin);
    const DVec along = dvec_unit(dvec_sub(to, from));
    const double length = dvec_distance(from, to);
    const bool bare = convex->face_count == 0;
    const DVec start = bare ? vec3_across(along) : convex_exact_normal(convex, edge.faces[0]);
    const double angle =
        bare ? 2 * TRIG_PI : angle_between(start, convex_exact_normal(convex, edge.faces[1]));
    const CosSin half = trig_cos_sin(angle / 2);
    const DVec out = dvec_add_scaled(dvec_scale(half.c, start), half.s, dvec_cross(along, start));
    const DVec aside = dvec_cross(along, out);
    const DVec middle = dvec_lerp(from, to, 0.5);
    const double volume = length * angle * radius * radius / 2;
    const double lean = length * radius * radius * radius * half.s * 2 / 3;
    const double spread = length * radius * radius * radius * radius / 8;
    add_point(sums, volume, middle);
    sums->first = dvec_add_scaled(sums->first, lean, out);
    add_product(sums, 2 * lean, middle, out);
    add_product(sums, spread * (angle + 2 * half.s * half.c), out, out);
    add_product(sums, spread * (angle - 2 * half.s * half.c), aside, aside);
    // The second term is for how the sectors at its ends lean away from it.
    add_product(sums, volume * length * length / 12 + 2 * spread * angle, along, along);
}

static double without_noise(double value, double noise) {
    return fabs(value) < noise ? 0 : value;
}

// A solid that is symmetric must not get a centre or products of inertia of rounding noise.
VolumeMoments moments_finish(const MomentSums *sums, DVec origin) {
    if (!(sums->volume > 0)) {
        return (VolumeMoments){.centroid = origin};
    }
    const DVec offset = dvec_scale(1 / sums->volume, sums->first);
    MomentSums central = *sums;
    add_product(&central, -sums->volume, offset, offset);
    const PhysimMat3 c = central.second;
    const double trace = sums->second.x.x + sums->second.y.y + sums->second.z.z;
    const double xy = without_noise(-c.x.y, 0x1p-46 * trace);
    const double xz = without_noise(-c.x.z, 0x1p-46 * trace);
    const double yz = without_noise(-c.y.z, 0x1p-46 * trace);
    const double noise = 0x1p-46 * sqrt(trace / sums->volume);
    const DVec centroid = dvec_add(origin, offset);
    return (VolumeMoments){
        sums->volume,
        {without_noise(centroid.x, noise), without_noise(centroid.y, noise),
         without_noise(centroid.z, noise)},
        {{c.y.y + c.z.z, xy, xz}, {xy, c.x.x + c.z.z, yz}, {xz, yz, c.x.x + c.y.y}}};
}

VolumeMoments hull_moments(const Hull *hull, double radius) {
    const Convex *convex = &hull->convex;
    DVec origin = {0};
    for (uint32_t i = 0; i < convex->count; i++) {
        origin = dvec_add_scaled(origin, 1.0 / convex->count, hull_vertex(hull, i));
    }
    MomentSums sums = {0};
    for (uint32_t face = 0; face < convex->face_count; face++) {
        add_face(&sums, convex, face, origin, radius);
    }
    if (radius > 0) {
        for (uint32_t i = 0; i < convex->edge_count; i++) {
            add_wedge(&sums, convex, convex_edges(convex)[i], origin, radius);
        }
        const double half_ball = 2 * TRIG_PI * radius * radius * radius / 3;
        for (uint32_t i = 0; i < convex->count; i++) {
            add_point(&sums, convex->count == 1 ? 2 * half_ball : half_ball,
                      dvec_sub(hull_vertex(hull, i), origin));
        }
        const double spread = 0.4 * half_ball * radius * radius;
        sums.second = mat3_add(sums.second, mat3_diagonal((DVec){spread, spread, spread}));
    }
    return moments_finish(&sums, origin);
}
