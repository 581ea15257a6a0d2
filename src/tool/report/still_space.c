#include "tool/report/still_space.h"

#include "engine/common/sort.h"
#include "tool/report/pen.h"
#include "tool/report/still_soft.h"

#include <stdlib.h>

enum {
    MOST_TRIANGLES = 12000, // of all surfaces
    MOST_GUIDES = 200,
    LEAST_SHADED = 5, // pixels across
};

typedef enum Finish {
    FINISH_OUTLINE,
    FINISH_FAINT,
    FINISH_SOLID,
} Finish;

#define KEEP(easel, array, ...)                                                                    \
    ((easel)->sketch.failed |= !ARRAY_PUSH(&default_allocator, (easel)->array, __VA_ARGS__))

static int back_first(const void *left, const void *right) {
    const Layering *a = left, *b = right;
    ORDER_BY(a->depth, b->depth)
    ORDER_BY(a->index, b->index)
    ORDER_BY(a->owner, b->owner)
    return 0;
}

static void sort_layers(Layerings *layers) {
    if (layers->count > 1) {
        qsort(layers->at, layers->count, sizeof *layers->at, back_first);
    }
}

static int left_first(const void *left, const void *right) {
    const DVec *a = left, *b = right;
    ORDER_BY(a->x, b->x)
    ORDER_BY(a->y, b->y)
    return 0;
}

// Begins a path around the easel's pixels, by Andrew's monotone chain, and forgets them.
static void write_rim(const Panel *panel) {
    Easel *easel = panel->easel;
    const uint32_t count = easel->pixels.count;
    if (count > 1) {
        qsort(easel->pixels.at, count, sizeof(DVec), left_first);
    }
    easel->pixels.count = easel->rim.count = 0;
    for (uint32_t i = 0, kept = 1; i + 1 < 2 * count; i++) {
        const DVec next = easel->pixels.at[i < count ? i : 2 * count - 2 - i];
        kept = i == count ? easel->rim.count : kept;
        for (; easel->rim.count > kept; easel->rim.count--) {
            const DVec *end = &easel->rim.at[easel->rim.count - 1];
            if (dvec_cross(dvec_sub(*end, end[-1]), dvec_sub(next, end[-1])) > 0) {
                break;
            }
        }
        KEEP(easel, rim, next);
    }
    fputs("<path d=\"", panel->stream);
    for (uint32_t i = 0; i + 1 < easel->rim.count; i++) {
        panel_write(panel, i == 0 ? "M" : "L", easel->rim.at[i]);
    }
    fputs(easel->rim.count > 1 ? "Z\"" : "\"", panel->stream);
}

// From 0 for a face that is turned from the light to 1 for one that faces it.
static double light_on(PhysimVec3 normal) {
    return 0.5 + 0.5 * vec3_dot(normal, vec3_unit((PhysimVec3){-0.35, 0.8, 0.5}));
}

static PhysimVec3 normal_of(const Sketch *sketch, uint32_t face) {
    const uint32_t *corners = sketch->faces.at[face].corners;
    const PhysimVec3 *at = sketch->points.at;
    return vec3_unit(vec3_cross(vec3_sub(at[corners[1]], at[corners[0]]),
                                vec3_sub(at[corners[2]], at[corners[0]])));
}

static void keep_corners(const Panel *panel, uint32_t face) {
    const Sketch *sketch = &panel->easel->sketch;
    for (int k = 0; k < 3; k++) {
        KEEP(panel->easel, pixels,
             panel_pixels(panel, sketch->points.at[sketch->faces.at[face].corners[k]]));
    }
}

// Over its outline, in black or white. Triangles in one plane make one side.
static void shade_solid(const Panel *panel, Finish finish, bool edges) {
    const Sketch *sketch = &panel->easel->sketch;
    for (uint32_t i = 0; i < sketch->faces.count; i++) {
        const PhysimVec3 normal = normal_of(sketch, i);
        bool first = normal.z > 1e-6;
        for (uint32_t k = 0; first && k < sketch->faces.count; k++) {
            if (vec3_dot(normal, normal_of(sketch, k)) > 1 - 1e-6 && (first = k >= i)) {
                keep_corners(panel, k);
            }
        }
        if (first) {
            const double shade = (light_on(normal) - 0.72) * (finish == FINISH_SOLID ? 1.1 : 0.4);
            write_rim(panel);
            fprintf(panel->stream, " fill=\"#%s\" fill-opacity=\"%s\"%s/>",
                    shade > 0 ? "fff" : "000", NUMBER(round(100 * dmin(fabs(shade), 0.45)) / 100),
                    edges ? "" : " stroke=\"none\"");
        }
    }
}

