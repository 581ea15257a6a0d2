// The shapes and walls of a 3D room.
#include "parts.h"

enum {
    MOST_CORNERS = 16, // of a hull
    MOST_CELLS = 5,    // along a side of a sheet
};

typedef enum WallType {
    WALL_SHEET,
    WALL_FAN,
    WALL_SLAB,
    WALL_TILES,
    WALL_HULL,
    WALL_TYPES,
} WallType;

// It faces along u × v.
typedef struct Rectangle {
    PhysimVec3 corner, u, v;
} Rectangle;

static PhysimVec3 point_on(const Rectangle *rectangle, double u, double v) {
    return vec3_add_scaled(vec3_add_scaled(rectangle->corner, u, rectangle->u), v, rectangle->v);
}

static void add_vertices(Room *room, const PhysimVec3 *points, uint32_t count) {
    text_add(&room->bodies, "\"vertices\": [");
    for (const PhysimVec3 *point = points; point < points + count; point++) {
        text_printf(&room->bodies, "[%.9g, %.9g, %.9g], ", point->x, point->y, point->z);
    }
    close_list(&room->bodies, "], ");
}

static void end_mesh(Room *room, bool one_sided) {
    close_list(&room->bodies, one_sided ? "], \"one_sided\": true, " : "], ");
    end_shape(room);
}

// Each point lies on an ellipsoid. The first six are near its poles, so that it is never flat.
static void pick_cloud(Room *room, PhysimVec3 *points, uint32_t count, PhysimVec3 half) {
    for (uint32_t i = 0; i < count; i++) {
        const double sign = i >= 6 ? 0 : i % 2 ? -3 : 3;
        const PhysimVec3 pole = {sign * (i / 2 == 0), sign * (i / 2 == 1), sign * (i / 2 == 2)};
        points[i] = vec3_product(half, vec3_unit(vec3_add(pole, pick_direction(room))));
    }
}

static void add_solid_at(Room *room, PhysimVec3 center, double radius) {
    Text *text = &room->bodies;
    const uint32_t type = random_below(&room->random, 7);
    const double rounding = chance(room, 0.25) ? radius * pick(room, 0.02, 0.2) : 0;
    const double half = (type == 1 || type == 2 ? 0.57 : 1) * (radius - rounding);
    const double width = pick_half_width(room, half);
    const double depth = pick_half_width(room, half);
    if (type == 0) {
        begin_shape(room, "sphere");
        add_point(room, text, "center", center);
        text_printf(text, "\"radius\": %.4g, ", width);
    } else if (type <= 2) {
        begin_shape(room, "box");
        add_point(room, text, "center", center);
        add_point(room, text, "size", (PhysimVec3){2 * half, 2 * width, 2 * depth});
        add_rotation(&room->bodies, pick_rotation(room));
        text_printf(text, "\"radius\": %.4g, ", rounding);
    } else if (type <= 4) {
        const double length = type == 3 ? radius - 0.6 * width : 0.8 * depth;
        const PhysimVec3 along = vec3_scale(length, pick_direction(room));
        begin_shape(room, type == 3 ? "capsule" : "cylinder");
        add_point(room, text, "a", vec3_sub(center, along));
        add_point(room, text, "b", vec3_add(center, along));
        text_printf(text, "\"radius\": %.4g, ", 0.6 * width);
        if (type == 4 && chance(room, 0.6)) {
            text_printf(text, "\"sides\": %u, ", 3 + random_below(&room->random, 10));
        }
    } else {
        PhysimVec3 points[MOST_CORNERS];
        const uint32_t count = 6 + random_below(&room->random, MOST_CORNERS - 5);
        pick_cloud(room, points, count, (PhysimVec3){half, width, depth});
        for (uint32_t i = 0; i < count; i++) {
            points[i] = vec3_add(points[i], center);
        }
        begin_shape(room, "hull");
        add_vertices(room, points, count);
        text_printf(text, "\"radius\": %.4g, ", rounding);
    }
    end_shape(room);
}

static bool is_inner(uint32_t index, uint32_t last) {
    return index > 0 && index < last;
}

// Quads in rows and columns, with the inner vertices lifted by up to `bump`.
static void add_sheet(Room *room, const Rectangle *rectangle, double bump, bool one_sided) {
    const uint32_t rows = 1 + random_below(&room->random, MOST_CELLS);
    const uint32_t columns = 1 + random_below(&room->random, MOST_CELLS);
    const PhysimVec3 normal = vec3_unit(vec3_cross(rectangle->u, rectangle->v));
    PhysimVec3 points[(MOST_CELLS + 1) * (MOST_CELLS + 1)];
    uint32_t count = 0;
    for (uint32_t i = 0; i <= rows; i++) {
        for (uint32_t k = 0; k <= columns; k++) {
            const double lift = is_inner(i, rows) && is_inner(k, columns) ? pick(room, 0, bump) : 0;
            points[count++] = vec3_add_scaled(
                point_on(rectangle, 1.0 * k / columns, 1.0 * i / rows), lift, normal);
        }
    }
    begin_shape(room, "mesh");
    add_vertices(room, points, count);
    text_add(&room->bodies, "\"quads\": [");
    for (uint32_t cell = 0; cell < rows * columns; cell++) {
        const uint32_t at = cell + cell / columns;
        text_printf(&room->bodies, "[%u, %u, %u, %u], ", at, at + 1, at + columns + 2,
                    at + columns + 1);
    }
    end_mesh(room, one_sided);
}

