// Explosions. The blast meets each convex piece as a parallel beam, along the line from the centre
// to the piece's nearest point. Each strip of the beam pushes where it meets the outline, as hard
// as the distance of that place allows.
//
// Rays that fan out from the centre would only graze a face that it lies against, and so a grenade
// would do least to the crate that it touches.
#include "world/body_push.h"
#include "world/query_probe.h"
#include "world/soft_blast.h"

enum {
    ACROSS = DIMENSIONS - 1, // the axes across a beam
};

// Every position in this file is measured from its centre.
typedef struct Blast {
    Scene *scene;
    DVec center;
    double radius;
    uint32_t mask;
    Figure spark; // the centre
} Blast;

// For each unit of the blast's impulse.
typedef struct Push {
    DVec linear;
    DSpin angular;
} Push;

static bool is_exposed(const Blast *blast, uint32_t piece) {
    return (blast->scene->pieces.at[piece].filter.category & blast->mask) != 0 &&
           !piece_has(blast->scene, piece, PIECE_SENSOR);
}

// Without the method's skin, so that a blast is as strong under every method.
static Figure outline_of(const Blast *blast, uint32_t piece) {
    const Scene *scene = blast->scene;
    Figure outline = piece_seen_from(scene, piece, blast->center);
    outline.radius = scene->shapes.at[scene->pieces.at[piece].shape].radius;
    return outline;
}

// The line from the centre to a point on a piece's outline.
typedef struct Sight {
    const Blast *blast;
    uint32_t piece;
    DVec point;
    bool blocked;
} Sight;

// Of pieces whose outlines coincide, the first takes the push.
static bool check_shield(void *context, uint32_t piece) {
    Sight *sight = context;
    const Scene *scene = sight->blast->scene;
    if (piece == sight->piece || !is_exposed(sight->blast, piece) ||
        scene->pieces.at[piece].body != scene->pieces.at[sight->piece].body) {
        return true;
    }
    const Figure shield = outline_of(sight->blast, piece);
    if (find_parting(&sight->blast->spark, &shield, 0).gap > 0) {
        const double lead = (1 - slide(&sight->blast->spark, sight->point, &shield).fraction) *
                            dvec_length(sight->point);
        sight->blocked |= lead > (piece < sight->piece ? -QUERY_TOLERANCE : QUERY_TOLERANCE);
    }
    return !sight->blocked;
}

static bool is_shielded(const Blast *blast, uint32_t piece, DVec point) {
    const Box dot = box_of_radius(1e-5F);
    const Box line =
        box_union(box_at(blast->center, dot), box_at(dvec_add(blast->center, point), dot));
    Sight sight = {blast, piece, point, false};
    tree_query(&blast->scene->trees[TREE_MOVING], line, check_shield, &sight);
    return sight.blocked;
}

// How far the piece reaches along a unit vector.
static double reach_along(const Figure *piece, DVec direction) {
    return dvec_dot(direction, farthest_vertex(piece, direction)) + piece->radius;
}

// The rays that meet a piece, one through the middle of each cell of a grid.
typedef struct Beam {
    DVec start; // before the piece, on the line through the centre
    DVec across[ACROSS];
    double low[ACROSS], width[ACROSS];
    int strips[ACROSS], rays;
    double cell; // the length or area of one
} Beam;

static Beam beam_at(const Figure *target, DVec along, double gap, double radius) {
    const double chord = sqrt((radius - gap) * (radius + gap));
    Beam beam = {.start = dvec_scale(gap - 1, along), .rays = 1, .cell = 1};
    beam_axes(target, along, beam.across);
    for (int axis = 0; axis < ACROSS; axis++) {
        const double high = dmin(reach_along(target, beam.across[axis]), chord);
        beam.low[axis] = -dmin(reach_along(target, dvec_neg(beam.across[axis])), chord);
        beam.strips[axis] = beam_strips(target, axis);
        beam.width[axis] = (high - beam.low[axis]) / beam.strips[axis];
        beam.rays *= beam.strips[axis];
        beam.cell *= beam.width[axis];
    }
    return beam;
}

