#include "soft/presses.h"

#include "soft/guests.h"
#include "soft/watches.h"

#include <stdlib.h>

// As shares of a couple's radius. Within the first of each other it has contacts, which last for as
// much motion: its surface then leaves their plane by 1/32. The second is how well a sweep ends.
static const float near_share = 0.25F;
static const float sweep_share = 0x1p-6F;

// What the first of a couple's presses hands on to those that replace them.
typedef struct Past {
    Vec normal;
    float separation;
    float borne;
} Past;

static inline Quad weighted(const Couple *couple, const float *weight, const Quad *values) {
    Quad sum = weight[0] * values[couple->particle[0]];
    for (int i = 1; i < COUPLE_PARTICLES; i++) {
        sum += weight[i] * values[couple->particle[i]];
    }
    return sum;
}

static inline Quad point_motion(PackedTwist motion, Vec arm) {
    return quad_from(vec_add(packed_linear(motion), spin_cross(packed_angular(motion), arm)));
}

// Of the second side against the first, since the step began and until the sub-step did.
static inline Quad shift_before(const SoftIsland *island, const Watch *watch, const Press *press) {
    const Quad shift = weighted(&watch->couple, press->weight, island->fabrics->befores.at);
    return watch->guest == STILL_GUEST
               ? shift
               : shift + point_motion(island->guests.at[watch->guest].before, press->arm);
}

// And until it ends.
static inline Quad shift_after(const SoftIsland *island, const Watch *watch, const Press *press) {
    const Quad shift = weighted(&watch->couple, press->weight, island->fabrics->places.at);
    const Guest *guest = &island->guests.at[watch->guest];
    return watch->guest == STILL_GUEST
               ? shift
               : shift + point_motion(packed_add(guest->before, guest->move), press->arm);
}

static inline float mass_along(const SoftIsland *island, const Watch *watch, const Press *press,
                               Quad direction) {
    const Guest *guest = &island->guests.at[watch->guest];
    float yield = press->yield;
    if (guest->slot != NONE) {
        const Spin lever = vec_cross(press->arm, quad_vec(direction));
        yield += guest->body->inverse_mass +
                 spin_dot(lever, tensor_times(guest->body->inverse_inertia, lever));
    }
    return yield > 0 ? 1 / yield : 0;
}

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

__attribute__((noinline)) static void examine(SoftIsland *island, Watch *watch) {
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

static DVec press_point(const SoftIsland *island, const Watch *watch, const Press *press) {
    const Fabrics *fabrics = island->fabrics;
    const CoupleName name = couple_name(watch->key);
    const uint32_t first = watch->couple.particle[0];
    DVec point = dvec_add_scaled(fabrics->origins.at[first],
                                 fabrics->of.at[fabrics->facets.at[name.facet].soft].thickness,
                                 dvec_from(quad_vec(press->normal)));
    for (uint32_t i = 0; i < watch->couple.count[SIDE_A]; i++) {
        const uint32_t particle = watch->couple.particle[i];
        const DVec place =
            dvec_add(dvec_sub(fabrics->origins.at[particle], fabrics->origins.at[first]),
                     dvec_from(quad_vec(fabrics->places.at[particle])));
        point = dvec_add_scaled(point, -press->weight[i], place);
    }
    return point;
}

static Fabric *watch_fabric(const SoftIsland *island, const Watch *watch) {
    const Fabrics *fabrics = island->fabrics;
    return &fabrics->of.at[fabrics->facets.at[couple_name(watch->key).facet].soft];
}

__attribute__((noinline)) static void note_blow(const SoftIsland *island, const Watch *watch,
                                                const Press *press, float speed) {
    const CoupleName name = couple_name(watch->key);
    SoftBlow blow = {.piece = name.other & OTHER_FACET ? NONE : name.other,
                     .time = (double)island->substep / island->pace.substeps,
                     .speed = speed,
                     .point = press_point(island, watch, press),
                     .normal = dvec_from(quad_vec(press->normal))};
    nearest_bodies(island->scene, name, &watch->couple, press->weight, blow.body);
    SCENE_PUSH(island->scene, watch_fabric(island, watch)->blows, blow);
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
                examine(island, watch);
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

static void report_touch(const SoftIsland *island, const Watch *watch) {
    const CoupleName name = couple_name(watch->key);
    const Press *head = &island->presses.at[watch->first_press];
    const Press *deepest = head;
    SoftTouch touch = {.facet = name.facet,
                       .other = name.other,
                       .feature = name.feature,
                       .separation = INFINITY,
                       .normal = quad_vec(head->normal),
                       .impulse = head->pushed / island->pace.h};
    for (const Press *press = head; press < head + watch->press_count; press++) {
        const float gap = press->gap + quad_dot(press->normal, shift_after(island, watch, press));
        deepest = gap < touch.separation ? press : deepest;
        touch.separation = minf(touch.separation, gap);
        touch.borne = maxf(touch.borne, -(gap + press->forgiven));
    }
    if (touch.separation <= (float)island->scene->settings.method.contact_margin) {
        touch.point = press_point(island, watch, deepest);
        nearest_bodies(island->scene, name, &watch->couple, deepest->weight, touch.body);
        SCENE_PUSH(island->scene, watch_fabric(island, watch)->touches, touch);
    }
}

static bool is_on_surfaces(const Scene *scene, CoupleName name) {
    return name.facet < scene->facets.count && name.other < (OTHER_FACET | scene->facets.count);
}

static void note_push(const SoftIsland *island, const Watch *watch) {
    Scene *scene = island->scene;
    const Fabrics *fabrics = island->fabrics;
    const Press *press = &island->presses.at[watch->first_press];
    const uint32_t other = couple_name(watch->key).other;
    const uint32_t body = other & OTHER_FACET
                              ? fabrics->of.at[fabrics->facets.at[other & ~OTHER_FACET].soft].host
                              : scene->pieces.at[other].body;
    Fabric *fabric = watch_fabric(island, watch);
    fabric->driven |= press->materials.restitution > 1 || quad_dot(press->belt, press->belt) > 0;
    if (body_is_dynamic(&scene->bodies.at[body]) &&
        (fabric->stopped.count == 0 || fabric->stopped.at[fabric->stopped.count - 1] != body)) {
        SCENE_PUSH(scene, fabric->stopped, body);
    }
}

void report_presses(SoftIsland *island) {
    Scene *scene = island->scene;
    island->keys.count = 0;
    for (int list = 0; list < 2; list++) {
        for (uint32_t i = 0; i < island->watches[list].count; i++) {
            const Watch *watch = &island->watches[list].at[i];
            const Guest *guest = &island->guests.at[watch->guest];
            if (watch->press_count > 0 && (float)island->substep <= guest->until &&
                is_on_surfaces(scene, couple_name(watch->key))) {
                SCENE_PUSH(scene, island->keys, watch->key);
            }
            if (watch->last_press > 0) {
                note_push(island, watch);
            }
        }
    }
    if (scene_allocated(
            scene, sort_unique_keys(&scene->work.allocator, &island->keys, &island->spare_keys))) {
        for (uint32_t i = 0; i < island->keys.count; i++) {
            report_touch(island, find_watch(island, island->keys.at[i]));
        }
    }
}
