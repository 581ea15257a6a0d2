// Surfaces in sensors. A crossing within a step is found by sliding the two back the way they came.
#include "world/facet_probe.h"
#include "world/soft.h"
#include "world/soft_events.h"

typedef struct SensorView {
    PhysimWorld *world;
    uint32_t sensor;
    Figure figure; // about the sensor's own centre
} SensorView;

static DVec shift_of(const Scene *scene, uint32_t body) {
    return dvec_from(packed_linear(scene->shifts.at[body]));
}

static DVec facet_shift(const Scene *scene, uint32_t facet) {
    uint32_t bodies[FACET_CORNERS];
    const uint32_t count = corner_bodies(scene, facet, bodies);
    DVec sum = {0};
    for (uint32_t k = 0; k < count; k++) {
        sum = dvec_add(sum, shift_of(scene, bodies[k]));
    }
    return dvec_over(sum, count);
}

static bool check_facet(void *context, uint32_t facet) {
    const SensorView *view = context;
    PhysimWorld *world = view->world;
    Scene *scene = &world->scene;
    const Piece *sensor = &scene->pieces.at[view->sensor];
    SoftPair pair = {.other = sensor->shape, .soft = soft_with_facet(scene, facet)};
    const Sighting *last =
        world->sightings.count > 0 ? &world->sightings.at[world->sightings.count - 1] : NULL;
    if (!filters_agree(sensor->filter, scene->soft_bodies.at[pair.soft].filter) ||
        (last && last->pair.other == pair.other && last->pair.soft == pair.soft &&
         last->rank < facet)) {
        return true;
    }
    const DVec center = scene->placements.at[view->sensor].center;
    const DVec back = dvec_sub(facet_shift(scene, facet), shift_of(scene, sensor->body));
    FigureRoom room;
    const Figure surface = facet_seen_from(scene, facet, center, &room);
    const bool seen = find_parting(&view->figure, &surface, 0).gap <= 0 ||
                      (scene->settings.method.ccd != PHYSIM_CCD_NONE && !dvec_is_zero(back) &&
                       !soft_pairs_contain(&scene->soft_overlaps, pair) &&
                       slide(&view->figure, back, &surface).fraction < 1);
    pair.body[SIDE_A] = body_id(scene, sensor->body);
    pair.body[SIDE_B] = body_id(scene, nearest_corner(scene, facet, center));
    return !seen || SCENE_PUSH(scene, world->sightings,
                               (Sighting){.pair = pair, .begins = true, .rank = facet});
}

static float farthest_particle_shift(const Scene *scene) {
    float farthest = 0;
    for (uint32_t i = 0; i < scene->shifted.count; i++) {
        const uint32_t body = scene->shifted.at[i];
        if (scene->bodies.at[body].particle) {
            farthest = maxf(farthest, vec_length(packed_linear(scene->shifts.at[body])));
        }
    }
    return farthest;
}

void update_soft_sensors(PhysimWorld *world) {
    Scene *scene = &world->scene;
    if (scene->sensors.count == 0 || scene->facets.count == 0 || scene_failed(scene)) {
        return;
    }
    const float margin = farthest_particle_shift(scene);
    world->sightings.count = 0;
    for (uint32_t i = 0; i < scene->sensors.count; i++) {
        const uint32_t sensor = scene->sensors.at[i];
        const Placement *placement = &scene->placements.at[sensor];
        if (scene->bodies.at[scene->pieces.at[sensor].body].enabled) {
            query_facets(
                scene, box_grown(placement->fat, margin), check_facet,
                &(SensorView){world, sensor, piece_seen_from(scene, sensor, placement->center)});
        }
    }
    replace_known_soft(world, &scene->soft_overlaps, PHYSIM_EVENT_SENSOR_BEGIN,
                       PHYSIM_EVENT_SENSOR_END);
}