static Figure beam_ray(const Beam *beam, int ray) {
    DVec from = beam->start;
    for (int axis = 0; axis < ACROSS; ray /= beam->strips[axis++]) {
        const double aside = beam->low[axis] + (ray % beam->strips[axis] + 0.5) * beam->width[axis];
        from = dvec_add_scaled(from, aside, beam->across[axis]);
    }
    return point_figure(from);
}

static void add_push(const Blast *blast, uint32_t piece, Push *push) {
    const Scene *scene = blast->scene;
    const Figure target = outline_of(blast, piece);
    const Parting nearest = find_parting(&blast->spark, &target, INFINITY);
    if (fabs(nearest.gap) >= blast->radius) {
        return;
    }
    // From inside it pushes as it would from the nearest side, and fades towards the middle.
    const bool inside = nearest.gap < -QUERY_TOLERANCE;
    const double thickness = reach_along(&target, dvec_neg(nearest.normal)) - nearest.gap;
    const double share = inside ? 1 + 2 * nearest.gap / thickness : 1;

    const DVec along = dvec_neg(nearest.normal);
    const Beam beam = beam_at(&target, along, nearest.gap, blast->radius);
    const Body *body = &scene->bodies.at[scene->pieces.at[piece].body];
    const DVec pivot = dvec_sub(body->center, blast->center);
    const bool compound = scene->pieces.at[body->first_piece].next != NONE;
    for (int i = 0; i < beam.rays; i++) {
        const Figure ray = beam_ray(&beam, i);
        const Touch touch = slide(&ray, along, &target);
        const double strength = 1 - dvec_length(touch.point) / blast->radius;
        if (touch.fraction < INFINITY && strength > 0 &&
            (inside || !compound || !is_shielded(blast, piece, touch.point))) {
            const DVec impulse = dvec_scale(share * strength * beam.cell, along);
            push->linear = dvec_add(push->linear, impulse);
            push->angular =
                dspin_add(push->angular, dvec_cross(dvec_sub(touch.point, pivot), impulse));
        }
    }
}

static bool list_piece(void *context, uint32_t piece) {
    Blast *blast = context;
    Scene *scene = blast->scene;
    const uint32_t body = scene->pieces.at[piece].body;
    if (body_is_dynamic(&scene->bodies.at[body]) && is_exposed(blast, piece)) {
        SCENE_PUSH(scene, scene->scratch.keys, key_of(body, piece));
    }
    return true;
}

PhysimStatus physim_world_explode(PhysimWorld *world, DVec center, double radius, double impulse,
                                  uint32_t mask) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    if (!dvec_is_usable(center) || !is_usable(impulse) || !(radius > 0 && is_usable(radius))) {
        return refuse(world, PHYSIM_INVALID,
                      "an explosion's numbers must be finite, and its radius above zero");
    }
    if (scene->work.failure == PHYSIM_NO_MEMORY) {
        return world_outcome(world);
    }
    Blast blast = {scene, center, radius, mask, point_figure((DVec){0})};
    KeyArray *keys = &scene->scratch.keys;
    keys->count = 0;
    tidy_trees(scene);
    tree_query(&scene->trees[TREE_MOVING], box_at(center, box_of_radius(1.001F * (float)radius)),
               list_piece, &blast);
    if (scene->work.failure == PHYSIM_NO_MEMORY || !scene_sort(scene, keys)) {
        return world_outcome(world);
    }
    for (uint32_t i = 0; i < keys->count;) {
        const uint32_t body = key_high(keys->at[i]);
        Push push = {0};
        for (; i < keys->count && key_high(keys->at[i]) == body; i++) {
            add_push(&blast, key_low(keys->at[i]), &push);
        }
        if (!dvec_is_zero(push.linear) || !dspin_is_zero(push.angular)) {
            add_momentum(scene, body, dvec_scale(impulse, push.linear),
                         dspin_scale(impulse, push.angular));
        }
    }
    blast_soft_bodies(scene, center, radius, impulse, mask);
    return world_outcome(world);
}
