// The shapes and walls of a 2D room.
#include "math/dvec.h"
#include "parts.h"
#include "tool/scenario/body_state.h"

enum {
    MOST_VERTICES = 14,
};

static void add_flat(Room *room, const char *key, DVec point) {
    add_pair(&room->bodies, key, point.x, point.y);
}

static void add_vertices(Room *room, const DVec *points, uint32_t count) {
    text_add(&room->bodies, "\"vertices\": [");
    for (uint32_t i = 0; i < count; i++) {
        text_printf(&room->bodies, "[%.9g, %.9g], ", points[i].x, points[i].y);
    }
    close_list(&room->bodies, "], ");
}

// Around an ellipse, and so convex, unless `dent` lets some lie inside it.
static void pick_ring(Room *room, DVec *points, uint32_t count, DVec half, double dent) {
    for (uint32_t i = 0; i < count; i++) {
        const CosSin q = trig_cos_sin(2 * TRIG_PI * (i + pick(room, -0.2, 0.2)) / count);
        points[i] = dvec_scale(1 - pick(room, 0, dent), (DVec){half.x * q.c, half.y * q.s});
    }
}

static void add_solid_at(Room *room, PhysimVec3 place, double radius) {
    const DVec center = vec3_in_plane(place);
    Text *text = &room->bodies;
    const uint32_t type = random_below(&room->random, 7);
    const double rounding = chance(room, 0.25) ? radius * pick(room, 0.02, 0.2) : 0;
    const double half = type == 1 || type == 2 ? 0.7 * (radius - rounding) : radius - rounding;
    const double width = pick_half_width(room, half);
    if (type == 0) {
        begin_shape(room, "circle");
        add_flat(room, "center", center);
        text_printf(text, "\"radius\": %.4g, ", width);
    } else if (type <= 2) {
        begin_shape(room, "box");
        add_flat(room, "center", center);
        add_flat(room, "size", (DVec){2 * half, 2 * width});
        text_printf(text, "\"angle\": %.3g, \"radius\": %.4g, ", pick(room, -3, 3), rounding);
    } else if (type == 3) {
        const DVec along = dvec_scale(radius - 0.6 * width, vec3_in_plane(pick_direction(room)));
        begin_shape(room, "capsule");
        add_flat(room, "a", dvec_sub(center, along));
        add_flat(room, "b", dvec_add(center, along));
        text_printf(text, "\"radius\": %.4g, ", 0.6 * width);
    } else {
        DVec points[MOST_VERTICES + 1];
        const bool convex = type == 4;
        const uint32_t count = (convex ? 3 : 5) + random_below(&room->random, MOST_VERTICES - 4);
        pick_ring(room, points, count, (DVec){half, convex ? width : half}, convex ? 0 : 0.7);
        points[count] = (DVec){0, 0};
        for (uint32_t i = 0; i <= count; i++) {
            points[i] = dvec_add(points[i], center);
        }
        begin_shape(room, type == 6 ? "mesh" : "polygon");
        add_vertices(room, points, count + (type == 6));
        text_printf(text, type == 6 ? "\"triangles\": [" : "\"radius\": %.4g, ", rounding);
        for (uint32_t i = 0; type == 6 && i < count; i++) {
            text_printf(text, "[%u, %u, %u]%s, ", i, (i + 1) % count, count,
                        i + 1 < count ? "" : "]");
        }
    }
    end_shape(room);
}

// Between two level points, rising by up to `bump` in between.
static void add_heightfield(Room *room, DVec from, double length, double bump) {
    const uint32_t spans = 2 + random_below(&room->random, 20);
    begin_shape(room, "heightfield");
    add_flat(room, "origin", from);
    text_printf(&room->bodies, "\"spacing\": %.9g, \"heights\": [0, ", length / spans);
    for (uint32_t i = 1; i < spans; i++) {
        text_printf(&room->bodies, "%.4g, ", pick(room, 0, bump));
    }
    text_add(&room->bodies, "0], ");
    end_shape(room);
}

static void add_chain(Room *room, const DVec *points, uint32_t count, bool loop, bool one_sided) {
    begin_shape(room, "chain");
    add_vertices(room, points, count);
    text_printf(&room->bodies, "\"loop\": %s, \"one_sided\": %s, ", loop ? "true" : "false",
                one_sided ? "true" : "false");
    end_shape(room);
}

static void add_line(Room *room, DVec a, DVec b, double radius) {
    begin_shape(room, radius > 0 ? "capsule" : "segment");
    add_flat(room, "a", a);
    add_flat(room, "b", b);
    if (radius > 0) {
        text_printf(&room->bodies, "\"radius\": %.4g, ", radius);
    }
    end_shape(room);
}

