#include "soft/links.h"

enum {
    LINK_COLORS = 63, // a link that finds none free has a batch to itself
    BATCH_LISTS_OF_LINKS = 2 + LINK_FIELDS,
};

// Leaves the links in `keys`, sorted by colour.
static bool color_links(Scene *scene, uint32_t slot) {
    const SoftBody *soft = &scene->soft_bodies.at[slot];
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
        if (link_is_working(scene, slot, index)) {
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
        if (color_links(scene, soft)) {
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

// Less than this share of a length is only rounding.
static const float least_forgiven = 0x1p-16F;

// A link across a crushed cell would hold it so.
static bool only_pulls(const SoftLink *link, const bool *crushed) {
    return link->tether || (crushed[link->end[0]] && crushed[link->end[1]]);
}

void load_links(Scene *scene, uint32_t soft, const Pace *pace) {
    const Fabrics *fabrics = scene->fabrics;
    Fabric *fabric = &fabrics->of.at[soft];
    const SoftBody *record = &scene->soft_bodies.at[soft];
    const DVec *origins = fabrics->origins.at + record->particles.first;
    const float *inverse_masses = fabrics->inverse_masses.at + record->particles.first;
    const bool *crushed = fabrics->crushed.at + record->particles.first;
    const float kept = borne_share(record, pace, record->hz);
    const size_t lanes = fabrics->lanes;
    fabric->healing = false;
    FOR_EACH_IN (fabric->batches, batch) {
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
            const bool pulls = only_pulls(link, crushed);
            const float stretch = maxf(vec_length(span) - link->length, pulls ? 0 : -INFINITY);
            float forgiven = forgiven_error(stretch, kept * link->borne);
            forgiven = fabsf(forgiven) > least_forgiven * link->length ? forgiven : 0;
            const float first = inverse_masses[link->end[0]];
            field[LINK_SHORTEST * lanes] = pulls ? 0 : link->length + minf(forgiven, 0);
            field[LINK_LONGEST * lanes] = link->length + maxf(forgiven, 0);
            field[LINK_SHARE * lanes] = first / maxf(first + inverse_masses[link->end[1]], 1e-30F);
            field[LINK_LAST * lanes] = stretch - forgiven;
            field[LINK_RECOVERY * lanes] = pace_recovery(pace, forgiven);
            fabric->healing |= forgiven != 0;
        }
    }
}

LinkPass link_pass(const Scene *scene, uint32_t soft, const Pace *pace) {
    const Fabrics *fabrics = scene->fabrics;
    const SoftBody *record = &scene->soft_bodies.at[soft];
    const SoftRun batches = fabrics->of.at[soft].batches;
    const Response response = response_of(record->hz, record->damping, pace->h);
    return (LinkPass){fabrics->places.at + record->particles.first,
                      batch_data(fabrics, batches.first),
                      batches.count,
                      response,
                      most_give(pace, response),
                      fabrics->of.at[soft].healing};
}

float store_links(Scene *scene, uint32_t soft, const Pace *pace) {
    const Fabrics *fabrics = scene->fabrics;
    Fabric *fabric = &fabrics->of.at[soft];
    const SoftBody *record = &scene->soft_bodies.at[soft];
    const Quad *places = fabrics->places.at + record->particles.first;
    const float *inverse_masses = fabrics->inverse_masses.at + record->particles.first;
    const size_t lanes = fabrics->lanes;
    float most = 0;
    double held = 0;
    FOR_EACH_IN (fabric->batches, batch) {
        const uint32_t *links = fabrics->batched.at + batch * lanes;
        for (size_t lane = 0; lane < lanes && (lane == 0 || links[lane] != links[0]); lane++) {
            SoftLink *link = &scene->links.at[links[lane]];
            const float *field = batch_data(fabrics, batch) + lane + 2 * lanes;
            const Quad first = {field[LINK_SPAN * lanes], field[(LINK_SPAN + 1) * lanes],
                                DIMENSIONS > 2 ? field[(LINK_SPAN + 2) * lanes] : 0, 0};
            const Quad span = first + (places[link->end[1]] - places[link->end[0]]);
            const float length = sqrtf(quad_dot(span, span));
            link->borne =
                length - clampf(length, field[LINK_SHORTEST * lanes], field[LINK_LONGEST * lanes]);
            most = maxf(most, fabsf(link->borne));
            held += link->borne * link->borne /
                    (inverse_masses[link->end[0]] + inverse_masses[link->end[1]]);
        }
    }
    const float stiffness = response_of(record->hz, 0, pace->h).stiffness;
    held *= stiffness / (2.0 * pace->h * pace->h);
    fabric->held_energy += held;
    fabric->spring_energy = held * (1 - stiffness);
    return stiffness * most / fabric->mean_link;
}
