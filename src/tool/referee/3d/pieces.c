// The pieces of space: spheres, capsules and hulls. surfaces.c has the triangles.

#include "tool/referee/3d/cloud.h"
#include "tool/referee/3d/surfaces.h"
#include "tool/referee/3d/volume.h"
#include "tool/referee/generic/builder.h"

enum {
    HULL_ATTEMPTS = 4,
    MOST_CORNERS = 16384,
};

// Of a hull's size: how far outside it a point may be left. Each attempt that rounding spoils is
// followed by a coarser one.
static const double finest_share = 1e-11;
static const double coarsening = 100;
static const double cosine_of_one_face = 1 - 1e-14;

static const ShapeDef *def_of(const Builder *builder) {
    return &builder->scenario->shapes.at[builder->shape].def3;
}

static bool add_core(Builder *builder, const DVec *points, ModelPiece piece) {
    Corner *corners = builder_corners(builder, piece.count);
    for (uint32_t i = 0; corners && i < piece.count; i++) {
        corners[i].point = points[i];
    }
    return corners && builder_add_piece(builder, piece);
}

static bool add_capsule(Builder *builder, DVec a, DVec b) {
    const ShapeDef *def = def_of(builder);
    const Mass volume = volume_of_capsule(a, b, def->radius);
    mass_add(&builder->mass, volume, def->density);
    return add_core(builder, (DVec[]){a, b},
                    (ModelPiece){.count = dvec_distance(a, b) > 0 ? 2 : 1,
                                 .radius = def->radius,
                                 .centroid = volume.center});
}

// It grows in rounds, and so evenly. False if rounding has kept a point out. A flat cloud leaves it
// with no facets.
static bool wrap(Polytope *hull, const Cloud *cloud) {
    DVec flat;
    hull->points[0] = cloud_farthest(cloud, (DVec){-1, 0, 0});
    hull->point_count = 1;
    hull->facet_count = 0;
    bool whole = true;
    for (bool grown = polytope_begin(hull, cloud_farthest, cloud, &flat); grown;) {
        grown = false;
        for (uint32_t i = 0, end = hull->facet_count; i < end && i < hull->facet_count; i++) {
            Facet *facet = &hull->facets[i];
            if (facet->settled) {
                continue;
            }
            const DVec point = cloud_farthest(cloud, facet->normal);
            const bool outside = dvec_dot(facet->normal, point) - facet->offset > hull->tolerance;
            if (outside && polytope_add(hull, i, point)) {
                grown = true;
            } else {
                facet->settled = true;
                whole &= !outside || hull->point_count == MOST_CORNERS;
            }
        }
    }
    return whole;
}

// Neighbours in one plane are listed once, or nearly so.
static Hull *list_faces(const Polytope *polytope) {
    Hull *hull =
        memory_allocate(&default_allocator, sizeof *hull + polytope->facet_count * sizeof(Plane));
    if (!hull) {
        return NULL;
    }
    hull->face_count = 0;
    for (uint32_t i = 0; i < polytope->facet_count; i++) {
        const Facet *facet = &polytope->facets[i];
        bool listed = dvec_is_zero(facet->normal);
        for (int k = 0; k < 3; k++) {
            const uint32_t other = facet->neighbours[k];
            listed |= other < i &&
                      dvec_dot(facet->normal, polytope->facets[other].normal) > cosine_of_one_face;
        }
        if (!listed) {
            hull->faces[hull->face_count++] = (Plane){facet->normal, facet->offset};
        }
    }
    return hull;
}

static bool add_wrapped(Builder *builder, const Polytope *polytope, const Cloud *cloud,
                        double radius) {
    const ShapeDef *def = def_of(builder);
    if (polytope->facet_count == 0) {
        const DVec middle =
            dvec_lerp(cloud->points.at[0], cloud->points.at[cloud->points.count - 1], 0.5);
        return add_core(
            builder, cloud->points.at,
            (ModelPiece){.count = cloud->points.count, .radius = radius, .centroid = middle});
    }
    const Mass volume = volume_of_hull(polytope, radius);
    mass_add(&builder->mass, volume, def->density);
    if (def->sensor) {
        return true;
    }
    Hull *hull = list_faces(polytope);
    if (hull && add_core(builder, polytope->points,
                         (ModelPiece){.count = polytope->point_count,
                                      .radius = radius,
                                      .centroid = volume.center,
                                      .hull = hull})) {
        return true;
    }
    memory_release(&default_allocator, hull);
    return false;
}

static bool add_hull(Builder *builder, const Cloud *cloud, double radius) {
    const uint32_t count = cloud->points.count;
    const size_t room = count < 4 ? 4 : count < MOST_CORNERS ? count : MOST_CORNERS;
    Polytope hull = {.points = memory_allocate(&default_allocator, room * sizeof(DVec)),
                     .facets = memory_allocate(&default_allocator, 2 * room * sizeof(Facet)),
                     .rims = memory_allocate(&default_allocator, room * sizeof(Rim)),
                     .slots = memory_allocate(&default_allocator, 2 * room * sizeof(uint32_t)),
                     .room = (uint32_t)room};
    for (uint32_t i = 0; i < count; i++) {
        hull.tolerance = dmax(hull.tolerance, finest_share * dvec_length(cloud->points.at[i]));
    }
    bool ok = hull.points && hull.facets && hull.rims && hull.slots;
    for (int attempt = 0; ok && attempt < HULL_ATTEMPTS && !wrap(&hull, cloud); attempt++) {
        hull.tolerance *= coarsening;
    }
    ok = ok && add_wrapped(builder, &hull, cloud, radius);
    memory_release(&default_allocator, hull.points);
    memory_release(&default_allocator, hull.facets);
    memory_release(&default_allocator, hull.rims);
    memory_release(&default_allocator, hull.slots);
    return ok;
}

static bool add_solid(Builder *builder) {
    const ShapeDef *def = def_of(builder);
    const uint32_t count = shape_point_count(def);
    if (count <= 2) {
        return add_capsule(builder, shape_point(def, 0), shape_point(def, count - 1));
    }
    Cloud cloud = {0};
    const bool ok = cloud_create(def, &cloud) && add_hull(builder, &cloud, shape_rounding(def));
    cloud_free(&cloud);
    return ok;
}

bool pieces_add_shape(Builder *builder) {
    return is_surface(def_of(builder)) ? surface_add(builder) : add_solid(builder);
}

double piece_finish_core(ModelPiece *piece, Bounds bounds, DVec center) {
    Hull *hull = piece->hull;
    if (!hull) {
        return 0;
    }
    hull->box_center = dvec_lerp(bounds.low, bounds.high, 0.5);
    hull->box_half = dvec_sub(bounds.high, hull->box_center);
    double inner = INFINITY;
    for (Plane *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        face->offset -= dvec_dot(face->normal, center);
        inner = dmin(inner, face->offset - dvec_dot(face->normal, piece->centroid));
    }
    return inner;
}

void pieces_free(Model *model) {
    for (uint32_t i = 0; i < model->first_scenery; i++) {
        memory_release(&default_allocator, model->pieces.at[i].hull);
    }
}
