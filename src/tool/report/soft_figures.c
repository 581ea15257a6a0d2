#include "tool/report/soft_figures.h"

#include "tool/report/pen.h"

#include <string.h>

enum {
    FEWEST_EDGES = 32, // that a line is cut down to
};

// One soft body at a time. Its particles count from its first.
typedef struct Cutting {
    const Scenario *scenario;
    const ScenarioSoft *soft;
    IndexArray corners;  // of the facets that are drawn
    IndexArray stand_in; // for each particle: itself, one nearby, or SCENARIO_NONE
    IndexArray spare;
    Sketch sketch;
    ARRAY(bool) jointed; // for each body
} Cutting;

static bool clear_to_none(IndexArray *array, size_t count) {
    if (!ARRAY_RESERVE(&default_allocator, *array, count + 1)) {
        return false;
    }
    array->count = (uint32_t)count;
    memset(array->at, 0xff, count * sizeof *array->at);
    return true;
}

static bool add_index(IndexArray *array, uint32_t index) {
    return ARRAY_PUSH(&default_allocator, *array, index);
}

// Follows the line, or each loop, from its lowest particle, and joins each `stride` edges into one.
static bool cut_lines(Cutting *cutting, uint32_t stride) {
    const ScenarioSoft *soft = cutting->soft;
    bool ok = clear_to_none(&cutting->spare, soft->particle_count);
    uint32_t *next = cutting->spare.at, *stand_in = cutting->stand_in.at;
    for (uint32_t i = 0; ok && i < soft->facet_count; i++) {
        next[soft->facets[i].corners[0]] = soft->facets[i].corners[1];
    }
    for (uint32_t first = 0; ok && first < soft->particle_count; first++) {
        for (uint32_t at = first; ok && next[at] != SCENARIO_NONE;) {
            const uint32_t from = at;
            for (uint32_t k = 0; k < stride && next[at] != SCENARIO_NONE; k++) {
                const uint32_t to = next[at];
                next[at] = SCENARIO_NONE;
                stand_in[at] = from;
                at = to;
            }
            stand_in[at] = at;
            ok = add_index(&cutting->corners, from) && add_index(&cutting->corners, at);
        }
    }
    return ok;
}

static PhysimVec3 rest_position(const Cutting *cutting, uint32_t particle) {
    return cutting->scenario->bodies.at[cutting->soft->first_particle + particle]
        .def3.state.position;
}

// Each of the sketch's points becomes the particle that is nearest to it.
static bool adopt_sketch(Cutting *cutting) {
    const Sketch *sketch = &cutting->sketch;
    bool ok = !sketch->failed && clear_to_none(&cutting->spare, sketch->points.count);
    uint32_t *nearest = cutting->spare.at, *stand_in = cutting->stand_in.at;
    for (uint32_t i = 0; ok && i < cutting->stand_in.count; i++) {
        const uint32_t point = sketch->point_of.at[i];
        const PhysimVec3 place = sketch->points.at[point];
        if (stand_in[i] != SCENARIO_NONE &&
            (nearest[point] == SCENARIO_NONE ||
             vec3_distance(rest_position(cutting, i), place) <
                 vec3_distance(rest_position(cutting, nearest[point]), place))) {
            nearest[point] = i;
        }
    }
    for (uint32_t i = 0; ok && i < cutting->stand_in.count; i++) {
        stand_in[i] = stand_in[i] == SCENARIO_NONE ? stand_in[i] : nearest[sketch->point_of.at[i]];
    }
    cutting->corners.count = 0;
    for (uint32_t i = 0; ok && i < 3 * sketch->faces.count; i++) {
        ok = add_index(&cutting->corners, nearest[sketch->faces.at[i / 3].corners[i % 3]]);
    }
    return ok;
}

static bool cut_triangles(Cutting *cutting, double share) {
    const ScenarioSoft *soft = cutting->soft;
    bool ok = true;
    for (uint32_t i = 0; ok && i < 3 * soft->facet_count; i++) {
        const uint32_t corner = soft->facets[i / 3].corners[i % 3];
        cutting->stand_in.at[corner] = corner;
        ok = add_index(&cutting->corners, corner);
    }
    if (!ok || share >= 1) {
        return ok;
    }
    Points rest = {0};
    ok = ARRAY_RESIZE(&default_allocator, rest, soft->particle_count);
    for (uint32_t i = 0; ok && i < rest.count; i++) {
        rest.at[i] = rest_position(cutting, i);
    }
    const Physim3ShapeDef mesh = {.type = PHYSIM3_SHAPE_MESH,
                                  .vertices = rest.at,
                                  .vertex_count = rest.count,
                                  .triangles = cutting->corners.at,
                                  .triangle_count = soft->facet_count};
    cutting->sketch.coarse = false;
    if (ok) {
        sketch_shape(&cutting->sketch, &mesh, share);
    }
    ARRAY_FREE(&default_allocator, rest);
    return ok && (!cutting->sketch.coarse || adopt_sketch(cutting));
}