// Level at its rim, and rising by up to `bump` within it.
static void add_heightfield(Room *room, PhysimVec3 origin, double width, double bump) {
    const uint32_t rows = 2 + random_below(&room->random, 8);
    const uint32_t columns = 2 + random_below(&room->random, 8);
    begin_shape(room, "heightfield");
    add_point(room, &room->bodies, "origin", origin);
    add_pair(&room->bodies, "spacing", width / columns, width / rows);
    text_add(&room->bodies, "\"heights\": [");
    for (uint32_t i = 0; i <= rows; i++) {
        text_add(&room->bodies, "[");
        for (uint32_t k = 0; k <= columns; k++) {
            text_printf(&room->bodies, "%.4g, ",
                        is_inner(i, rows) && is_inner(k, columns) ? pick(room, 0, bump) : 0);
        }
        close_list(&room->bodies, "], ");
    }
    close_list(&room->bodies, "], ");
    end_shape(room);
}

// Two cones on one ring, which is dented here and there.
static void add_closed_mesh(Room *room, double radius, bool one_sided) {
    PhysimVec3 points[MOST_CORNERS];
    const uint32_t count = 4 + random_below(&room->random, 6);
    for (uint32_t i = 0; i < count; i++) {
        const CosSin turn = trig_cos_sin(2 * TRIG_PI * i / count);
        points[i] = vec3_scale(radius * pick(room, 0.4, 1), (PhysimVec3){turn.c, turn.s, 0});
    }
    points[count] = (PhysimVec3){0, 0, radius * pick(room, 0.2, 1)};
    points[count + 1] = (PhysimVec3){0, 0, -radius * pick(room, 0.2, 1)};
    begin_shape(room, "mesh");
    add_vertices(room, points, count + 2);
    text_add(&room->bodies, "\"triangles\": [");
    add_cones(&room->bodies, count);
    end_mesh(room, one_sided);
}

// A closed mesh would take its body's centre of mass through a wall that is a surface too.
static void add_hollow(Room *room, uint32_t type, double radius) {
    const double half = 0.65 * radius;
    const bool one_sided = chance(room, 0.4);
    if (type == 0 && !(room->adrift && room->hollow_walls)) {
        add_closed_mesh(room, radius, one_sided);
    } else if (type == 1) {
        add_heightfield(room, (PhysimVec3){-half, 0, -half}, 2 * half, 0.3 * radius);
    } else {
        const Rectangle square = {{-half, -half, 0}, {2 * half, 0, 0}, {0, 2 * half, 0}};
        add_sheet(room, &square, chance(room, 0.5) ? 0.3 * radius : 0, one_sided);
    }
}

// Many triangles that share one vertex.
static void add_fan(Room *room, const Rectangle *wall, bool one_sided) {
    const uint32_t each = 1 + random_below(&room->random, MOST_CELLS);
    PhysimVec3 points[4 * MOST_CELLS + 1];
    for (uint32_t i = 0; i < each; i++) {
        const double share = 1.0 * i / each;
        points[i] = point_on(wall, share, 0);
        points[each + i] = point_on(wall, 1, share);
        points[2 * each + i] = point_on(wall, 1 - share, 1);
        points[3 * each + i] = point_on(wall, 0, 1 - share);
    }
    const uint32_t count = 4 * each;
    const double u = pick(room, 0.1, 0.9);
    points[count] = point_on(wall, u, pick(room, 0.1, 0.9));
    begin_shape(room, "mesh");
    add_vertices(room, points, count + 1);
    text_add(&room->bodies, "\"triangles\": [");
    for (uint32_t i = 0; i < count; i++) {
        text_printf(&room->bodies, "[%u, %u, %u], ", i, (i + 1) % count, count);
    }
    end_mesh(room, one_sided);
}

// A wall's v is upright, or else the wall is level and its u lies along x or z.
static void add_tiles(Room *room, const Rectangle *wall, PhysimVec3 out, uint32_t tiles) {
    const double u = vec3_length(wall->u) / tiles, v = vec3_length(wall->v) / tiles;
    const double thickness = vec3_length(out);
    const PhysimQuat turn = quat_from_turn((PhysimVec3){0, -trig_atan2(wall->u.z, wall->u.x), 0});
    for (uint32_t i = 0; i < tiles; i++) {
        for (uint32_t k = 0; k < tiles; k++) {
            const PhysimVec3 middle = point_on(wall, (i + 0.5) / tiles, (k + 0.5) / tiles);
            begin_shape(room, "box");
            add_point(room, &room->bodies, "center", vec3_add_scaled(middle, 0.5, out));
            add_point(room, &room->bodies, "size",
                      wall->v.y != 0 ? (PhysimVec3){u, v, thickness}
                                     : (PhysimVec3){u, thickness, v});
            add_rotation(&room->bodies, turn);
            end_shape(room);
        }
    }
}

