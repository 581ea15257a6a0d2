// The soft bodies of a room.
#include "physim/soft.h"
#include "parts.h"

enum {
    MOST_VERTICES = 8,
};

typedef struct Outline {
    PhysimVec3 points[MOST_VERTICES];
    uint32_t count;
} Outline;

static void add_points(Room *room, const char *key, const PhysimVec3 *points, uint32_t count) {
    Text *text = &room->soft_bodies;
    text_printf(text, "\"%s\": [", key);
    for (const PhysimVec3 *point = points; point < points + count; point++) {
        text_printf(text, "[%.9g, %.9g", point->x, point->y);
        if (room->dimensions == 3) {
            text_printf(text, ", %.9g", point->z);
        }
        text_add(text, "], ");
    }
    close_list(text, "], ");
}

// An arc from nearly straight to nearly three quarters of a circle.
static Outline pick_arc(Room *room, double radius) {
    Outline arc = {.count = 2 + random_below(&room->random, 4)};
    const double half = pick(room, 0.2, 2.2);
    const CosSin end = trig_cos_sin(dmin(half, TRIG_PI / 2));
    for (uint32_t i = 0; i < arc.count; i++) {
        const CosSin turn = trig_cos_sin(half * (2.0 * i / (arc.count - 1) - 1));
        arc.points[i] = vec3_scale(radius / end.s, (PhysimVec3){turn.s, turn.c - end.c, 0});
    }
    return arc;
}

// A ring, which `dent` lets be concave, and in 3D a pole on either side of it.
static Outline pick_ring(Room *room, double radius, double dent) {
    Outline ring = {.count = 4 + random_below(&room->random, MOST_VERTICES - 5)};
    for (uint32_t i = 0; i < ring.count; i++) {
        const CosSin turn = trig_cos_sin(2 * TRIG_PI * (i + pick(room, -0.15, 0.15)) / ring.count);
        ring.points[i] =
            vec3_scale(radius * (1 - pick(room, 0, dent)), (PhysimVec3){turn.c, turn.s, 0});
    }
    for (int side = 1; room->dimensions == 3 && side >= -1; side -= 2) {
        ring.points[ring.count++] = (PhysimVec3){0, 0, side * radius * pick(room, 0.5, 1)};
    }
    return ring;
}

static Outline add_form(Room *room, PhysimSoftType type, double radius) {
    Text *text = &room->soft_bodies;
    if (type == PHYSIM_SOFT_CLOTH) {
        const double x = 0.7 * radius, z = x * pick(room, 0.4, 1);
        add_pair(text, "size", 2 * x, 2 * z);
        return (Outline){{{-x, 0, -z}, {x, 0, -z}, {x, 0, z}, {-x, 0, z}}, 4};
    }
    const Outline outline = type == PHYSIM_SOFT_ROPE
                                ? pick_arc(room, radius)
                                : pick_ring(room, radius, chance(room, 0.3) ? 0.5 : 0);
    add_points(room, "vertices", outline.points, outline.count);
    if (type == PHYSIM_SOFT_BALLOON && room->dimensions == 3) {
        text_add(text, "\"triangles\": [");
        add_cones(text, outline.count - 2);
        close_list(text, "], ");
    }
    return outline;
}

// At one vertex, at the first and the last, or at all.
static void add_pins(Room *room, const Outline *outline) {
    const PhysimVec3 ends[] = {outline->points[0], outline->points[outline->count - 1]};
    const uint32_t count = 1 + random_below(&room->random, 3);
    add_points(room, "pinned", count < 3 ? ends : outline->points,
               count < 3 ? count : outline->count);
}

static void add_material(Room *room, PhysimSoftType type, double radius) {
    Text *text = &room->soft_bodies;
    text_printf(text, "\"mass\": %.3g, ", mass_across(room, radius) * pick_scale(room, 0.1, 10));
    if (chance(room, 0.6)) {
        text_printf(text, "\"hz\": %.3g, ", pick_scale(room, 3, 100));
        text_printf(text, "\"damping\": %.2g, ", chance(room, 0.3) ? 0 : pick(room, 0, 1));
    }
    if (type == PHYSIM_SOFT_BALLOON && chance(room, 0.4)) {
        text_printf(text, "\"pressure_hz\": %.3g, ", pick_scale(room, 3, 100));
    }
    text_add(text, chance(room, 0.25) ? "\"self_collide\": true, " : "");
    add_friction_and_restitution(room, text);
}

void add_soft_body(Room *room) {
    static const char *const names[] = {"rope", "balloon", "jelly", "cloth"};
    const bool flat = room->dimensions == 2;
    const PhysimSoftType type = (PhysimSoftType)random_below(&room->random, flat ? 3 : 4);
    const bool thin = type == PHYSIM_SOFT_ROPE || type == PHYSIM_SOFT_CLOTH;
    const bool pinned = chance(room, thin ? 0.6 : 0.2);
    // A loose one must fit between a kinematic body and a wall.
    const double radius = room->unit * pick(room, 0.05, room->driven && !pinned ? 0.1 : 0.2);
    const double spacing = radius / pick(room, 1, flat || type == PHYSIM_SOFT_ROPE ? 4 : 2.5);
    const double thickness = pick_scale(room, thinnest / 2, dmax(spacing / 5, thinnest / 2));
    Spot spot = {.radius = radius + thickness,
                 .reach = (thin ? 5 : 3) * radius,
                 .freedom = pinned ? FREEDOM_FIXED : FREEDOM_LOOSE};
    if (!place(room, &spot)) {
        return;
    }
    Text *text = &room->soft_bodies;
    text_printf(text, "\n  {\"type\": \"%s\", ", names[type]);
    add_placement(room, text, spot.center);
    const double speed = pinned && chance(room, 0.7) ? 0 : pick_speed(room);
    add_point(room, text, "velocity", vec3_scale(speed, pick_direction(room)));
    text_printf(text, "\"spacing\": %.4g, \"radius\": %.3g,\n    ", spacing, thickness);
    const Outline outline = add_form(room, type, radius);
    if (pinned) {
        add_pins(room, &outline);
    }
    add_material(room, type, radius);
}
