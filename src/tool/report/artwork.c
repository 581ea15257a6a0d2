#include "tool/report/artwork.h"

#include "tool/report/pen.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    STEPS_ACROSS_SMALLEST = 200, // how finely lengths are kept
    SPACINGS_A_FEATURE = 4,      // what counts as the smallest part of a soft body
    BYTES_A_LOOK = 200,          // besides its paths
    MOST_TRIANGLES = 100000,     // of all 3D surfaces
};

typedef struct Studio {
    const Scenario *scenario;
    Artwork *artwork;
    const Hand *hand;
    double share;          // for a Pen
    ARRAY(Extent) extents; // of each body's shapes
    // The ends of the joints on each body, as linked lists. Joint j has ends 2j (a) and 2j + 1 (b).
    IndexArray first_end, next_end;
    ARRAY(bool) moves;
    IndexArray look_slots; // a hash table of looks
    size_t name_bytes;
    uint32_t most_facets; // of soft bodies
} Studio;

// The world comes after the bodies.
static uint32_t slot_of(const Scenario *scenario, uint32_t body) {
    return body == SCENARIO_NONE ? scenario->bodies.count : body;
}

static bool fill(IndexArray *array, size_t count) {
    if (!ARRAY_RESIZE(&default_allocator, *array, count + 1)) {
        return false;
    }
    memset(array->at, 0xff, array->count * sizeof *array->at);
    return true;
}

static bool survey(Studio *studio) {
    const Scenario *scenario = studio->scenario;
    const uint32_t count = scenario->bodies.count;
    if (!ARRAY_RESIZE(&default_allocator, studio->extents, count + 1) ||
        !ARRAY_RESIZE(&default_allocator, studio->moves, count + 1) ||
        !fill(&studio->first_end, count) ||
        !fill(&studio->next_end, 2 * (size_t)scenario->joints.count)) {
        return false;
    }
    for (uint32_t i = 0; i <= count; i++) {
        studio->extents.at[i] = extent_empty();
        studio->moves.at[i] = i < count && scenario->bodies.at[i].def.type != PHYSIM_BODY_STATIC;
    }
    double smallest = 1;
    for (uint32_t i = 0; i < scenario->shapes.count; i++) {
        const ScenarioShape *shape = &scenario->shapes.at[i];
        const Extent extent = studio->hand->measure(shape);
        studio->extents.at[shape->body] = extent_join(studio->extents.at[shape->body], extent);
        const PhysimVec3 sides = extent_sides(extent);
        const double narrowest =
            dmin(dmin(sides.x, sides.y), scenario->dimensions == 3 ? sides.z : INFINITY);
        smallest = dmin(smallest, studio->hand->is_solid(shape) ? narrowest : extent_size(extent));
    }
    for (uint32_t i = 0; i < scenario->soft_bodies.count; i++) {
        smallest = dmin(smallest, SPACINGS_A_FEATURE *
                                      DEF_OF(scenario, &scenario->soft_bodies.at[i], spacing));
    }
    double *scale = &studio->artwork->scale;
    for (*scale = 1000; *scale * smallest < STEPS_ACROSS_SMALLEST && *scale < 1e9;) {
        *scale *= 10;
    }
    for (uint32_t i = 0; i < scenario->events.count; i++) {
        const ScenarioEvent *event = &scenario->events.at[i];
        if (event->target == EVENT_BODY && (event->has_position || event->has_angle)) {
            studio->moves.at[event->index] = true;
        }
    }
    for (uint32_t end = 0; end < 2 * scenario->joints.count; end++) {
        const ScenarioJoint *joint = &scenario->joints.at[end / 2];
        const uint32_t body = end % 2 ? joint->b : joint->a;
        if (joint->def.type != PHYSIM_JOINT_GEAR && !scenario_soft_of(scenario, body)) {
            uint32_t *first = &studio->first_end.at[slot_of(scenario, body)];
            studio->next_end.at[end] = *first;
            *first = end;
        }
    }
    return true;
}

static Layer layer_of(const Studio *studio, const ScenarioShape *shape) {
    if (DEF_OF(studio->scenario, shape, sensor)) {
        return LAYER_SENSOR;
    }
    return studio->hand->is_solid(shape) ? LAYER_SOLID : LAYER_LINE;
}

