#include "guard/soft_couples.h"

#include "guard/policy.h"
#include "soft/boxes.h"

uint32_t couple_bodies(const Scene *scene, CoupleName name, uint32_t bodies[COUPLE_BODIES]) {
    const Couple couple = couple_of(scene->fabrics, name);
    uint32_t count = 0;
    for (; count < couple_size(&couple); count++) {
        bodies[count] = scene->particles.at[couple.particle[count]];
    }
    if (couple.count[SIDE_B] == 0) {
        bodies[count++] = scene->pieces.at[name.other].body;
    }
    return count;
}

uint32_t event_bodies(const Scene *scene, const Event *event, uint32_t bodies[COUPLE_BODIES]) {
    if (is_soft(event->piece) && !is_tether(event->piece)) {
        return couple_bodies(scene, event_couple(event), bodies);
    }
    bodies[0] = event->body[0];
    bodies[1] = event->body[1];
    return event->piece[0] == NONE ? 1 : 2;
}

void load_couple(const Region *region, CoupleName name, SweptCouple *swept) {
    const Scene *scene = region->scene;
    swept->name = name;
    swept->couple = couple_of(scene->fabrics, name);
    swept->body_count = couple_bodies(scene, name, swept->body);
    swept->end = 1;
    swept->version = 0;
    swept->movable = swept->driven = false;
    shape_encounter(scene, name, &swept->couple, &swept->encounter);
    uint32_t zone = NONE;
    bool as_one = true;
    for (uint32_t i = 0; i < swept->body_count; i++) {
        const uint32_t index = swept->body[i];
        const Body *body = &scene->bodies.at[index];
        const Trajectory *own = find_trajectory(region, index);
        swept->end = own ? dmin(swept->end, own->interval.end) : swept->end;
        swept->version += own ? own->version : 0;
        swept->movable |= body_is_dynamic(body) && !is_held(region, index);
        swept->driven |= body->type == PHYSIM_BODY_KINEMATIC;
        zone = i == 0 && own ? own->zone : zone;
        as_one &= own && own->zone == zone && zone != NONE;
        if (i == couple_size(&swept->couple)) {
            swept->encounter.piece = piece_mover(scene, name.other, present_sweep(region, index));
            continue;
        }
        const Side side = i < swept->couple.count[SIDE_A] ? SIDE_A : SIDE_B;
        const uint32_t corner = side == SIDE_A ? i : i - swept->couple.count[SIDE_A];
        Corners *corners = &swept->encounter.side[side];
        corners->point[corner] = own ? sweep_center(&own->interval.sweep, 0) : body->center;
        corners->shift[corner] =
            own ? own->interval.sweep.shift : dvec_from(packed_linear(scene->shifts.at[index]));
    }
    swept->movable &= !as_one;
    swept->deep = couple_depth(scene, name, &swept->encounter);
}

typedef struct Lister {
    Region *region;
    uint32_t facet, piece;
    uint32_t particle; // that each couple must have, or NONE
    QuadBox box;
} Lister;

static void list_couple(void *context, CoupleName name) {
    const Lister *lister = context;
    Region *region = lister->region;
    bool wanted = lister->particle == NONE;
    if (!wanted) {
        const Couple couple = couple_of(region->scene->fabrics, name);
        for (int i = 0; i < COUPLE_PARTICLES; i++) {
            wanted |= couple.particle[i] == lister->particle;
        }
    }
    if (wanted) {
        SCENE_PUSH(region->scene, region->couples, couple_key(name));
    }
}

static void list_with_piece(Lister *lister, uint32_t facet, uint32_t piece) {
    const Scene *scene = lister->region->scene;
    if (soft_may_meet_piece(scene, scene->fabrics->facets.at[facet].soft, piece)) {
        visit_piece_couples(scene, facet, piece, list_couple, lister);
    }
}

static bool found_facet_for_piece(void *context, uint32_t facet) {
    Lister *lister = context;
    list_with_piece(lister, facet, lister->piece);
    return true;
}

static bool found_piece(void *context, uint32_t piece) {
    Lister *lister = context;
    const Region *region = lister->region;
    const Box box = interval_box(region, piece, region->scene->pieces.at[piece].body);
    if (quad_boxes_overlap(quad_box_from(box), lister->box)) {
        list_with_piece(lister, lister->facet, piece);
    }
    return true;
}

static bool found_facets(void *context, uint32_t facet, uint32_t other) {
    const Lister *lister = context;
    visit_couples(lister->region->scene, facet, other, list_couple, context);
    return true;
}

static bool found_facet(void *context, uint32_t other) {
    const Lister *lister = context;
    return other == lister->facet || found_facets(context, lister->facet, other);
}

