#include "soft/guests.h"

#include "collision/one_way.h"

// The search for the first rigid thing in a body's way.
typedef struct Way {
    const Scene *scene;
    uint32_t piece;
    Mover mover;
    double time;
} Way;

static PackedTwist step_shift(const Scene *scene, const Body *body) {
    return packed_scale(scene->step.dt, body->velocity);
}

static bool try_obstacle(void *context, uint32_t other) {
    Way *way = context;
    const Scene *scene = way->scene;
    const uint32_t pieces[2] = {way->piece, other};
    const PlacedHull placed[2] = {piece_placed(scene, way->piece), piece_placed(scene, other)};
    if (!pieces_may_collide(scene, way->piece, other) ||
        is_behind_one_sided(scene, pieces, placed)) {
        return true;
    }
    const Body *body = &scene->bodies.at[scene->pieces.at[other].body];
    const Mover movers[2] = {way->mover,
                             piece_mover(scene, other, body_sweep(body, step_shift(scene, body)))};
    // What is in touch already is the solver's.
    if (hull_separation(&placed[0], &placed[1], contact_reach(scene)) > contact_reach(scene)) {
        const float deep = deep_overlap(&placed[0].hull->convex, &placed[1].hull->convex);
        const SweepDepths depths = {.give = deep, .allowed = deep};
        way->time = dmin(way->time, either_has(scene, pieces, PIECE_ONE_WAY)
                                        ? sweep_one_way(scene, pieces, movers, 0, 1, depths)
                                        : sweep_impact(&movers[0], &movers[1], 0, 1, depths));
    }
    return true;
}

// The solver lets a fast body through a wall, for a later stage to stop it there. It must not
// reach a surface behind that wall.
static double time_of_obstacle(const Scene *scene, uint32_t index) {
    const Body *body = &scene->bodies.at[index];
    const PackedTwist shift = step_shift(scene, body);
    const PhysimCcd ccd = scene->settings.method.ccd;
    Way way = {.scene = scene, .time = NO_IMPACT};
    if (ccd == PHYSIM_CCD_SPECULATIVE || vec_length(packed_linear(shift)) < body->inner_radius) {
        return NO_IMPACT;
    }
    FOR_EACH_PIECE (scene, index, piece) {
        way.piece = piece;
        way.mover = piece_mover(scene, piece, body_sweep(body, shift));
        const Box box = mover_box(&way.mover, 0, 1);
        tree_query(&scene->trees[TREE_STATIC], box, try_obstacle, &way);
        if (ccd == PHYSIM_CCD_GUARDED || body->bullet) {
            tree_query(&scene->trees[TREE_MOVING], box, try_obstacle, &way);
        }
    }
    return way.time;
}

static uint32_t guest_for(SoftIsland *island, uint32_t soft, uint32_t index) {
    Scene *scene = island->scene;
    const Body *body = &scene->bodies.at[index];
    Guest guest = {.body = body, .slot = NONE, .until = INFINITY};
    if (body->type == PHYSIM_BODY_STATIC) {
        return STILL_GUEST;
    }
    if (body_is_dynamic(body)) {
        guest.slot = island->plan->nodes.at[index].slot;
        if (island->guest_of.at[guest.slot] != NONE) {
            return island->guest_of.at[guest.slot];
        }
        island->guest_of.at[guest.slot] = island->guests.count;
        if (island->sweeps) {
            guest.until = (float)(time_of_obstacle(scene, index) * island->pace.substeps);
        }
    } else if (body->awake) {
        scene->bodies.at[island->fabrics->of.at[soft].host].rest_time = 0;
        island->fabrics->of.at[soft].driven = true;
    }
    return SCENE_PUSH(scene, island->guests, guest) ? island->guests.count - 1 : STILL_GUEST;
}

void invite_guests(SoftIsland *island) {
    Scene *scene = island->scene;
    const KeyArray *neighbors = &island->fabrics->neighbors;
    const uint32_t slots = island->plan->islands.at[island->index].body_count;
    const Guest still = {.body = &scene->bodies.at[GROUND], .slot = NONE, .until = INFINITY};
    island->guests.count = island->visits.count = 0;
    if (!SCENE_RESIZE(scene, island->guest_of, slots) ||
        !SCENE_PUSH(scene, island->guests, still)) {
        return;
    }
    memset(island->guest_of.at, 0xff, slots * sizeof *island->guest_of.at);
    for (uint32_t i = 0; i < island->member_count; i++) {
        const uint32_t soft = member_at(island, i);
        for (uint32_t k = keys_lower_bound(neighbors, key_of(soft, 0));
             k < neighbors->count && neighbors->at[k] < key_of(soft, OTHER_FACET) &&
             !scene_failed(scene);
             k++) {
            const uint32_t piece = key_low(neighbors->at[k]);
            const Visit visit = {quad_box_from(scene->placements.at[piece].fat), soft, piece,
                                 guest_for(island, soft, scene->pieces.at[piece].body)};
            SCENE_PUSH(scene, island->visits, visit);
        }
    }
}

void predict_guests(const SoftIsland *island) {
    for (uint32_t i = STILL_GUEST + 1; i < island->guests.count; i++) {
        Guest *guest = &island->guests.at[i];
        const bool pushed = guest->slot != NONE;
        guest->move = packed_scale(island->pace.h, pushed ? island->velocities[guest->slot]
                                                          : guest->body->velocity);
        guest->before = pushed ? island->shifts[guest->slot]
                               : packed_scale((float)island->substep, guest->move);
        guest->gain = PACKED_ZERO;
    }
}

void push_guests(const SoftIsland *island) {
    for (uint32_t i = STILL_GUEST + 1; i < island->guests.count; i++) {
        const Guest *guest = &island->guests.at[i];
        if (guest->slot != NONE) {
            island->velocities[guest->slot] = packed_add(
                island->velocities[guest->slot], packed_scale(1 / island->pace.h, guest->gain));
        }
    }
}

Mover guest_mover(const SoftIsland *island, uint32_t guest, uint32_t piece) {
    const Scene *scene = island->scene;
    const Guest *own = &island->guests.at[guest];
    const Body *body = &scene->bodies.at[scene->pieces.at[piece].body];
    // A ball looks the same however it has turned, unless it is a conveyor or is one-way.
    const bool turns = body->reach > 0 || piece_has(scene, piece, PIECE_SURFACE | PIECE_ONE_WAY);
    const BodySweep past =
        body_sweep(body, turns ? own->before : packed_of(packed_linear(own->before), (Spin){0}, 0));
    return piece_mover(scene, piece, sweep_of(sweep_pose(&past, 1), 0, twist_from(own->move)));
}
