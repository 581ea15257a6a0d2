// What a change between steps does to the soft bodies that it concerns.
#include "world/body_change.h"
#include "world/facet_probe.h"
#include "world/soft.h"

#include "scene/sleep.h"
#include "soft/surface.h"

// Its particles are one island, so any that can move will do. One that has just been enabled is not
// yet part of that, and so it takes two.
void stir_soft(Scene *scene, uint32_t soft) {
    const SoftRun run = scene->soft_bodies.at[soft].particles;
    for (uint32_t i = 0, stirred = 0; i < run.count && stirred < 2; i++) {
        const uint32_t body = scene->particles.at[run.first + i];
        if (body != NONE && scene->bodies.at[body].enabled &&
            body_is_dynamic(&scene->bodies.at[body])) {
            wake_body(scene, body);
            scene->bodies.at[body].rest_time = 0;
            stirred++;
        }
    }
}

uint32_t soft_with_facet(const Scene *scene, uint32_t facet) {
    uint32_t low = 0;
    for (uint32_t high = scene->soft_bodies.count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(scene->soft_bodies.at[middle].facets.first <= facet ? &low : &high) = middle;
    }
    return low;
}

uint32_t corner_bodies(const Scene *scene, uint32_t facet, uint32_t bodies[FACET_CORNERS]) {
    return facet_bodies(scene, soft_with_facet(scene, facet), facet, bodies);
}

// Whether a touch's party, marked as in SoftTouch.other, is one of those meant.
typedef bool PartyTest(const Scene *scene, uint32_t party, const void *meant);

static void stir_party(Scene *scene, uint32_t party) {
    if (party & OTHER_FACET) {
        stir_soft(scene, soft_with_facet(scene, party & ~OTHER_FACET));
    } else {
        stir_body(scene, scene->pieces.at[party].body);
    }
}

static void end_touches(Scene *scene, PartyTest *is_meant, const void *meant) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->soft_touches.count; i++) {
        const SoftTouch *touch = &scene->soft_touches.at[i];
        if (is_meant(scene, touch->facet | OTHER_FACET, meant) ||
            is_meant(scene, touch->other, meant)) {
            stir_party(scene, touch->facet | OTHER_FACET);
            stir_party(scene, touch->other);
        } else {
            scene->soft_touches.at[kept++] = *touch;
        }
    }
    scene->soft_touches.count = kept;
}

static bool is_in_run(const Scene *scene, uint32_t party, const void *meant) {
    (void)scene;
    const SoftRun *facets = meant;
    return (party & OTHER_FACET) && (party & ~OTHER_FACET) - facets->first < facets->count;
}

static bool is_piece_of(const Scene *scene, uint32_t party, const void *meant) {
    return !(party & OTHER_FACET) && scene->pieces.at[party].body == *(const uint32_t *)meant;
}

static bool has_corner(const Scene *scene, uint32_t party, const void *meant) {
    const BodyProfile *particle = meant;
    if (!is_in_run(scene, party, &scene->soft_bodies.at[particle->soft].facets)) {
        return false;
    }
    bool found = false;
    for (uint32_t k = 0; k < FACET_CORNERS; k++) {
        found |= scene->facets.at[party & ~OTHER_FACET].corner[k] == particle->place;
    }
    return found;
}

void end_soft_touches(Scene *scene, uint32_t body) {
    if (scene->bodies.at[body].particle) {
        end_touches(scene, has_corner, &scene->profiles.at[body]);
    } else if (scene->bodies.at[body].first_piece != NONE) {
        end_touches(scene, is_piece_of, &body);
    }
}

void end_facet_touches(Scene *scene, SoftRun facets) {
    end_touches(scene, is_in_run, &facets);
}

typedef struct Neighborhood {
    Scene *scene;
    uint32_t piece;
} Neighborhood;

static bool stir_if_near(void *context, uint32_t facet) {
    const Neighborhood *near = context;
    Scene *scene = near->scene;
    const uint32_t soft = soft_with_facet(scene, facet);
    if (filters_agree(scene->pieces.at[near->piece].filter, scene->soft_bodies.at[soft].filter)) {
        const double reach = 2 * scene->settings.method.contact_margin;
        const DVec center = scene->placements.at[near->piece].center;
        const Figure own = piece_seen_from(scene, near->piece, center);
        FigureRoom room;
        const Figure surface = facet_seen_from(scene, facet, center, &room);
        if (find_parting(&own, &surface, reach).gap <= reach) {
            stir_soft(scene, soft);
        }
    }
    return true;
}

void wake_nearby(Scene *scene, uint32_t body) {
    wake_touching(scene, body);
    if (scene->facets.count == 0 || !scene->bodies.at[body].enabled) {
        return;
    }
    const float reach = 2 * (float)scene->settings.method.contact_margin;
    FOR_EACH_PIECE (scene, body, piece) {
        if (!piece_has(scene, piece, PIECE_SENSOR)) {
            query_facets(scene, box_grown(scene->placements.at[piece].fat, reach), stir_if_near,
                         &(Neighborhood){scene, piece});
        }
    }
}
