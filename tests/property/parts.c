#include "parts.h"

double pick(Room *room, double low, double high) {
    return random_between(&room->random, low, high);
}

double pick_scale(Room *room, double low, double high) {
    for (int i = 0; i < 6; i++) {
        *(chance(room, 0.5) ? &low : &high) = sqrt(low * high);
    }
    return pick(room, low, high);
}

bool chance(Room *room, double share) {
    return pick(room, 0, 1) < share;
}

bool mechanic(Room *room, double share) {
    return room->mechanics && chance(room, share);
}

PhysimVec3 pick_direction(Room *room) {
    const CosSin turn = trig_cos_sin(pick(room, -TRIG_PI, TRIG_PI));
    const double z = room->dimensions == 3 ? pick(room, -1, 1) : 0;
    return (PhysimVec3){sqrt(1 - z * z) * turn.c, sqrt(1 - z * z) * turn.s, z};
}

PhysimQuat pick_rotation(Room *room) {
    const PhysimVec3 axis = pick_direction(room);
    return quat_from_turn(vec3_scale(pick(room, 0, TRIG_PI), axis));
}

void add_pair(Text *text, const char *key, double first, double second) {
    text_printf(text, "\"%s\": [%.9g, %.9g], ", key, first, second);
}

void add_point(const Room *room, Text *text, const char *key, PhysimVec3 point) {
    if (room->dimensions == 3) {
        text_printf(text, "\"%s\": [%.9g, %.9g, %.9g], ", key, point.x, point.y, point.z);
    } else {
        add_pair(text, key, point.x, point.y);
    }
}

void add_rotation(Text *text, PhysimQuat q) {
    text_printf(text, "\"rotation\": [%.9g, %.9g, %.9g, %.9g], ", q.x, q.y, q.z, q.w);
}

void add_placement(Room *room, Text *text, PhysimVec3 position) {
    add_point(room, text, "position", position);
    if (room->dimensions == 3) {
        add_rotation(text, pick_rotation(room));
    } else {
        text_printf(text, "\"angle\": %.3g, ", pick(room, -3, 3));
    }
}

void add_cones(Text *text, uint32_t ring) {
    for (uint32_t i = 0; i < ring; i++) {
        const uint32_t next = (i + 1) % ring;
        text_printf(text, "[%u, %u, %u], [%u, %u, %u], ", i, next, ring, next, i, ring + 1);
    }
}

void add_rate(Room *room, const char *key, double most) {
    const double rate = pick(room, -1, 1) * most;
    if (room->dimensions == 3) {
        add_point(room, &room->bodies, key, vec3_scale(rate, pick_direction(room)));
    } else {
        text_printf(&room->bodies, "\"%s\": %.4g, ", key, rate);
    }
}

void close_list(Text *text, const char *end) {
    size_t length = text->length;
    while (length > 0 && (text->at[length - 1] == ' ' || text->at[length - 1] == '\n')) {
        length--;
    }
    text_cut(text, length > 0 && text->at[length - 1] == ',' ? length - 1 : length);
    text_add(text, end);
}

void begin_shape(Room *room, const char *type) {
    text_printf(&room->bodies, "\n    {\"type\": \"%s\", ", type);
}

static void add_surface(Room *room) {
    if (room->one_way) {
        add_point(room, &room->bodies, "one_way", pick_direction(room));
    }
    if (room->driven && mechanic(room, 0.15)) {
        add_rate(room, "surface_speed", room->speed);
    }
    if (mechanic(room, 0.2)) {
        text_printf(&room->bodies, "\"rolling_resistance\": %.2g, ", pick(room, 0, 0.5));
    }
}

void add_friction_and_restitution(Room *room, Text *text) {
    const double friction = chance(room, 0.25) ? 0 : pick(room, 0, 1);
    const double bounce = dclamp(pick(room, -0.4, 1.2), 0, 1) * room->most_restitution;
    text_printf(text, "\"friction\": %.2g, \"restitution\": %.2g},", friction, bounce);
}

void end_shape(Room *room) {
    add_surface(room);
    text_printf(&room->bodies, "\"density\": %.3g, ", pick_scale(room, 0.5, 10));
    add_friction_and_restitution(room, &room->bodies);
}

double pick_half_width(Room *room, double half_length) {
    return chance(room, 0.5) ? half_length * pick(room, 0.4, 1)
                             : pick_scale(room, dmin(thinnest / 2, half_length), half_length);
}

void add_solid_shape(Room *room, double radius) {
    const uint32_t parts = chance(room, 0.2) ? 2 + random_below(&room->random, 2) : 1;
    for (uint32_t i = 0; i < parts; i++) {
        const double offset = parts > 1 ? radius * pick(room, 0.2, 0.5) : 0;
        room->kit->add_solid_at(room, vec3_scale(offset, pick_direction(room)), radius - offset);
    }
}

void add_any_shape(Room *room, double radius) {
    const uint32_t type = random_below(&room->random, 8);
    if (type < HOLLOW_TYPES) {
        room->kit->add_hollow(room, type, radius);
    } else {
        add_solid_shape(room, radius);
    }
}
