#include "soft/presses.h"

#include "soft/examine.h"
#include "soft/press.h"
#include "soft/touches.h"

// It acts on both sides at one point, so that it keeps their angular momentum.
static inline void apply_push(const SoftIsland *island, const Watch *watch, const Press *press,
                              Quad push) {
    Quad *places = island->fabrics->places.at;
    for (int i = 0; i < COUPLE_PARTICLES; i++) {
        places[watch->couple.particle[i]] += press->give[i] * push;
    }
    Guest *guest = &island->guests.at[watch->guest];
    if (guest->slot != NONE) {
        const PackedTwist gain = packed_of(
            vec_scale(guest->body->inverse_mass, quad_vec(push)),
            tensor_times(guest->body->inverse_inertia, vec_cross(press->arm, quad_vec(push))), 0);
        guest->move = packed_add(guest->move, gain);
        guest->gain = packed_add(guest->gain, gain);
        guest->until = INFINITY;
    }
}

// For a couple that did not press in the last sub-step. Returns how far it rebounds in this one.
// It goes by the speed that the two came with, and not by what links have added since.
__attribute__((noinline)) static float strike(const SoftIsland *island, const Watch *watch,
                                              const Press *press, float closing) {
    const Scene *scene = island->scene;
    const Guest *guest = &island->guests.at[watch->guest];
    const Quad came = weighted(&watch->couple, press->weight, island->fabrics->moves.at) +
                      point_motion(packed_sub(guest->move, guest->gain), press->arm);
    const float approach = minf(closing, -quad_dot(press->normal, came));
    const float speed = approach / island->pace.h;
    if (watch->last_press == 0 &&
        (is_hit(scene, speed) ||
         (scene->settings.contact_events && speed > (float)scene->settings.method.sleep_speed))) {
        note_blow(island, watch, press, speed);
    }
    return speed > scene->settings.restitution_threshold
               ? island->presses.at[watch->first_press].materials.restitution * approach
               : 0;
}

// Returns how deep it would have ended.
static inline float solve_press(const SoftIsland *island, const Watch *watch, Press *press) {
    const Quad after = shift_after(island, watch, press);
    float depth = -(press->gap + press->forgiven + quad_dot(press->normal, after));
    if (!(depth > 0)) {
        return 0;
    }
    Press *head = &island->presses.at[watch->first_press];
    const Quad before = shift_before(island, watch, press);
    if (watch->last_press == 0 || watch->last_press < island->substep) {
        const float closing = quad_dot(press->normal, before - after);
        const float rebound = strike(island, watch, press, closing);
        depth = rebound > 0 ? maxf(closing + rebound, depth) : depth;
    }
    const float push = depth * press->mass;
    head->pushed += push;
    apply_push(island, watch, press, push * press->normal);
    if (head->materials.friction > 0) {
        Quad slip = shift_after(island, watch, press) - before + press->belt;
        slip -= quad_dot(press->normal, slip) * press->normal;
        const float length = sqrtf(quad_dot(slip, slip));
        if (length > 0) {
            const Quad along = slip / length;
            const float most = length * mass_along(island, watch, press, along);
            apply_push(island, watch, press, -minf(most, head->materials.friction * push) * along);
        }
    }
    return depth;
}

// A contact takes back no more than it can with a little force. In a tangle each overlap that ends
// begins another, and that would be a motor. A rigid body cannot tangle, and may need lifting.
static void recover(const SoftIsland *island, const Watch *watch, Press *press) {
    const Pace *pace = &island->pace;
    const float depth = -(press->gap + quad_dot(press->normal, shift_after(island, watch, press)));
    const float most = island->guests.at[watch->guest].slot != NONE
                           ? pace->most_recovery
                           : pace->most_recovery / (float)pace->substeps;
    press->forgiven -=
        clampf(press->forgiven + most - depth, 0, pace_recovery(pace, press->forgiven));
}

// At least as far as any point of one side moves against the other in this sub-step.
static inline float motion_of_watch(const Fabrics *fabrics, const Watch *watch,
                                    const Guest *guest) {
    const Quad *places = fabrics->places.at;
    const Quad *befores = fabrics->befores.at;
    const Couple *couple = &watch->couple;
    const uint32_t last = couple->particle[COUPLE_PARTICLES - 1];
    const Quad other = couple->count[SIDE_B] == 0 ? quad_from(packed_linear(guest->move))
                                                  : places[last] - befores[last];
    Quad most = quad_of(0);
#pragma GCC unroll 3
    for (int i = 0; i < FACET_CORNERS; i++) {
        const Quad apart = other - (places[couple->particle[i]] - befores[couple->particle[i]]);
        most = quad_max(most, apart * apart);
    }
    const float farthest = sqrtf(quad_dot(most, quad_of(1)));
    return DIMENSIONS > 2 && couple->count[SIDE_B] > 1 ? 2 * farthest : farthest + guest->swing;
}

bool press_couples(SoftIsland *island, bool first_pass) {
    const Fabrics *fabrics = island->fabrics;
    const float now = (float)island->substep;
    bool unsettled = false;
    for (int list = 0; list < 2; list++) {
        for (uint32_t i = 0; i < island->watches[list].count; i++) {
            Watch *watch = &island->watches[list].at[i];
            const Guest *guest = &island->guests.at[watch->guest];
            if (now > guest->until) {
                continue;
            }
            watch->slack -= first_pass ? watch->motion : 0;
            watch->motion = motion_of_watch(fabrics, watch, guest);
            if (watch->motion > watch->slack) {
                examine_watch(island, watch);
            }
            for (uint32_t k = 0; k < watch->press_count; k++) {
                Press *press = &island->presses.at[watch->first_press + k];
                if (first_pass && press->forgiven > 0) {
                    recover(island, watch, press);
                }
                const float depth = press->mass > 0 ? solve_press(island, watch, press) : 0;
                watch->last_press = depth > 0 ? island->substep + 1 : watch->last_press;
                unsettled |= depth > 2 * near_share * island->presses.at[watch->first_press].radius;
            }
        }
        island->worker->counts[PHYSIM_COUNT_SOLVES] += island->watches[list].count;
    }
    return unsettled && !scene_failed(island->scene);
}
