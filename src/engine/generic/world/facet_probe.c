#include "world/facet_probe.h"

#include "geometry/measure.h"
#include "soft/surface.h"
#include "world/soft.h"

// A triangle that is narrower than this share of its length is taken for its longest edge.
static const double least_width = 1e-6;

static const SoftBody *owner_of(const Scene *scene, uint32_t facet) {
    return &scene->soft_bodies.at[soft_with_facet(scene, facet)];
}

Box facet_bounds(const Scene *scene, uint32_t facet) {
    uint32_t bodies[FACET_CORNERS];
    const Box around = box_of_radius(owner_of(scene, facet)->radius);
    Box box = EMPTY_BOX;
    for (uint32_t k = corner_bodies(scene, facet, bodies); k-- > 0;) {
        box = box_union(box, box_at(scene->bodies.at[bodies[k]].center, around));
    }
    return box;
}

typedef struct Sieve {
    const Scene *scene;
    Box box;
    TreeVisitor *visit;
    void *context;
} Sieve;

static bool sift(void *context, uint32_t soft, uint32_t facet) {
    (void)soft;
    const Sieve *sieve = context;
    return !box_overlaps(sieve->box, facet_bounds(sieve->scene, facet)) ||
           sieve->visit(sieve->context, facet);
}

// How much more the search finds depends on whether its boxes are up to date, and no result may.
void query_facets(const Scene *scene, Box box, TreeVisitor *visit, void *context) {
    if (scene->facets.count > 0) {
        const float rounding = 0x1p-20F * vec_sum(vec_max(vec_abs(box.lower), vec_abs(box.upper)));
        search_facets(scene, box_grown(box, rounding), sift, &(Sieve){scene, box, visit, context});
    }
}

bool probe_sees_facet(const Probe *probe, uint32_t facet) {
    const Scene *scene = &probe->world->scene;
    const uint32_t soft = soft_with_facet(scene, facet);
    const bool excepted = probe->except != NONE && scene->bodies.at[probe->except].particle &&
                          scene->profiles.at[probe->except].soft == soft;
    return probe->query.solids && !excepted &&
           probe_admits(probe, scene->soft_bodies.at[soft].filter);
}

// A surface may be squashed until a facet has no area, or no length.
static void drop_idle_corners(ShapePiece *piece) {
    DVec *corner = piece->vertices;
    uint32_t longest = 0;
    double length = 0;
    for (uint32_t k = 0; k < piece->count; k++) {
        const double edge = dvec_distance(corner[k], corner[(k + 1) % piece->count]);
        longest = edge > length ? k : longest;
        length = dmax(length, edge);
    }
    if (piece->count == 3 && dvec_length(side_area(corner)) <= least_width * length * length) {
        corner[(longest + 2) % 3] = corner[2];
        piece->count = 2;
    }
    piece->count = length > QUERY_TOLERANCE ? piece->count : 1;
}

Figure facet_seen_from(const Scene *scene, uint32_t facet, DVec origin, FigureRoom *room) {
    uint32_t bodies[FACET_CORNERS];
    ShapePiece piece = {.count = corner_bodies(scene, facet, bodies),
                        .radius = owner_of(scene, facet)->radius};
    for (uint32_t k = 0; k < piece.count; k++) {
        piece.vertices[k] = dvec_sub(scene->bodies.at[bodies[k]].center, origin);
    }
    drop_idle_corners(&piece);
    return probe_figure(&(Probe){.rotation = DROT_IDENTITY, .pieces = &piece}, 0, room);
}

uint32_t nearest_corner(const Scene *scene, uint32_t facet, DVec point) {
    uint32_t bodies[FACET_CORNERS];
    const uint32_t count = corner_bodies(scene, facet, bodies);
    uint32_t nearest = bodies[0];
    for (uint32_t k = 1; k < count; k++) {
        if (dvec_distance(scene->bodies.at[bodies[k]].center, point) <
            dvec_distance(scene->bodies.at[nearest].center, point)) {
            nearest = bodies[k];
        }
    }
    return nearest;
}
