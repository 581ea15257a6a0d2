// A hull that is rounded by r is tetrahedra, a slab on each face, a wedge along each edge and a
// sector at each corner. Each part adds its volume V and its moments F = ∫x dV and S = ∫x·xᵀ dV.
//   A tetrahedron with a corner at the origin and the sum s of the others, v, has
//     F = V·s/4     S = V·(Σ v·vᵀ + s·sᵀ)/20
//   A wedge of length l whose normals n sweep an arc θ has, about the middle of its edge,
//     V = l·θ·r²/2     F = l·r³/3·∫n dθ     S = V·l²/12·u·uᵀ + l·r⁴/4·∫n·nᵀ dθ
//   A sector whose normals fill a solid angle Ω has, about its corner,
//     V = Ω·r³/3     F = r⁴/4·∫n dΩ     S = r⁵/5·∫n·nᵀ dΩ
// The last two integrals are sums over the wedges' arcs (Stokes), and Ω is a whole turn less the
// faces' angles at the corner (Descartes). With u along an edge towards the corner,
//     ∫n dΩ = Σ θ·u/2     ∫n·nᵀ dΩ = Ω/3·1 + Σ (u·∫nᵀ dθ + ∫n dθ·uᵀ)/6
#include "tool/referee/3d/volume.h"

static PhysimMat3 outer(double scale, DVec a, DVec b) {
    const DVec row = dvec_scale(scale, b);
    return (PhysimMat3){dvec_scale(a.x, row), dvec_scale(a.y, row), dvec_scale(a.z, row)};
}

static PhysimMat3 both_ways(double scale, DVec a, DVec b) {
    return mat3_add(outer(scale, a, b), outer(scale, b, a));
}

void moments_add(Moments *whole, double scale, Moments part) {
    whole->volume += scale * part.volume;
    whole->first = dvec_add_scaled(whole->first, scale, part.first);
    whole->second = mat3_add(whole->second, mat3_scale(scale, part.second));
}

// `part` is taken about `place`.
static void add_part(Moments *whole, DVec place, Moments part) {
    whole->volume += part.volume;
    whole->first = dvec_add(whole->first, dvec_add_scaled(part.first, part.volume, place));
    whole->second =
        mat3_add(mat3_add(whole->second, part.second),
                 mat3_add(outer(part.volume, place, place), both_ways(1, place, part.first)));
}

static PhysimMat3 sum_of_squares(const DVec corners[3], DVec about) {
    PhysimMat3 sum = {0};
    for (int i = 0; i < 3; i++) {
        const DVec spoke = dvec_sub(corners[i], about);
        sum = mat3_add(sum, outer(1, spoke, spoke));
    }
    return sum;
}

void moments_add_tetrahedron(Moments *whole, const DVec corners[3]) {
    const double volume = dvec_dot(corners[0], dvec_cross(corners[1], corners[2])) / 6;
    const DVec sum = dvec_add(dvec_add(corners[0], corners[1]), corners[2]);
    const PhysimMat3 squares = mat3_add(sum_of_squares(corners, (DVec){0}), outer(1, sum, sum));
    moments_add(whole, volume, (Moments){1, dvec_scale(0.25, sum), mat3_scale(0.05, squares)});
}

static void add_slab(Moments *whole, const DVec corners[3], DVec normal, double r) {
    const DVec middle = dvec_scale(1.0 / 3, dvec_add(dvec_add(corners[0], corners[1]), corners[2]));
    const DVec across =
        dvec_cross(dvec_sub(corners[1], corners[0]), dvec_sub(corners[2], corners[0]));
    const double volume = r * dvec_length(across) / 2;
    const PhysimMat3 spread =
        mat3_add(sum_of_squares(corners, middle), outer(r * r, normal, normal));
    add_part(whole, dvec_add_scaled(middle, r / 2, normal),
             (Moments){.volume = volume, .second = mat3_scale(volume / 12, spread)});
}

// The part of a sector that follows from its solid angle alone.
static void add_solid_angle(Moments *whole, DVec corner, double angle, double r) {
    const double volume = angle * r * r * r / 3;
    const double moment = volume * r * r / 5;
    add_part(whole, corner,
             (Moments){.volume = volume, .second = mat3_diagonal((DVec){moment, moment, moment})});
}