static void write_surface(const Panel *panel) {
    Easel *easel = panel->easel;
    const Sketch *sketch = &easel->sketch;
    easel->faces.count = 0;
    for (uint32_t i = 0; i < sketch->faces.count; i++) {
        Extent extent = extent_empty();
        for (int k = 0; k < 3; k++) {
            const PhysimVec3 corner = sketch->points.at[sketch->faces.at[i].corners[k]];
            extent = extent_join(extent, extent_around(corner, 0));
        }
        if (panel_nears(panel, extent, 0)) {
            KEEP(easel, faces, (Layering){extent_middle(extent).z, 0, i});
        }
    }
    sort_layers(&easel->faces);
    fprintf(panel->stream, "<g stroke-width=\"%s\">", easel->faces.count > 500 ? ".25" : ".5");
    for (uint32_t i = 0; i < easel->faces.count; i++) {
        const PhysimVec3 normal = normal_of(sketch, easel->faces.at[i].index);
        const double light = light_on(normal.z < 0 ? vec3_neg(normal) : normal);
        keep_corners(panel, easel->faces.at[i].index);
        write_rim(panel);
        fprintf(panel->stream, " fill-opacity=\"%s\"/>\n", NUMBER(round(70 - 58 * light) / 100));
    }
    fputs("</g>", panel->stream);
}

static void write_round(const Panel *panel, const Physim3ShapeDef *def, Pose pose, bool shaded) {
    const DVec a = panel_place(panel, pose_apply(pose, shape_point(def, 0)));
    const DVec b = panel_place(panel, pose_apply(pose, shape_point(def, 1)));
    const double radius = dmax(round(10 * def->radius * panel->scale) / 10, 1);
    const DVec way = dvec_distance(a, b) > 0 ? dvec_unit(dvec_sub(b, a)) : (DVec){1, 0};
    const DVec side = {round(10 * radius * way.y) / 10, round(-10 * radius * way.x) / 10};
    for (int coat = 0; coat <= shaded; coat++) {
        fprintf(panel->stream,
                "<path d=\"M%.1f %.1fa%.1f %.1f 0 0 0 %.1f %.1fl%.1f %.1fa%.1f %.1f 0 0 0 %.1f "
                "%.1fZ\"%s/>",
                a.x + side.x, a.y + side.y, radius, radius, -2 * side.x, -2 * side.y, b.x - a.x,
                b.y - a.y, radius, radius, 2 * side.x, 2 * side.y,
                coat ? " fill=\"url(#ball)\"" : "");
    }
}

static void write_shape(const Panel *panel, const ScenarioShape *shape, Pose pose, Finish finish,
                        double share) {
    const Physim3ShapeDef *def = &shape->def3;
    const PhysimMat3 turn = mat3_mul(panel->turn, pose_turn(pose));
    const PhysimVec3 shift = mat3_times(panel->turn, pose.position);
    const Extent extent = extent_placed(shape_extent(def), turn, shift);
    if (!panel_nears(panel, extent, 0) || (finish == FINISH_OUTLINE && shape_is_surface(def))) {
        return;
    }
    const bool shaded = finish != FINISH_OUTLINE && !def->sensor &&
                        extent_size(extent) * panel->scale >= LEAST_SHADED;
    const char *colour = shape_colour(panel->replay->scenario, shape);
    if (colour || def->sensor) {
        fprintf(panel->stream, "<g%s%s%s%s>", colour ? " fill=\"" : "", colour ? colour : "",
                colour ? "\"" : "",
                def->sensor ? " fill-opacity=\".08\" stroke-dasharray=\"3\"" : "");
    }
    Sketch *sketch = &panel->easel->sketch;
    if (shape_is_round(def)) {
        write_round(panel, def, pose, shaded && finish == FINISH_SOLID);
    } else {
        sketch_shape(sketch, def, share);
        for (uint32_t i = 0; i < sketch->points.count; i++) {
            sketch->points.at[i] = vec3_add(shift, mat3_times(turn, sketch->points.at[i]));
        }
    }
    if (shape_is_surface(def)) {
        write_surface(panel);
    } else if (!shape_is_round(def)) {
        for (uint32_t i = 0; i < sketch->points.count; i++) {
            KEEP(panel->easel, pixels, panel_pixels(panel, sketch->points.at[i]));
        }
        write_rim(panel);
        fputs("/>", panel->stream);
        if (shaded) {
            shade_solid(panel, finish, shape_rounding(def) == 0);
        }
    }
    fputs(colour || def->sensor ? "</g>\n" : "\n", panel->stream);
}