static bool add_points(Cutting *cutting, SoftFigure *figure, SoftFigures *figures) {
    const uint32_t first = cutting->soft->first_particle, count = cutting->soft->particle_count;
    const ScenarioBody *particles = &cutting->scenario->bodies.at[first];
    uint32_t *stand_in = cutting->stand_in.at, *point_of = &figures->point_of.at[first];
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        const bool pinned = particles[i].def.type != PHYSIM_BODY_DYNAMIC;
        if (stand_in[i] == i ||
            (stand_in[i] == SCENARIO_NONE && (pinned || cutting->jointed.at[first + i]))) {
            stand_in[i] = i;
            point_of[i] = figures->points.count;
            ok = ARRAY_PUSH(&default_allocator, figures->points, (SoftPoint){first + i, false});
        }
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        point_of[i] = stand_in[i] == SCENARIO_NONE ? SCENARIO_NONE : point_of[stand_in[i]];
        if (particles[i].def.type != PHYSIM_BODY_DYNAMIC) {
            figure->pinned = figures->points.at[point_of[i]].pinned = true;
        }
    }
    for (uint32_t i = 0; ok && i < cutting->corners.count; i++) {
        ok = add_index(&figures->corners, point_of[cutting->corners.at[i]]);
    }
    figure->point_count = figures->points.count - figure->first_point;
    figure->corner_count = figures->corners.count - figure->first_corner;
    return ok;
}

static bool add_figure(Cutting *cutting, uint32_t index, double share, SoftFigures *figures) {
    const ScenarioSoft *soft = cutting->soft = &cutting->scenario->soft_bodies.at[index];
    SoftFigure figure = {.soft = index,
                         .first_point = figures->points.count,
                         .first_corner = figures->corners.count,
                         .facet_size = soft->facets[0].corner_count};
    const double edges = dmax(share * soft->facet_count, FEWEST_EDGES);
    cutting->corners.count = 0;
    const bool ok =
        clear_to_none(&cutting->stand_in, soft->particle_count) &&
        (figure.facet_size == 2 ? cut_lines(cutting, (uint32_t)ceil(soft->facet_count / edges))
                                : cut_triangles(cutting, share)) &&
        add_points(cutting, &figure, figures);
    figure.coarse = figure.facet_size == 2 ? figure.corner_count < 2 * soft->facet_count
                                           : cutting->sketch.coarse;
    return ok && ARRAY_PUSH(&default_allocator, figures->list, figure);
}

static bool find_jointed(Cutting *cutting) {
    const Scenario *scenario = cutting->scenario;
    if (!ARRAY_RESIZE(&default_allocator, cutting->jointed, scenario->bodies.count)) {
        return false;
    }
    memset(cutting->jointed.at, 0, scenario->bodies.count * sizeof(bool));
    for (uint32_t end = 0; end < 2 * scenario->joints.count; end++) {
        const ScenarioJoint *joint = &scenario->joints.at[end / 2];
        const uint32_t body = end % 2 ? joint->b : joint->a;
        if (body != SCENARIO_NONE) {
            cutting->jointed.at[body] = true;
        }
    }
    return true;
}

static bool may_disable_particles(const Scenario *scenario) {
    bool may = false;
    for (uint32_t i = 0; i < scenario->events.count; i++) {
        const ScenarioEvent *event = &scenario->events.at[i];
        may |= event->has_enabled && !event->enabled &&
               (event->target == EVENT_ALL_BODIES ||
                (event->target == EVENT_BODY && scenario_soft_of(scenario, event->index)));
    }
    return may;
}

bool soft_figures_make(const Scenario *scenario, uint32_t thin, uint32_t most_facets,
                       SoftFigures *figures) {
    if (scenario->soft_bodies.count == 0) {
        return true;
    }
    double facets = 0;
    for (uint32_t i = 0; i < scenario->soft_bodies.count; i++) {
        facets += scenario->soft_bodies.at[i].facet_count;
    }
    figures->list.count = figures->points.count = figures->corners.count = 0;
    figures->perishable = may_disable_particles(scenario);
    Cutting cutting = {.scenario = scenario};
    bool ok = clear_to_none(&figures->point_of, scenario->bodies.count) && find_jointed(&cutting);
    for (uint32_t i = 0; ok && i < scenario->soft_bodies.count; i++) {
        ok = !thinning_keeps(thin, i) || add_figure(&cutting, i, most_facets / facets, figures);
    }
    ARRAY_FREE(&default_allocator, cutting.corners);
    ARRAY_FREE(&default_allocator, cutting.stand_in);
    ARRAY_FREE(&default_allocator, cutting.spare);
    ARRAY_FREE(&default_allocator, cutting.jointed);
    sketch_free(&cutting.sketch);
    return ok;
}

void soft_figures_free(SoftFigures *figures) {
    ARRAY_FREE(&default_allocator, figures->list);
    ARRAY_FREE(&default_allocator, figures->points);
    ARRAY_FREE(&default_allocator, figures->corners);
    ARRAY_FREE(&default_allocator, figures->point_of);
}