// With what its arc adds to the sectors at its ends. `middle` is the normal halfway along the arc.
static void add_wedge(Moments *whole, DVec from, DVec to, DVec middle, double angle, double r) {
    const double length = dvec_distance(from, to);
    const DVec along = dvec_unit(dvec_sub(to, from));
    const DVec side = dvec_cross(along, middle);
    const CosSin half = trig_cos_sin(angle / 2);
    const DVec arc = dvec_scale(2 * half.s, middle);
    const double cube = r * r * r;
    const double volume = length * angle * r * r / 2;
    const PhysimMat3 fan = mat3_add(outer(angle / 2 + half.s * half.c, middle, middle),
                                    outer(angle / 2 - half.s * half.c, side, side));
    add_part(whole, dvec_lerp(from, to, 0.5),
             (Moments){volume, dvec_scale(length * cube / 3, arc),
                       mat3_add(outer(volume * length * length / 12, along, along),
                                mat3_scale(length * cube * r / 4, fan))});
    for (int end = 0; end < 2; end++) {
        const DVec towards = end ? along : dvec_neg(along);
        add_part(whole, end ? to : from,
                 (Moments){0, dvec_scale(angle * cube * r / 8, towards),
                           both_ways(cube * r * r / 30, towards, arc)});
    }
}

// I = trace(S)·1 − S, about the centroid.
Mass moments_mass(Moments moments, DVec origin) {
    if (!(moments.volume > 0)) {
        return (Mass){.center = origin};
    }
    const DVec center = dvec_scale(1 / moments.volume, moments.first);
    const PhysimMat3 spread = mat3_add(moments.second, outer(-moments.volume, center, center));
    const double trace = spread.x.x + spread.y.y + spread.z.z;
    return (Mass){.mass = moments.volume,
                  .inertia =
                      mat3_add(mat3_diagonal((DVec){trace, trace, trace}), mat3_scale(-1, spread)),
                  .center = dvec_add(origin, center)};
}

Mass volume_of_capsule(DVec a, DVec b, double radius) {
    const DVec half = dvec_scale(0.5, dvec_sub(b, a));
    Moments moments = {0};
    add_solid_angle(&moments, dvec_neg(half), 2 * TRIG_PI, radius);
    add_solid_angle(&moments, half, 2 * TRIG_PI, radius);
    if (!dvec_is_zero(half)) {
        add_wedge(&moments, dvec_neg(half), half, vec3_across(half), 2 * TRIG_PI, radius);
    }
    moments.first = (DVec){0};
    return moments_mass(moments, dvec_add(a, half));
}

// Whether a facet is the first of those around one of its corners.
static bool leads_at(const Polytope *hull, uint32_t index, uint32_t corner) {
    uint32_t next = index;
    do {
        const Facet *facet = &hull->facets[next];
        next = facet->neighbours[facet->corners[0] == corner   ? 0
                                 : facet->corners[1] == corner ? 1
                                                               : 2];
    } while (next > index);
    return next == index;
}

static void add_rounding(Moments *whole, const Polytope *hull, uint32_t index,
                         const DVec corners[3], double r) {
    const Facet *facet = &hull->facets[index];
    add_slab(whole, corners, facet->normal, r);
    for (int k = 0; k < 3; k++) {
        const DVec own = corners[k], next = corners[(k + 1) % 3], last = corners[(k + 2) % 3];
        const double whole_turn = leads_at(hull, index, facet->corners[k]) ? 2 * TRIG_PI : 0;
        add_solid_angle(whole, own,
                        whole_turn - angle_between(dvec_sub(next, own), dvec_sub(last, own)), r);
        if (facet->neighbours[k] > index) {
            const DVec other = hull->facets[facet->neighbours[k]].normal;
            add_wedge(whole, own, next, dvec_unit(dvec_add(facet->normal, other)),
                      angle_between(facet->normal, other), r);
        }
    }
}

Mass volume_of_hull(const Polytope *hull, double radius) {
    const DVec origin = hull->points[hull->facets[0].corners[0]];
    Moments moments = {0};
    for (uint32_t i = 0; i < hull->facet_count; i++) {
        DVec corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = dvec_sub(hull->points[hull->facets[i].corners[k]], origin);
        }
        moments_add_tetrahedron(&moments, corners);
        if (radius > 0) {
            add_rounding(&moments, hull, i, corners, radius);
        }
    }
    return moments_mass(moments, origin);
}