static Pose pose_at(const Panel *panel, uint32_t frame, uint32_t figure) {
    return panel->run ? recording_pose(panel->run, frame, figure)
                      : panel->replay->artwork.figures.at[figure].start;
}

// Adds to the easel's shapes.
static void list_shapes(const Panel *panel, uint32_t figure, Pose pose) {
    const Artwork *artwork = &panel->replay->artwork;
    const Scenario *scenario = panel->replay->scenario;
    const uint32_t body = artwork->figures.at[figure].body;
    for (uint32_t i = 0; body != SCENARIO_NONE && i < scenario->bodies.at[body].shape_count; i++) {
        const uint32_t index = scenario->bodies.at[body].first_shape + i;
        if (thinning_keeps(artwork->thin, i)) {
            const PhysimVec3 middle = extent_middle(shape_extent(&scenario->shapes.at[index].def3));
            KEEP(panel->easel, shapes,
                 (Layering){vec3_dot(panel->turn.z, pose_apply(pose, middle)), figure, index});
        }
    }
}

// Likewise.
static void list_facets(const Panel *panel, uint32_t frame, uint32_t figure) {
    const SoftFigure *soft = artwork_soft(&panel->replay->artwork, figure);
    for (uint32_t i = 0; soft && i < soft->corner_count / soft->facet_size; i++) {
        PhysimVec3 at[3];
        if (still_facet_corners(panel, frame, soft, i, at)) {
            KEEP(panel->easel, shapes, (Layering){(at[0].z + at[1].z + at[2].z) / 3, figure, i});
        }
    }
}

// Those of one soft body that are painted one after another, from `first` on. Returns how many.
static uint32_t write_facets(const Panel *panel, uint32_t frame, uint32_t first) {
    const Layerings *layers = &panel->easel->shapes;
    const SoftFigure *soft = artwork_soft(&panel->replay->artwork, layers->at[first].owner);
    uint32_t end = first;
    still_begin_soft(panel, soft);
    for (; end < layers->count && layers->at[end].owner == layers->at[first].owner; end++) {
        PhysimVec3 at[3];
        still_facet_corners(panel, frame, soft, layers->at[end].index, at);
        const PhysimVec3 normal =
            vec3_unit(vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0])));
        still_write_facet(panel, soft, at, light_on(normal.z < 0 ? vec3_neg(normal) : normal));
    }
    fputs("</g>\n", panel->stream);
    return end - first;
}

// Those of the figures from `first` to before `end`. Only dynamic bodies may hide others.
static void write_figures(const Panel *panel, uint32_t frame, uint32_t first, uint32_t end,
                          bool dynamic) {
    const Scenario *scenario = panel->replay->scenario;
    Layerings *shapes = &panel->easel->shapes;
    shapes->count = 0;
    for (uint32_t i = first; i < end; i++) {
        if ((panel->replay->artwork.figures.at[i].type == PHYSIM_BODY_DYNAMIC) == dynamic) {
            list_shapes(panel, i, pose_at(panel, frame, i));
            list_facets(panel, frame, i);
        }
    }
    sort_layers(shapes);
    const double share = sketch_share(scenario, MOST_TRIANGLES);
    for (uint32_t i = 0; i < shapes->count; i++) {
        if (artwork_soft(&panel->replay->artwork, shapes->at[i].owner)) {
            i += write_facets(panel, frame, i) - 1;
            continue;
        }
        write_shape(panel, &scenario->shapes.at[shapes->at[i].index],
                    pose_at(panel, frame, shapes->at[i].owner),
                    dynamic ? FINISH_SOLID : FINISH_FAINT, share);
    }
}

static void write_lines(const Panel *panel, uint32_t frame, uint32_t body) {
    const Artwork *artwork = &panel->replay->artwork;
    const Points *points = &panel->easel->sketch.points;
    const uint32_t figure =
        artwork->figure_of.at[body == SCENARIO_NONE ? panel->replay->scenario->bodies.count : body];
    for (uint32_t i = 0; figure != SCENARIO_NONE && i < points->count; i++) {
        const PhysimVec3 point = pose_apply(pose_at(panel, frame, figure), points->at[i]);
        panel_write(panel, i % 2 ? "L" : "M", panel_place(panel, point));
    }
}