const char *shape_colour(const Scenario *scenario, const ScenarioShape *shape) {
    return shape->annotation.color ? shape->annotation.color
                                   : scenario->bodies.at[shape->body].annotation.color;
}

static void draw_layer(Studio *studio, uint32_t slot, Layer layer) {
    const Scenario *scenario = studio->scenario;
    Artwork *artwork = studio->artwork;
    Pen pen = {&artwork->paths, artwork->scale, artwork->thin, .share = studio->share};
    const ScenarioBody *body = slot < scenario->bodies.count ? &scenario->bodies.at[slot] : NULL;
    for (uint32_t i = 0; body && i < body->shape_count; i++) {
        const ScenarioShape *shape = &scenario->shapes.at[body->first_shape + i];
        if (!thinning_keeps(pen.thin, i)) {
            pen.thinned = true;
        } else if (layer == LAYER_GUIDE) {
            studio->hand->one_way(&pen, shape);
        } else if (layer_of(studio, shape) == layer && !shape_colour(scenario, shape)) {
            studio->hand->shape(&pen, shape);
        }
    }
    uint32_t end = layer == LAYER_GUIDE ? studio->first_end.at[slot] : SCENARIO_NONE;
    for (uint32_t i = 0; end != SCENARIO_NONE; i++, end = studio->next_end.at[end]) {
        const ScenarioJoint *joint = &scenario->joints.at[end / 2];
        if (thinning_keeps(pen.thin, i)) {
            studio->hand->joint(&pen, scenario, joint, end % 2,
                                studio->extents.at[slot_of(scenario, joint->b)]);
        }
    }
    text_add_char(&artwork->paths, '\0');
    artwork->simplified |= pen.thinned;
}

// Each is the digit of its layer and its colour, then its path, both ended by a zero byte. Another
// zero byte ends them all.
static void draw_patches(Studio *studio, uint32_t slot) {
    const Scenario *scenario = studio->scenario;
    Artwork *artwork = studio->artwork;
    Pen pen = {&artwork->paths, artwork->scale, artwork->thin, .share = studio->share};
    const ScenarioBody *body = slot < scenario->bodies.count ? &scenario->bodies.at[slot] : NULL;
    for (uint32_t i = 0; body && i < body->shape_count; i++) {
        const ScenarioShape *shape = &scenario->shapes.at[body->first_shape + i];
        const char *colour = shape_colour(scenario, shape);
        if (colour && thinning_keeps(pen.thin, i)) {
            text_printf(pen.path, "%d%s", (int)layer_of(studio, shape), colour);
            text_add_char(pen.path, '\0');
            studio->hand->shape(&pen, shape);
            text_add_char(pen.path, '\0');
        }
    }
    text_add_char(pen.path, '\0');
    artwork->simplified |= pen.thinned;
}

bool artwork_next_patch(const Artwork *artwork, size_t *at, Patch *patch) {
    const char *text = artwork->paths.at + *at;
    if (!*text) {
        return false;
    }
    *patch = (Patch){(Layer)(*text - '0'), text + 1, text + strlen(text) + 1};
    *at = (size_t)(patch->path - artwork->paths.at) + strlen(patch->path) + 1;
    return true;
}

// SCENARIO_NONE for lack of memory.
static uint32_t find_look(Studio *studio, uint32_t slot) {
    Artwork *artwork = studio->artwork;
    Look look = {.extent = studio->extents.at[slot]};
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        look.paths[layer] = artwork->paths.length;
        draw_layer(studio, slot, (Layer)layer);
    }
    look.patches = artwork->paths.length;
    draw_patches(studio, slot);
    if (artwork->paths.failed) {
        return SCENARIO_NONE;
    }
    const char *drawn = artwork->paths.at + look.paths[0];
    const size_t length = artwork->paths.length - look.paths[0];
    IndexArray *slots = &studio->look_slots;
    size_t at = (size_t)(XXH64(drawn, length, 0) % slots->count);
    for (; slots->at[at] != SCENARIO_NONE; at = (at + 1) % slots->count) {
        if (memcmp(artwork->paths.at + artwork->looks.at[slots->at[at]].paths[0], drawn, length) ==
            0) {
            text_cut(&artwork->paths, look.paths[0]);
            return slots->at[at];
        }
    }
    slots->at[at] = artwork->looks.count;
    return ARRAY_PUSH(&default_allocator, artwork->looks, look) ? slots->at[at] : SCENARIO_NONE;
}