static void add_wall(Room *room, Rectangle wall, WallType type) {
    if (type <= WALL_FAN) {
        room->hollow_walls = true;
        const bool one_sided = chance(room, 0.3);
        type == WALL_FAN ? add_fan(room, &wall, one_sided) : add_sheet(room, &wall, 0, one_sided);
        return;
    }
    const double thickness = pick_scale(room, thinnest, 1);
    const PhysimVec3 out = vec3_scale(-thickness, vec3_unit(vec3_cross(wall.u, wall.v)));
    const double u = thickness / vec3_length(wall.u), v = thickness / vec3_length(wall.v);
    wall = (Rectangle){point_on(&wall, -u, -v), vec3_scale(1 + 2 * u, wall.u),
                       vec3_scale(1 + 2 * v, wall.v)};
    if (type != WALL_HULL) {
        add_tiles(room, &wall, out, type == WALL_TILES ? 2 + random_below(&room->random, 3) : 1);
        return;
    }
    const PhysimVec3 points[] = {point_on(&wall, 0, 0), point_on(&wall, 1, 0),
                                 point_on(&wall, 1, 1), point_on(&wall, 0, 1),
                                 vec3_add(point_on(&wall, 0.5, 0.5), out)};
    begin_shape(room, "hull");
    add_vertices(room, points, 5);
    end_shape(room);
}

// All the walls as one mesh that faces in. `points` are the lower ring, and then the upper.
static void add_shell(Room *room, const PhysimVec3 *points, uint32_t count) {
    room->hollow_walls = true;
    begin_shape(room, "mesh");
    add_vertices(room, points, 2 * count);
    text_add(&room->bodies, "\"triangles\": [");
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t next = (i + 1) % count;
        text_printf(&room->bodies, "[%u, %u, %u], [%u, %u, %u], ", i, next, count + next, i,
                    count + next, count + i);
        if (i > 0 && next > 0) {
            text_printf(&room->bodies, "[0, %u, %u], [%u, %u, %u], ", next, i, count, count + i,
                        count + next);
        }
    }
    end_mesh(room, chance(room, 0.5));
}

// An upright prism, or a box, which may then be tilted.
static void add_walls(Room *room) {
    const bool square = chance(room, 0.5);
    const uint32_t count = square ? 4 : 3 + random_below(&room->random, 6);
    const double r = 0.8 * room->size, h = 0.6 * room->size;
    const PhysimQuat tilt = chance(room, 0.5) ? pick_rotation(room) : QUAT_IDENTITY;
    PhysimVec3 points[2 * ROOM_MOST_SIDES];
    Rectangle walls[ROOM_MOST_SIDES + 2] = {{{-r, -h, -r}, {0, 0, 2 * r}, {2 * r, 0, 0}},
                                            {{-r, h, -r}, {2 * r, 0, 0}, {0, 0, 2 * r}}};
    for (uint32_t i = 0; i < count; i++) {
        const double place = i + (square ? 0.5 : pick(room, -0.2, 0.2));
        const CosSin turn = trig_cos_sin(2 * TRIG_PI * place / count);
        points[i] = (PhysimVec3){r * turn.c, -h, r * turn.s};
        points[count + i] = (PhysimVec3){r * turn.c, h, r * turn.s};
    }
    for (uint32_t i = 0; i < count; i++) {
        walls[2 + i] =
            (Rectangle){points[i], vec3_sub(points[(i + 1) % count], points[i]), {0, 2 * h, 0}};
        room->floor = dmin(room->floor, dmin(quat_rotate(tilt, points[i]).y,
                                             quat_rotate(tilt, points[count + i]).y));
    }
    text_add(&room->bodies, "\n  {\"name\": \"walls\", \"type\": \"static\", ");
    add_rotation(&room->bodies, tilt);
    text_add(&room->bodies, "\"shapes\": [");
    const uint32_t style = random_below(&room->random, 10);
    if (style < 2) {
        add_shell(room, points, count);
    }
    for (uint32_t i = 0; i < count + 2; i++) {
        const PhysimVec3 inward = vec3_unit(vec3_cross(walls[i].u, walls[i].v));
        room->limits[room->limit_count++] =
            (Limit){quat_rotate(tilt, walls[i].corner), quat_rotate(tilt, inward)};
        if (style >= 2 && i == 0 && chance(room, 0.25)) {
            room->margin = 0.05 * room->size;
            room->hollow_walls = true;
            add_heightfield(room, walls[0].corner, 2 * r, room->margin);
        } else if (style >= 2) {
            add_wall(room, walls[i],
                     (WallType)(style < 5 ? random_below(&room->random, WALL_TYPES) : style - 5));
        }
    }
    close_list(&room->bodies, "]},");
    room->body_count++;
}

const Kit space_kit = {add_solid_at, add_hollow, add_walls};