static void write_guides(const Panel *panel, uint32_t frame) {
    const Scenario *scenario = panel->replay->scenario;
    const Artwork *artwork = &panel->replay->artwork;
    Sketch *sketch = &panel->easel->sketch;
    fputs("<path fill=\"none\" stroke=\"#334155\" stroke-width=\".8\" d=\"", panel->stream);
    for (uint32_t i = 0; scenario->joints.count <= MOST_GUIDES && i < 2 * scenario->joints.count;
         i++) {
        const ScenarioJoint *joint = &scenario->joints.at[i / 2];
        if (joint->def.type != PHYSIM_JOINT_GEAR &&
            artwork->figure_of.at[joint->b] != SCENARIO_NONE &&
            !scenario_soft_of(scenario, i % 2 ? joint->b : joint->a)) {
            sketch_joint(sketch, scenario, joint, i % 2,
                         scenario_soft_of(scenario, joint->b)
                             ? extent_empty()
                             : artwork_extent(artwork, artwork->figure_of.at[joint->b]));
            write_lines(panel, frame, i % 2 ? joint->b : joint->a);
        }
    }
    for (uint32_t i = 0, drawn = 0; i < scenario->shapes.count && drawn < MOST_GUIDES; i++) {
        sketch_one_way(sketch, &scenario->shapes.at[i].def3);
        write_lines(panel, frame, scenario->shapes.at[i].body);
        drawn += sketch->points.count > 0;
    }
    fputs("\"/>\n", panel->stream);
}

static const char scenery_style[] = "fill=\"#aab5c6\" fill-opacity=\".3\" stroke=\"#64748b\" "
                                    "stroke-opacity=\".6\" stroke-width=\".7\"";

void still_write_scenery(const Panel *panel) {
    const Artwork *artwork = &panel->replay->artwork;
    fprintf(panel->stream,
            "<radialGradient id=\"ball\" cx=\".38\" cy=\".3\" r=\".75\"><stop stop-color=\"#fff\" "
            "stop-opacity=\".55\"/><stop offset=\".5\" stop-color=\"#888\" stop-opacity=\"0\"/>"
            "<stop offset=\"1\" stop-opacity=\".4\"/></radialGradient>\n<g id=\"scenery\" %s>\n",
            scenery_style);
    write_figures(panel, 0, artwork->moving, artwork->figures.count, false);
    fputs("</g>\n", panel->stream);
}

void still_write_moving(const Panel *panel, uint32_t frame) {
    const uint32_t moving = panel->replay->artwork.moving;
    fprintf(panel->stream, "<g %s>\n", scenery_style);
    write_figures(panel, frame, 0, moving, false);
    fputs("</g>\n<g fill-opacity=\".88\" stroke=\"#172033\" stroke-opacity=\".45\" "
          "stroke-width=\".6\">\n",
          panel->stream);
    write_figures(panel, frame, 0, moving, true);
    fputs("</g>\n", panel->stream);
    write_guides(panel, frame);
}

void still_write_outline(const Panel *panel, uint32_t figure, Pose pose) {
    Layerings *shapes = &panel->easel->shapes;
    shapes->count = 0;
    list_shapes(panel, figure, pose);
    for (uint32_t i = 0; i < shapes->count && i < MOST_GUIDES; i++) {
        write_shape(panel, &panel->replay->scenario->shapes.at[shapes->at[i].index], pose,
                    FINISH_OUTLINE, 1);
    }
}

void still_write_soft_outline(const Panel *panel, uint32_t frame, const SoftFigure *soft) {
    for (uint32_t i = soft->first_point; i < soft->first_point + soft->point_count; i++) {
        if (!recording_lacks(panel->run, frame, i)) {
            KEEP(panel->easel, pixels, panel_place(panel, recording_point(panel->run, frame, i)));
        }
    }
    write_rim(panel);
    fputs(" fill-opacity=\".04\" stroke-opacity=\".35\" stroke-width=\"1\"/>", panel->stream);
}

bool easel_free(Easel *easel) {
    sketch_free(&easel->sketch);
    ARRAY_FREE(&default_allocator, easel->shapes);
    ARRAY_FREE(&default_allocator, easel->faces);
    ARRAY_FREE(&default_allocator, easel->pixels);
    ARRAY_FREE(&default_allocator, easel->rim);
    return !easel->sketch.failed;
}