static bool add_figure(Studio *studio, uint32_t slot) {
    Artwork *artwork = studio->artwork;
    Figure figure = {.body = SCENARIO_NONE, .look = find_look(studio, slot)};
    figure.start.rotation.w = artwork->dimensions == 3;
    if (slot < studio->scenario->bodies.count) {
        const ScenarioBody *body = &studio->scenario->bodies.at[slot];
        const BodyState state = scenario_first_state(studio->scenario, slot);
        figure.body = slot;
        figure.type = body->def.type;
        figure.start = pose_from(artwork->dimensions, state.numbers);
        studio->name_bytes += body->name ? strlen(body->name) : 0;
    }
    artwork->figure_of.at[slot] = artwork->figures.count;
    return figure.look != SCENARIO_NONE && ARRAY_PUSH(&default_allocator, artwork->figures, figure);
}

static bool add_soft_figure(Studio *studio, const SoftFigure *soft) {
    const Scenario *scenario = studio->scenario;
    const ScenarioSoft *own = &scenario->soft_bodies.at[soft->soft];
    Artwork *artwork = studio->artwork;
    Figure figure = {own->first_particle, artwork->looks.count, PHYSIM_BODY_DYNAMIC,
                     .start.rotation.w = artwork->dimensions == 3};
    Extent extent = extent_empty();
    for (uint32_t i = 0; i < soft->point_count; i++) {
        const BodyState state =
            scenario_first_state(scenario, artwork->soft.points.at[soft->first_point + i].body);
        const PhysimVec3 point = pose_from(artwork->dimensions, state.numbers).position;
        figure.start.position =
            vec3_add_scaled(figure.start.position, 1.0 / soft->point_count, point);
        extent = extent_join(extent, extent_around(point, DEF_OF(scenario, own, radius)));
    }
    for (uint32_t i = 0; i < own->particle_count; i++) {
        artwork->figure_of.at[own->first_particle + i] = artwork->figures.count;
    }
    Look look = {.patches = artwork->paths.length,
                 .extent = {vec3_sub(extent.low, figure.start.position),
                            vec3_sub(extent.high, figure.start.position)}};
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        look.paths[layer] = artwork->paths.length;
    }
    text_add_char(&artwork->paths, '\0');
    studio->name_bytes += strlen(own->name);
    artwork->simplified |= soft->coarse;
    return !artwork->paths.failed && ARRAY_PUSH(&default_allocator, artwork->looks, look) &&
           ARRAY_PUSH(&default_allocator, artwork->figures, figure);
}

static uint32_t soft_point_of(const Studio *studio, uint32_t body) {
    return scenario_soft_of(studio->scenario, body) ? studio->artwork->soft.point_of.at[body]
                                                    : SCENARIO_NONE;
}

static bool add_link(Studio *studio, uint32_t joint, uint32_t a, PhysimVec3 on_a, uint32_t b,
                     PhysimVec3 on_b) {
    const uint32_t *figure_of = studio->artwork->figure_of.at;
    const Link link = {
        {figure_of[slot_of(studio->scenario, a)], figure_of[slot_of(studio->scenario, b)]},
        {on_a, on_b},
        joint,
        {soft_point_of(studio, a), soft_point_of(studio, b)}};
    return link.figures[0] == SCENARIO_NONE || link.figures[1] == SCENARIO_NONE ||
           ARRAY_PUSH(&default_allocator, studio->artwork->links, link);
}

#define POINT_OF(scenario, joint, member)                                                          \
    ((scenario)->dimensions == 3 ? (joint)->def3.member : vec2_in_space((joint)->def.member))