static bool found_soft_body(void *context, uint32_t other) {
    Lister *lister = context;
    const Scene *scene = lister->region->scene;
    return !soft_may_meet_soft(scene, scene->fabrics->facets.at[lister->facet].soft, other) ||
           search_boxes(scene, other, lister->box, ALL_BOXES, found_facet, lister);
}

static QuadBox facet_box_now(const Region *region, uint32_t facet, float margin) {
    const Scene *scene = region->scene;
    const LiveFacet *own = &scene->fabrics->facets.at[facet];
    const Box ball = box_of_radius(scene->fabrics->of.at[own->soft].thickness + margin);
    Box box = EMPTY_BOX;
    for (uint32_t i = 0; i < own->count; i++) {
        const BodySweep sweep = present_sweep(region, scene->particles.at[own->particle[i]]);
        box = box_union(box, box_at(sweep_center(&sweep, region->now), ball));
    }
    return quad_box_from(box);
}

static void list_couples_of_particle(Region *region, uint32_t body, float margin) {
    const Scene *scene = region->scene;
    const Fabrics *fabrics = scene->fabrics;
    Lister lister = {.region = region, .particle = particle_of(scene, body)};
    FOR_EACH_INCIDENT (&fabrics->facets_at, lister.particle, facet) {
        lister.facet = facet;
        lister.box = margin > 0 ? facet_box_now(region, lister.facet, margin)
                                : facet_box(fabrics, lister.facet);
        const Box box = plain_box(lister.box);
        scene_query(scene, box, found_piece, &lister);
        for (uint32_t k = 0; k < region->covers.count; k++) {
            if (box_overlaps(region->covers.at[k].box, box)) {
                found_piece(&lister, region->covers.at[k].piece);
            }
        }
        tree_query(&fabrics->tree, box, found_soft_body, &lister);
        region->cluster.problem.work += SWEEP_WORK;
    }
}

void list_couples_of(Region *region, uint32_t body, float margin) {
    const Scene *scene = region->scene;
    if (scene->bodies.at[body].particle) {
        list_couples_of_particle(region, body, margin);
        return;
    }
    FOR_EACH_PIECE (scene, body, piece) {
        const Mover mover = piece_mover(scene, piece, present_sweep(region, body));
        if (!piece_has(scene, piece, PIECE_SENSOR)) {
            search_all_boxes(
                scene,
                margin > 0 ? box_grown(mover_box(&mover, region->now, region->now), margin)
                           : interval_box(region, piece, body),
                found_facet_for_piece, &(Lister){region, NONE, piece, NONE, {{0}, {0}}});
        }
    }
}

bool sort_couples(Region *region) {
    Scene *scene = region->scene;
    return scene_allocated(
        scene, sort_unique_keys(&scene->work.allocator, &region->couples, &region->spare_keys));
}

typedef struct SoftLister {
    Lister lister;
    uint32_t soft;
} SoftLister;

static bool found_still_piece(void *context, uint32_t piece) {
    SoftLister *own = context;
    const Scene *scene = own->lister.region->scene;
    own->lister.piece = piece;
    return scene->bodies.at[scene->pieces.at[piece].body].awake ||
           search_boxes(scene, own->soft, quad_box_from(scene->placements.at[piece].fat), ALL_BOXES,
                        found_facet_for_piece, &own->lister);
}

static bool found_fellow(void *context, uint32_t other) {
    SoftLister *own = context;
    const Scene *scene = own->lister.region->scene;
    return (other < own->soft && scene->fabrics->of.at[other].awake) ||
           !soft_may_meet_soft(scene, own->soft, other) ||
           search_box_pairs(scene, own->soft, other, ALL_BOXES, found_facets, &own->lister);
}

void list_solved_couples(Region *region) {
    const Scene *scene = region->scene;
    const Fabrics *fabrics = scene->fabrics;
    SoftLister own = {{.region = region, .particle = NONE}, NONE};
    for (uint32_t i = 0; i < scene->awake.count; i++) {
        const uint32_t body = scene->awake.at[i];
        FOR_EACH_PIECE (scene, body, piece) {
            const Mover mover = piece_mover(scene, piece, present_sweep(region, body));
            own.lister.piece = piece;
            search_all_boxes(scene, mover_box(&mover, 0, 1), found_facet_for_piece, &own.lister);
        }
    }
    for (uint32_t i = 0; i < fabrics->awake.count; i++) {
        own.soft = fabrics->awake.at[i];
        const Box box = plain_box(fabric_box(fabrics, own.soft));
        scene_query(scene, box, found_still_piece, &own);
        tree_query(&fabrics->tree, box, found_fellow, &own);
    }
}
