#include "tool/report/pen.h"

#include "engine/2d/math/dvec.h"

static void cover(Pen *pen, DVec center, double radius) {
    const PhysimVec3 middle = vec2_in_space(center), reach = {radius, radius, 0};
    pen->extent =
        extent_join(pen->extent, (Extent){vec3_sub(middle, reach), vec3_add(middle, reach)});
}

static void add_pair(Pen *pen, const char *letters, DVec pair) {
    if (pen->path) {
        text_add(pen->path, letters);
        text_add_number(pen->path, round(pair.x * pen->scale) / pen->scale + 0.0);
        text_add_char(pen->path, ' ');
        text_add_number(pen->path, round(pair.y * pen->scale) / pen->scale + 0.0);
    }
}

static void command(Pen *pen, const char *letters, DVec point) {
    cover(pen, point, 0);
    add_pair(pen, letters, point);
}

static void close_path(Pen *pen) {
    if (pen->path) {
        text_add_char(pen->path, 'Z');
    }
}

// Counter-clockwise, by at most half a turn.
static void arc(Pen *pen, DVec center, double radius, DVec direction) {
    cover(pen, center, radius);
    add_pair(pen, "A", (DVec){radius, radius});
    command(pen, " 0 0 1 ", dvec_add_scaled(center, radius, direction));
}

static void line(Pen *pen, DVec from, DVec to) {
    command(pen, "M", from);
    command(pen, "L", to);
}

static void circle(Pen *pen, DVec center, double radius) {
    command(pen, "M", dvec_add(center, (DVec){radius, 0}));
    arc(pen, center, radius, (DVec){-1, 0});
    arc(pen, center, radius, (DVec){1, 0});
    close_path(pen);
}

static bool keeps(Pen *pen, uint32_t index, uint32_t count) {
    const bool kept = thinning_keeps(pen->thin, index) || index + 1 == count;
    pen->thinned |= !kept;
    return kept;
}

// Always counter-clockwise, so that shapes that overlap do not cancel. Two vertices make a capsule.
static void polygon(Pen *pen, const DVec *vertices, uint32_t count, double radius) {
    double area = 0;
    for (uint32_t i = 1; i + 1 < count; i++) {
        area +=
            dvec_cross(dvec_sub(vertices[i], vertices[0]), dvec_sub(vertices[i + 1], vertices[0]));
    }
    const uint32_t ahead = area >= 0 ? 1 : count - 1;
    for (uint32_t i = 0, at = 0; i < count; i++, at = (at + ahead) % count) {
        if (!keeps(pen, i, count)) {
            continue;
        }
        const DVec corner = vertices[at];
        const DVec in =
            dvec_right(dvec_unit(dvec_sub(corner, vertices[(at + count - ahead) % count])));
        const DVec out = dvec_right(dvec_unit(dvec_sub(vertices[(at + ahead) % count], corner)));
        const bool convex = dvec_cross(in, out) >= 0 || count == 2;
        const DVec mitre = dvec_scale(1 / dmax(1 + dvec_dot(in, out), 0.1), dvec_add(in, out));
        command(pen, i == 0 ? "M" : "L", dvec_add_scaled(corner, radius, convex ? in : mitre));
        if (convex && radius > 0) {
            arc(pen, corner, radius, out);
        }
    }
    close_path(pen);
}

static void box(Pen *pen, const PhysimShapeDef *shape) {
    const DVec half = dvec_scale(0.5, shape->extent);
    DVec corners[] = {{-half.x, -half.y}, {half.x, -half.y}, half, {-half.x, half.y}};
    for (int i = 0; i < 4; i++) {
        corners[i] = dvec_add(shape->center, dvec_rotate(trig_cos_sin(shape->angle), corners[i]));
    }
    polygon(pen, corners, 4, shape->radius);
}

static void polyline(Pen *pen, const PhysimShapeDef *shape) {
    const bool heights = shape->type == PHYSIM_SHAPE_HEIGHTFIELD;
    const uint32_t count = heights ? shape->height_count : shape->vertex_count;
    for (uint32_t i = 0; i < count; i++) {
        if (keeps(pen, i, count)) {
            command(pen, i == 0 ? "M" : "L",
                    heights ? dvec_add(shape->center, (DVec){i * shape->spacing, shape->heights[i]})
                            : shape->vertices[i]);
        }
    }
    if (shape->loop) {
        close_path(pen);
    }
}

static void mesh(Pen *pen, const PhysimShapeDef *shape) {
    for (uint32_t i = 0; i < shape->triangle_count; i++) {
        const uint32_t *corners = &shape->triangles[3 * i];
        const DVec *vertices = shape->vertices;
        if (keeps(pen, i, shape->triangle_count)) {
            polygon(pen, (DVec[]){vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]},
                    3, 0);
        }
    }
}

static bool is_solid(const ScenarioShape *entry) {
    const PhysimShapeDef *shape = &entry->def;
    return shape->type != PHYSIM_SHAPE_SEGMENT && shape->type != PHYSIM_SHAPE_CHAIN &&
           shape->type != PHYSIM_SHAPE_HEIGHTFIELD;
}