static bool add_links(Studio *studio) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < studio->scenario->joints.count; i++) {
        const ScenarioJoint *joint = &studio->scenario->joints.at[i];
        const PhysimVec3 on_a = POINT_OF(studio->scenario, joint, anchor_a);
        const PhysimVec3 on_b = POINT_OF(studio->scenario, joint, anchor_b);
        if (joint->def.type == PHYSIM_JOINT_DISTANCE && thinning_keeps(studio->artwork->thin, i)) {
            ok = add_link(studio, i, joint->a, on_a, joint->b, on_b);
        } else if (joint->def.type == PHYSIM_JOINT_PULLEY &&
                   thinning_keeps(studio->artwork->thin, i)) {
            const PhysimVec3 ground_a = POINT_OF(studio->scenario, joint, ground_a);
            const PhysimVec3 ground_b = POINT_OF(studio->scenario, joint, ground_b);
            ok = add_link(studio, i, joint->a, on_a, SCENARIO_NONE, ground_a) &&
                 add_link(studio, i, SCENARIO_NONE, ground_a, SCENARIO_NONE, ground_b) &&
                 add_link(studio, i, joint->b, on_b, SCENARIO_NONE, ground_b);
        }
    }
    return ok;
}

static bool draw(Studio *studio) {
    Artwork *artwork = studio->artwork;
    const uint32_t count = studio->scenario->bodies.count;
    text_cut(&artwork->paths, 0);
    artwork->looks.count = artwork->figures.count = artwork->links.count = 0;
    studio->name_bytes = 0;
    bool ok =
        fill(&artwork->figure_of, count) && fill(&studio->look_slots, 2 * (size_t)count + 2) &&
        soft_figures_make(studio->scenario, artwork->thin, studio->most_facets, &artwork->soft);
    for (int pass = 0; pass < 2; pass++) {
        artwork->moving = artwork->figures.count;
        for (uint32_t slot = 0, seen = 0; ok && slot <= count; slot++) {
            if (studio->moves.at[slot] == (pass == 0) &&
                (slot < scenario_rigid_count(studio->scenario) || slot == count) &&
                (thinning_keeps(artwork->thin, seen++) || slot == count)) {
                ok = add_figure(studio, slot);
            }
        }
        for (uint32_t i = 0; ok && pass == 0 && i < artwork->soft.list.count; i++) {
            ok = add_soft_figure(studio, &artwork->soft.list.at[i]);
        }
    }
    return ok && add_links(studio);
}

static size_t cost(const Studio *studio, ArtworkBudget budget) {
    const Artwork *artwork = studio->artwork;
    return artwork->paths.length + (size_t)artwork->looks.count * BYTES_A_LOOK +
           studio->name_bytes +
           ((size_t)artwork->figures.count + artwork->links.count +
            artwork->soft.corners.count / artwork->dimensions / 4) *
               budget.bytes_a_figure;
}

bool artwork_create(const Scenario *scenario, ArtworkBudget budget, Artwork *artwork,
                    Error *error) {
    *artwork = (Artwork){.dimensions = scenario->dimensions, .thin = 1};
    Studio studio = {.scenario = scenario,
                     .artwork = artwork,
                     .hand = &hand_2d,
                     .most_facets = budget.soft_facets};
    if (scenario->dimensions == 3) {
        studio.hand = &hand_3d;
        studio.share = sketch_share(scenario, MOST_TRIANGLES);
    }
    bool ok = survey(&studio) && draw(&studio);
    while (ok && cost(&studio, budget) > budget.bytes && artwork->thin < 1U << 16) {
        artwork->thin += artwork->thin / 2 + 1;
        ok = draw(&studio);
    }
    ARRAY_FREE(&default_allocator, studio.extents);
    ARRAY_FREE(&default_allocator, studio.first_end);
    ARRAY_FREE(&default_allocator, studio.next_end);
    ARRAY_FREE(&default_allocator, studio.moves);
    ARRAY_FREE(&default_allocator, studio.look_slots);
    return ok || error_no_memory(error);
}

void artwork_free(Artwork *artwork) {
    text_free(&artwork->paths);
    ARRAY_FREE(&default_allocator, artwork->looks);
    ARRAY_FREE(&default_allocator, artwork->figures);
    ARRAY_FREE(&default_allocator, artwork->links);
    soft_figures_free(&artwork->soft);
    ARRAY_FREE(&default_allocator, artwork->figure_of);
}

Extent figure_extent(const Artwork *artwork, uint32_t figure, Pose pose, PhysimMat3 turn) {
    return extent_placed(artwork_extent(artwork, figure), mat3_mul(turn, pose_turn(pose)),
                         mat3_times(turn, pose.position));
}