static void add_hollow(Room *room, uint32_t type, double radius) {
    if (type == 0) {
        add_line(room, (DVec){-radius, 0}, (DVec){radius, 0}, 0);
    } else if (type == 1) {
        add_heightfield(room, (DVec){-0.9 * radius, 0}, 1.8 * radius, 0.3 * radius);
    } else {
        DVec points[MOST_VERTICES];
        const uint32_t count = 5 + random_below(&room->random, MOST_VERTICES - 4);
        const bool loop = chance(room, 0.6);
        pick_ring(room, points, count, (DVec){radius, radius}, 0.3);
        add_chain(room, points, loop ? count : count / 2 + 1, loop, chance(room, 0.5));
    }
}

static void add_wall(Room *room, DVec a, DVec b, uint32_t type) {
    const double thickness = pick_scale(room, thinnest, 1);
    const DVec along = dvec_unit(dvec_sub(b, a));
    const DVec out = dvec_scale(thickness, dvec_right(along));
    const DVec from = dvec_add_scaled(a, -thickness, along);
    const DVec to = dvec_add_scaled(b, thickness, along);
    const DVec slab[] = {from, dvec_add(from, out), dvec_add(to, out), to};
    if (type == 0) {
        add_line(room, a, b, 0);
        return;
    }
    if (type == 1) {
        add_line(room, dvec_add_scaled(from, 0.5, out), dvec_add_scaled(to, 0.5, out),
                 thickness / 2);
        return;
    }
    if (type == 2) {
        begin_shape(room, "mesh");
        add_vertices(room, slab, 4);
        text_add(&room->bodies, "\"triangles\": [[0, 1, 2], [0, 2, 3]], ");
        end_shape(room);
        return;
    }
    const uint32_t tiles = type == 3 ? 2 + random_below(&room->random, 8) : 1;
    for (uint32_t i = 0; i < tiles; i++) {
        begin_shape(room, "box");
        add_flat(room, "center", dvec_add_scaled(dvec_lerp(from, to, (i + 0.5) / tiles), 0.5, out));
        add_flat(room, "size", (DVec){dvec_distance(from, to) / tiles, thickness});
        text_printf(&room->bodies, "\"angle\": %.9g, ", trig_atan2(along.y, along.x));
        end_shape(room);
    }
}

// All the walls but the last, as one concave polygon.
static void add_shell(Room *room, const DVec *corners, uint32_t count) {
    const double scale = 1 + pick_scale(room, 2 * thinnest, 1) / room->size;
    DVec points[2 * ROOM_MOST_SIDES];
    for (uint32_t i = 0; i < count; i++) {
        points[i] = corners[i];
        points[2 * count - 1 - i] = dvec_scale(scale, corners[i]);
    }
    begin_shape(room, "polygon");
    add_vertices(room, points, 2 * count);
    end_shape(room);
}

static void add_walls(Room *room) {
    DVec corners[ROOM_MOST_SIDES];
    const bool square = chance(room, 0.5);
    const uint32_t count = square ? 4 : 3 + random_below(&room->random, 6);
    if (square) {
        const DVec half = dvec_rotate(trig_cos_sin(pick(room, 0.5, 1)), (DVec){room->size, 0});
        corners[0] = dvec_neg(half);
        corners[1] = (DVec){half.x, -half.y};
        corners[2] = half;
        corners[3] = (DVec){-half.x, half.y};
    } else {
        pick_ring(room, corners, count, (DVec){room->size, room->size}, 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        const DVec along = dvec_unit(dvec_sub(corners[(i + 1) % count], corners[i]));
        room->limits[room->limit_count++] =
            (Limit){vec2_in_space(corners[i]), vec2_in_space(dvec_left(along))};
        room->floor = dmin(room->floor, corners[i].y);
    }
    text_add(&room->bodies, "\n  {\"name\": \"walls\", \"type\": \"static\", \"shapes\": [");
    const uint32_t style = random_below(&room->random, 10);
    uint32_t first_plain = 0;
    if (style < 2) {
        DVec clockwise[ROOM_MOST_SIDES];
        for (uint32_t i = 0; i < count; i++) {
            clockwise[i] = corners[count - 1 - i];
        }
        add_chain(room, clockwise, count, true, style == 0);
        first_plain = count;
    } else if (style == 2) {
        add_shell(room, corners, count);
        first_plain = count - 1;
    } else if (square && chance(room, 0.3)) {
        room->margin = 0.05 * room->size;
        add_heightfield(room, corners[0], 2 * corners[1].x, room->margin);
        first_plain = 1;
    }
    for (uint32_t i = first_plain; i < count; i++) {
        add_wall(room, corners[i], corners[(i + 1) % count],
                 style < 5 ? random_below(&room->random, 5) : style - 5);
    }
    close_list(&room->bodies, "]},");
    room->body_count++;
}

const Kit plane_kit = {add_solid_at, add_hollow, add_walls};
