#include "soft/links.h"

enum {
    LINK_COLORS = 63, // a link that finds none free has a batch to itself
    BATCH_LISTS_OF_LINKS = 2 + LINK_FIELDS,
};

static bool is_working(const Scene *scene, const SoftBody *soft, const SoftLink *link) {
    const Body *a = live_particle(scene, soft->particles.first + link->end[0]);
    const Body *b = live_particle(scene, soft->particles.first + link->end[1]);
    return a && b && (body_is_dynamic(a) || body_is_dynamic(b));
}

// Leaves the links in `keys`, sorted by colour.
static bool color_links(Scene *scene, const SoftBody *soft) {
    KeyArray *used = &scene->scratch.spare_keys;
    KeyArray *keys = &scene->scratch.keys;
    keys->count = 0;
    if (!SCENE_RESIZE(scene, *used, (size_t)soft->particles.count + 1) ||
        !SCENE_RESERVE(scene, *keys, soft->links.count)) {
        return false;
    }
    memset(used->at, 0, used->count * sizeof *used->at);
    FOR_EACH_IN (soft->links, index) {
        const SoftLink *link = &scene->links.at[index];
        if (is_working(scene, soft, link)) {
            const uint64_t open =
                ~(used->at[link->end[0]] | used->at[link->end[1]]) | UINT64_C(1) << LINK_COLORS;
            used->at[link->end[0]] |= open & -open;
            used->at[link->end[1]] |= open & -open;
            keys->at[keys->count++] = key_of((uint32_t)__builtin_ctzll(open), index);
        }
    }
    return scene_sort(scene, keys);
}

// Spare lanes repeat the first.
static void batch_colors(Scene *scene, const KeyArray *keys) {
    Fabrics *fabrics = scene->fabrics;
    for (uint32_t next = 0; next < keys->count;) {
        const uint64_t first = keys->at[next++];
        SCENE_PUSH(scene, fabrics->batched, key_low(first));
        for (uint32_t lane = 1; lane < fabrics->lanes; lane++) {
            const bool joins = next < keys->count && key_high(keys->at[next]) == key_high(first) &&
                               key_high(first) < LINK_COLORS;
            const uint32_t link = key_low(joins ? keys->at[next++] : first);
            SCENE_PUSH(scene, fabrics->batched, link);
        }
    }
}

bool batch_links(Scene *scene) {
    Fabrics *fabrics = scene->fabrics;
    fabrics->batched.count = 0;
    for (uint32_t soft = 0; soft < fabrics->of.count; soft++) {
        const uint32_t first = fabrics->batched.count / fabrics->lanes;
        if (color_links(scene, &scene->soft_bodies.at[soft])) {
            batch_colors(scene, &scene->scratch.keys);
        }
        fabrics->of.at[soft].batches =
            (SoftRun){first, fabrics->batched.count / fabrics->lanes - first};
    }
    return !scene_failed(scene) &&
           SCENE_RESIZE(scene, fabrics->link_data,
                        (size_t)fabrics->batched.count * BATCH_LISTS_OF_LINKS + 1);
}

static float *batch_data(const Fabrics *fabrics, uint32_t batch) {
    return fabrics->link_data.at + (size_t)batch * fabrics->lanes * BATCH_LISTS_OF_LINKS;
}

void load_links(Scene *scene, uint32_t soft, const Pace *pace) {
    const Fabrics *fabrics = scene->fabrics;
    const SoftBody *record = &scene->soft_bodies.at[soft];
    const DVec *origins = fabrics->origins.at + record->particles.first;
    const float *inverse_masses = fabrics->inverse_masses.at + record->particles.first;
    const Response response = response_of(record->hz, record->damping, pace->h);
    const float kept = borne_share(record, pace, response);
    const size_t lanes = fabrics->lanes;
    FOR_EACH_IN (fabrics->of.at[soft].batches, batch) {
        for (size_t lane = 0; lane < lanes; lane++) {
            const SoftLink *link = &scene->links.at[fabrics->batched.at[batch * lanes + lane]];
            float *data = batch_data(fabrics, batch) + lane;
            for (size_t side = 0; side < 2; side++) {
                const uint32_t offset = link->end[side] * (uint32_t)sizeof(Quad);
                memcpy(data + side * lanes, &offset, sizeof offset);
            }
            float *field = data + 2 * lanes;
            const Vec span = vec_from(dvec_sub(origins[link->end[1]], origins[link->end[0]]));
            FOR_EACH_AXIS (axis) {
                field[(LINK_SPAN + (size_t)axis) * lanes] = vec_at(span, axis);
            }
            const float least = link->tether ? 0 : -INFINITY;
            const float stretch = vec_length(span) - link->length;
            const float forgiven = forgiven_error(maxf(stretch, least), kept * link->borne);
            const float first = inverse_masses[link->end[0]];
            field[LINK_REST * lanes] = link->length + forgiven;
            field[LINK_RECOVERY * lanes] =
                pace_recovery(pace, forgiven) *
                recovery_under(response.stiffness * link->borne / link->length);
            field[LINK_SHARE * lanes] = first / maxf(first + inverse_masses[link->end[1]], 1e-30F);
            field[LINK_LEAST * lanes] = least;
            field[LINK_LAST * lanes] = stretch - forgiven;
        }
    }
}

LinkPass link_pass(const Scene *scene, uint32_t soft, const Pace *pace, uint32_t substep) {
    const Fabrics *fabrics = scene->fabrics;
    const SoftBody *record = &scene->soft_bodies.at[soft];
    const SoftRun batches = fabrics->of.at[soft].batches;
    return (LinkPass){fabrics->places.at + record->particles.first,
                      batch_data(fabrics, batches.first), batches.count, (float)(substep + 1),
                      response_of(record->hz, record->damping, pace->h)};
}

float store_links(Scene *scene, uint32_t soft, const Pace *pace) {
    const Fabrics *fabrics = scene->fabrics;
    const Quad *places = fabrics->places.at + scene->soft_bodies.at[soft].particles.first;
    const size_t lanes = fabrics->lanes;
    float most = 0;
    FOR_EACH_IN (fabrics->of.at[soft].batches, batch) {
        for (size_t lane = 0; lane < lanes; lane++) {
            SoftLink *link = &scene->links.at[fabrics->batched.at[batch * lanes + lane]];
            const float *field = batch_data(fabrics, batch) + lane + 2 * lanes;
            const Quad first = {field[LINK_SPAN * lanes], field[(LINK_SPAN + 1) * lanes],
                                DIMENSIONS > 2 ? field[(LINK_SPAN + 2) * lanes] : 0, 0};
            const Quad span = first + (places[link->end[1]] - places[link->end[0]]);
            const float rest =
                field[LINK_REST * lanes] - (float)pace->substeps * field[LINK_RECOVERY * lanes];
            link->borne = maxf(sqrtf(quad_dot(span, span)) - rest, field[LINK_LEAST * lanes]);
            most = maxf(most, fabsf(link->borne));
        }
    }
    return most / fabrics->of.at[soft].mean_link;
}