static void draw_shape(Pen *pen, const ScenarioShape *entry) {
    const PhysimShapeDef *shape = &entry->def;
    switch (shape->type) {
    case PHYSIM_SHAPE_CIRCLE:
        circle(pen, shape->center, shape->radius);
        command(pen, "L", shape->center); // a spoke shows it turning
        break;
    case PHYSIM_SHAPE_BOX:
        box(pen, shape);
        break;
    case PHYSIM_SHAPE_CAPSULE:
        polygon(pen, (DVec[]){shape->a, shape->b}, 2, shape->radius);
        break;
    case PHYSIM_SHAPE_POLYGON:
        polygon(pen, shape->vertices, shape->vertex_count, shape->radius);
        break;
    case PHYSIM_SHAPE_SEGMENT:
        line(pen, shape->a, shape->b);
        break;
    case PHYSIM_SHAPE_CHAIN:
    case PHYSIM_SHAPE_HEIGHTFIELD:
        polyline(pen, shape);
        break;
    case PHYSIM_SHAPE_MESH:
        mesh(pen, shape);
        break;
    }
}

// A pen with no path only measures.
static Extent measure(const ScenarioShape *shape) {
    Pen ruler = {.thin = 1, .extent = extent_empty()};
    draw_shape(&ruler, shape);
    return ruler.extent;
}

static void draw_one_way(Pen *pen, const ScenarioShape *shape) {
    const DVec way = dvec_unit(shape->def.one_way);
    if (way.x == 0 && way.y == 0) {
        return;
    }
    const Extent extent = measure(shape);
    const double length = 0.08 * extent_size(extent);
    const DVec tail = dvec_add_scaled(vec3_in_plane(extent_middle(extent)), -length / 2, way);
    const DVec tip = dvec_add_scaled(tail, length, way);
    const DVec neck = dvec_lerp(tail, tip, 0.6);
    line(pen, tail, tip);
    line(pen, dvec_add_scaled(neck, 0.3 * length, dvec_left(way)), tip);
    command(pen, "L", dvec_add_scaled(neck, 0.3 * length, dvec_right(way)));
}

static double pin_radius(Extent b) {
    const double narrowest = dmin(extent_sides(b).x, extent_sides(b).y);
    return narrowest > 0 ? 0.1 * dmin(narrowest, sqrt(narrowest)) : 0.02;
}

// From b's anchor towards its middle, in its frame.
static DVec pointer(const PhysimJointDef *joint, Extent b) {
    const DVec arm = dvec_sub(vec3_in_plane(extent_middle(b)), joint->anchor_b);
    const double least = 4 * pin_radius(b);
    return dvec_length(arm) > least ? arm : (DVec){least, 0};
}

static void limit_arc(Pen *pen, const PhysimJointDef *joint, Extent b) {
    enum {
        PIECES = 4
    };
    const DVec arm = pointer(joint, b);
    const double sweep = dmin(joint->upper - joint->lower, 2 * TRIG_PI);
    command(pen, "M", joint->anchor_a);
    for (int i = 0; i <= PIECES; i++) {
        const double angle = joint->reference_angle + joint->lower + sweep * i / PIECES;
        const DVec reach = dvec_rotate(trig_cos_sin(angle), arm);
        if (i == 0) {
            command(pen, "L", dvec_add(joint->anchor_a, reach));
        } else {
            arc(pen, joint->anchor_a, dvec_length(arm), dvec_unit(reach));
        }
    }
    close_path(pen);
}

static void draw_base(Pen *pen, const PhysimJointDef *joint, Extent b) {
    if (!joint->has_limits || !isfinite(joint->upper - joint->lower)) {
        return;
    }
    if (joint->type == PHYSIM_JOINT_REVOLUTE) {
        limit_arc(pen, joint, b);
    } else if (joint->type == PHYSIM_JOINT_PRISMATIC || joint->type == PHYSIM_JOINT_WHEEL) {
        const DVec axis = dvec_unit(joint->axis),
                   stop = dvec_scale(3 * pin_radius(b), dvec_left(axis));
        const DVec ends[] = {dvec_add_scaled(joint->anchor_a, joint->lower, axis),
                             dvec_add_scaled(joint->anchor_a, joint->upper, axis)};
        line(pen, ends[0], ends[1]);
        for (int i = 0; i < 2; i++) {
            line(pen, dvec_sub(ends[i], stop), dvec_add(ends[i], stop));
        }
    }
}

static void draw_pin(Pen *pen, const PhysimJointDef *joint, Extent b) {
    circle(pen, joint->anchor_b, pin_radius(b));
    if (joint->type == PHYSIM_JOINT_REVOLUTE && joint->has_limits) {
        line(pen, joint->anchor_b, dvec_add(joint->anchor_b, pointer(joint, b)));
    }
}

static void draw_joint(Pen *pen, __attribute__((unused)) const Scenario *scenario,
                       const ScenarioJoint *joint, bool on_b, Extent b) {
    (on_b ? draw_pin : draw_base)(pen, &joint->def, b);
}

const Hand hand_2d = {measure, is_solid, draw_shape, draw_one_way, draw_joint};
