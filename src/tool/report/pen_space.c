// A 3D look is a list of parts, each a letter and numbers, which page/models.js reads:
//   R  a sphere or a capsule: its radius and its two ends
//   H  a solid, B a rounded one and S a surface: the number of points, those, and the triangles
//   L  lines: pairs of points
#include "tool/report/pen.h"

static void add_length(Pen *pen, double length) {
    text_add_char(pen->path, ' ');
    text_add_number(pen->path, round(length * pen->scale) / pen->scale + 0.0);
}

static void add_point(Pen *pen, PhysimVec3 point) {
    add_length(pen, point.x);
    add_length(pen, point.y);
    add_length(pen, point.z);
}

// Frees the sketch.
static void add_sketch(Pen *pen, const char *letter, Sketch *sketch) {
    if (sketch->points.count > 0) {
        text_printf(pen->path, "%s %u", letter, sketch->points.count);
    }
    for (uint32_t i = 0; i < sketch->points.count; i++) {
        add_point(pen, sketch->points.at[i]);
    }
    for (uint32_t i = 0; i < sketch->faces.count; i++) {
        const uint32_t *corners = sketch->faces.at[i].corners;
        text_printf(pen->path, " %u %u %u", corners[0], corners[1], corners[2]);
    }
    pen->thinned |= sketch->coarse;
    pen->path->failed |= sketch->failed;
    sketch_free(sketch);
}

static void draw_shape(Pen *pen, const ScenarioShape *shape) {
    const Physim3ShapeDef *def = &shape->def3;
    if (shape_is_round(def)) {
        text_add_char(pen->path, 'R');
        add_length(pen, def->radius);
        add_point(pen, shape_point(def, 0));
        add_point(pen, shape_point(def, 1));
        return;
    }
    Sketch sketch = {0};
    sketch_shape(&sketch, def, pen->share / pen->thin);
    add_sketch(pen, shape_is_surface(def) ? "S" : shape_rounding(def) > 0 ? "B" : "H", &sketch);
}

static void draw_one_way(Pen *pen, const ScenarioShape *shape) {
    Sketch sketch = {0};
    sketch_one_way(&sketch, &shape->def3);
    add_sketch(pen, "L", &sketch);
}

static void draw_joint(Pen *pen, const Scenario *scenario, const ScenarioJoint *joint, bool on_b,
                       Extent b) {
    Sketch sketch = {0};
    sketch_joint(&sketch, scenario, joint, on_b, b);
    add_sketch(pen, "L", &sketch);
}

static Extent measure(const ScenarioShape *shape) {
    return shape_extent(&shape->def3);
}

static bool is_solid(const ScenarioShape *shape) {
    return !shape_is_surface(&shape->def3);
}

const Hand hand_3d = {measure, is_solid, draw_shape, draw_one_way, draw_joint};
