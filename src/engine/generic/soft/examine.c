#include "soft/examine.h"

#include "soft/guests.h"
#include "soft/press.h"

#include <stdlib.h>

// How well a sweep ends, as a share of the couple's radius.
static const float sweep_share = 0x1p-6F;

// What a couple's presses hand on to those that replace them.
typedef struct Past {
    Vec normal;
    float separation;
    float borne;
} Past;

static void load_encounter(const SoftIsland *island, const Watch *watch, Encounter *encounter) {
    const Fabrics *fabrics = island->fabrics;
    const CoupleName name = couple_name(watch->key);
    shape_encounter(island->scene, name, &watch->couple, encounter);
    const uint32_t *particle = watch->couple.particle;
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        Corners *corners = &encounter->side[side];
        for (uint32_t i = 0; i < corners->count; i++, particle++) {
            const Quad before = fabrics->befores.at[*particle];
            corners->point[i] =
                dvec_add(fabrics->origins.at[*particle], dvec_from(quad_vec(before)));
            corners->shift[i] = dvec_from(quad_vec(fabrics->places.at[*particle] - before));
        }
    }
    if (watch->couple.count[SIDE_B] == 0) {
        encounter->piece = guest_mover(island, watch->guest, name.other);
    }
}

static int by_couple(const void *key, const void *entry) {
    const SoftTouch *touch = entry;
    ORDER_BY(*(const uint64_t *)key,
             couple_key((CoupleName){touch->facet, touch->other, touch->feature}))
    return 0;
}

// Only a couple that overlaps needs it.
static Past past_of(const SoftIsland *island, const Watch *watch) {
    const Scene *scene = island->scene;
    Past past = {0};
    if (watch->first_press == NONE && island->substep == 0 && scene->soft_touches.count > 0) {
        const SoftTouch *touch = bsearch(&watch->key, scene->soft_touches.at,
                                         scene->soft_touches.count, sizeof *touch, by_couple);
        past = touch ? (Past){touch->normal, touch->separation, touch->borne} : past;
    }
    for (uint32_t i = 0; i < watch->press_count; i++) {
        const Press *press = &island->presses.at[watch->first_press + i];
        const float gap = press->gap + quad_dot(press->normal, shift_before(island, watch, press));
        past = (Past){quad_vec(press->normal), minf(past.separation, gap),
                      maxf(past.borne, -(gap + press->forgiven))};
    }
    return past;
}

static bool reserve_presses(SoftIsland *island, Watch *watch, const Encounter *encounter) {
    if (watch->first_press != NONE) {
        return true;
    }
    const bool with_hull =
        watch->couple.count[SIDE_B] == 0 && encounter->piece.hull->convex.count > 1;
    const uint32_t first = island->presses.count;
    if (!SCENE_RESIZE(island->scene, island->presses, first + (with_hull ? CONTACT_POINTS : 1))) {
        return false;
    }
    watch->first_press = first;
    island->presses.at[first] =
        (Press){.materials = couple_materials(island->scene, couple_name(watch->key)),
                .radius = encounter_radius(encounter)};
    return true;
}

static void make_press(const SoftIsland *island, const Watch *watch, const Encounter *encounter,
                       const Nearness *nearness, uint32_t index) {
    const Scene *scene = island->scene;
    const NearPoint *point = &nearness->points[index];
    Press *press = &island->presses.at[watch->first_press + index];
    press->normal = quad_from(nearness->normal);
    press->belt = quad_of(0);
    press->yield = 0;
    float lightest = 0;
    signed_weights(&watch->couple, point, press->weight);
    for (uint32_t i = 0; i < COUPLE_PARTICLES; i++) {
        const float inverse_mass = island->fabrics->inverse_masses.at[watch->couple.particle[i]];
        lightest = maxf(lightest, inverse_mass);
        press->give[i] = press->weight[i] * inverse_mass;
        press->yield += press->weight[i] * press->give[i];
    }
    if (island->guests.at[watch->guest].slot == NONE) {
        press->yield = maxf(press->yield, least_leverage * least_leverage * lightest);
    }
    if (watch->couple.count[SIDE_B] == 0) {
        const BodySweep *sweep = &encounter->piece.sweep;
        const uint32_t piece = couple_name(watch->key).other;
        press->arm = vec_from(dvec_sub(point->point, sweep_center(sweep, nearness->time)));
        if (piece_has(scene, piece, PIECE_SURFACE)) {
            press->belt =
                island->pace.h * quad_from(belt_velocity(piece_shape(scene, piece), sweep->rotation,
                                                         vec_neg(nearness->normal)));
        }
    }
    const Quad before = shift_before(island, watch, press);
    const Quad then = before + (float)nearness->time * (shift_after(island, watch, press) - before);
    press->gap = point->separation - quad_dot(press->normal, then);
    press->mass = mass_along(island, watch, press, press->normal);
}

// Cores that a load has pressed through each other are pushed back the way they came.
static bool turn_back(const Encounter *encounter, const Past *past, Nearness *nearness) {
    const float radius = encounter_radius(encounter);
    const bool has_inside =
        encounter->side[SIDE_B].count == 0 && encounter->piece.hull->convex.count > 1;
    if (has_inside || past->separation > -0.5F * radius ||
        vec_dot(past->normal, nearness->normal) > -0.5F) {
        return false;
    }
    nearness->normal = vec_neg(nearness->normal);
    nearness->separation = nearness->points[0].separation = -2 * radius - nearness->separation;
    nearness->count = 1;
    return true;
}

// No load explains an overlap that a pin holds.
static bool is_pinned_against_wall(const SoftIsland *island, const Watch *watch) {
    bool pinned = false;
    for (int i = 0; i < COUPLE_PARTICLES; i++) {
        pinned |= island->fabrics->inverse_masses.at[watch->couple.particle[i]] == 0;
    }
    return pinned && island->guests.at[watch->guest].slot == NONE;
}

void examine_watch(SoftIsland *island, Watch *watch) {
    Encounter encounter;
    load_encounter(island, watch, &encounter);
    const float near = near_share * encounter_radius(&encounter);
    const float margin = near + watch->motion;
    Nearness nearness;
    encounter_at(&encounter, 0, margin, &nearness);
    island->worker->counts[PHYSIM_COUNT_MANIFOLDS]++;
    const float first = nearness.separation;
    const Past past = first < 0 || watch->press_count > 0 ? past_of(island, watch) : (Past){0};
    const bool turned = turn_back(&encounter, &past, &nearness);
    const float tolerance = sweep_share * encounter_radius(&encounter);
    if (!turned && watch->motion > maxf(first, near)) {
        advance_encounter(&encounter, 1, minf(first, 0) - tolerance, tolerance, margin, &nearness);
    }
    watch->slack = turned ? near : maxf(first, near);
    watch->press_count = 0;
    if (nearness.separation > near ||
        is_passing_piece(island->scene, couple_name(watch->key), &encounter, &nearness) ||
        !reserve_presses(island, watch, &encounter)) {
        return;
    }
    const float borne = is_pinned_against_wall(island, watch)
                            ? 0
                            : past.borne * maxf(vec_dot(past.normal, nearness.normal), 0);
    watch->slack = near;
    watch->press_count = (uint8_t)nearness.count;
    for (uint32_t i = 0; i < nearness.count; i++) {
        make_press(island, watch, &encounter, &nearness, i);
        island->presses.at[watch->first_press + i].forgiven =
            maxf(-nearness.points[i].separation - borne, 0);
    }
}
