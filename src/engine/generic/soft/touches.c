#include "soft/touches.h"

#include "soft/press.h"
#include "soft/watches.h"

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

void note_blow(const SoftIsland *island, const Watch *watch, const Press *press, float speed) {
    const CoupleName name = couple_name(watch->key);
    SoftBlow blow = {.piece = name.other & OTHER_FACET ? NONE : name.other,
                     .time = (double)island->substep / island->pace.substeps,
                     .speed = speed,
                     .point = press_point(island, watch, press),
                     .normal = dvec_from(quad_vec(press->normal))};
    nearest_bodies(island->scene, name, &watch->couple, press->weight, blow.body);
    SCENE_PUSH(island->scene, watch_fabric(island, watch)->blows, blow);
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

void report_touches(SoftIsland *island) {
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

// Sleepers keep the touches that they fell asleep with.
void collect_touches(Scene *scene) {
    Fabrics *fabrics = scene->fabrics;
    fabrics->spare_touches.count = fabrics->pressed.count = 0;
    if (fabrics->awake.count == 0) {
        return;
    }
    uint32_t old = 0;
    for (uint32_t soft = 0; soft < fabrics->of.count; soft++) {
        Fabric *fabric = &fabrics->of.at[soft];
        const SoftRun facets = scene->soft_bodies.at[soft].facets;
        for (; old < scene->soft_touches.count &&
               scene->soft_touches.at[old].facet < facets.first + facets.count;
             old++) {
            if (!fabric->awake) {
                SCENE_PUSH(scene, fabrics->spare_touches, scene->soft_touches.at[old]);
            }
        }
        for (uint32_t i = 0; i < fabric->touches.count; i++) {
            SCENE_PUSH(scene, fabrics->spare_touches, fabric->touches.at[i]);
        }
        for (uint32_t i = 0; i < fabric->blows.count; i++) {
            SCENE_PUSH(scene, scene->step.soft_blows, fabric->blows.at[i]);
        }
        for (uint32_t i = 0; i < fabric->stopped.count; i++) {
            SCENE_PUSH(scene, fabrics->pressed, key_of(soft, fabric->stopped.at[i]));
        }
        fabric->touches.count = fabric->blows.count = fabric->stopped.count = 0;
    }
    const RawArray touches = fabrics->spare_touches.raw;
    fabrics->spare_touches.raw = scene->soft_touches.raw;
    scene->soft_touches.raw = touches;
    scene_sort(scene, &fabrics->pressed);
}
