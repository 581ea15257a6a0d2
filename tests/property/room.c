#include "parts.h"

#include <inttypes.h>

// Shares of the room's unit.
static const double largest_body = 0.1; // radius
static const double largest_link = 0.05;
static const double start_gap = 0.005;
// Kinematic bodies keep this clear of all that is fixed: more than any loose thing is long.
static const double passage = 0.3;

static const double crowd_that_doubles_area = 60;
static const double crowd_that_doubles_volume = 150;
// Things meet less often in 3D, so a room that need not hold kinematic bodies is this much smaller.
static const double snug_share = 0.6;

static const double largest_skin = 0.01; // m, as imported R.U.B.E. scenes have
static const double fastest_turn = 4;    // rad a step

double room_clearance(const Room *room, PhysimVec3 point) {
    double least = INFINITY;
    for (const Limit *limit = room->limits; limit < room->limits + room->limit_count; limit++) {
        least = dmin(least, vec3_dot(limit->inward, vec3_sub(point, limit->point)));
    }
    return least;
}

static bool fits(const Room *room, const Spot *spot) {
    const bool kinematic = spot->freedom == FREEDOM_KINEMATIC;
    bool free =
        room_clearance(room, spot->center) - room->margin >
        (kinematic ? spot->reach + passage * room->unit : spot->radius + start_gap * room->unit);
    for (uint32_t i = 0; free && i < room->spot_count; i++) {
        const Spot *other = &room->spots[i];
        const bool pinches = (kinematic || other->freedom == FREEDOM_KINEMATIC) &&
                             spot->freedom != FREEDOM_LOOSE && other->freedom != FREEDOM_LOOSE;
        free = vec3_distance(spot->center, other->center) >
               (pinches ? spot->reach + other->reach + passage * room->unit
                        : spot->radius + other->radius + start_gap * room->unit);
    }
    return free;
}

bool place(Room *room, Spot *spot) {
    const bool flat = room->dimensions == 2;
    const double spread = room->size * (flat || spot->freedom != FREEDOM_KINEMATIC ? 1 : 0.3);
    for (int attempt = 0; attempt < (flat ? 100 : 400) && room->spot_count < ROOM_MOST_SPOTS;
         attempt++) {
        spot->center.x = pick(room, -spread, spread);
        spot->center.y = pick(room, -spread, spread);
        spot->center.z = flat ? 0 : pick(room, -spread, spread);
        if (fits(room, spot)) {
            room->spots[room->spot_count++] = *spot;
            return true;
        }
    }
    return false;
}

static uint32_t begin_body(Room *room, const char *type, PhysimVec3 position) {
    text_printf(&room->bodies, "\n  {\"type\": \"%s\", ", type);
    add_placement(room, &room->bodies, position);
    return room->body_count++;
}

static void add_spin(Room *room, double speed, double radius) {
    add_rate(room, "angular_velocity", dmin(speed / radius, fastest_turn * room->hz));
}

static void add_locks(Room *room) {
    const uint32_t locks = room->dimensions == 3 ? random_below(&room->random, 10) : 0;
    if (locks > 0 && locks < 7) {
        text_printf(&room->bodies, "\"fixed_rotation\": [%s, %s, %s], ",
                    locks & 1 ? "true" : "false", locks & 2 ? "true" : "false",
                    locks & 4 ? "true" : "false");
    } else {
        text_add(&room->bodies, "\"fixed_rotation\": true, ");
    }
}

double mass_across(const Room *room, double side) {
    return side * side * (room->dimensions == 3 ? side : 1);
}

static uint32_t add_dynamic(Room *room, PhysimVec3 position, double radius, double speed,
                            bool jointed) {
    Text *text = &room->bodies;
    const uint32_t body = begin_body(room, "dynamic", position);
    add_point(room, text, "velocity", vec3_scale(speed, pick_direction(room)));
    if (!jointed && chance(room, 0.05)) {
        add_locks(room);
    } else if (chance(room, 0.6)) {
        add_spin(room, speed, radius);
    }
    if (chance(room, 0.1)) {
        text_printf(text, "\"linear_damping\": %.2g, ", pick(room, 0, 2));
    }
    text_add(text, "\"shapes\": [");
    room->adrift = true;
    add_solid_shape(room, radius);
    if (chance(room, 0.15)) {
        add_any_shape(room, radius);
    }
    room->adrift = false;
    close_list(text, "]},");
    return body;
}

double pick_speed(Room *room) {
    return chance(room, 0.25) ? 0 : room->speed * pick(room, 0.1, 1);
}

static void add_obstacle(Room *room) {
    const double radius = room->unit * pick(room, 0.03, 0.25);
    Spot spot = {.radius = radius, .reach = radius, .freedom = FREEDOM_FIXED};
    if (place(room, &spot)) {
        begin_body(room, "static", spot.center);
        text_add(&room->bodies, "\"shapes\": [");
        room->one_way = mechanic(room, 0.7);
        add_any_shape(room, radius);
        room->one_way = false;
        close_list(&room->bodies, "]},");
    }
}

// It goes from one end of its stroke to the other, for ever.
static void add_moves(Room *room, uint32_t body, PhysimVec3 center, PhysimVec3 stroke,
                      uint32_t steps) {
    for (uint32_t i = 0; i < 2; i++) {
        text_printf(&room->events, "\n  {\"step\": %u, \"every\": %u, \"body\": %u, \"move_to\": {",
                    3 * i * steps, 6 * steps, body);
        add_point(room, &room->events, "position", vec3_add_scaled(center, i ? -1 : 1, stroke));
        text_printf(&room->events, "\"steps\": %u}},", 2 * steps);
    }
}

// It spins, or shuttles to and fro, or both.
static void add_kinematic(Room *room) {
    const double radius = room->unit * pick(room, 0.05, 0.2);
    const double stroke = chance(room, 0.5) ? room->unit * pick(room, 0.05, 0.15) : 0;
    Spot spot = {.radius = radius, .reach = radius + stroke, .freedom = FREEDOM_KINEMATIC};
    if (!place(room, &spot)) {
        return;
    }
    const uint32_t body = begin_body(room, "kinematic", spot.center);
    if (stroke == 0 || chance(room, 0.5)) {
        add_spin(room, room->speed, radius);
    }
    const uint32_t steps = (uint32_t)ceil(stroke / room->speed * room->hz);
    if (stroke > 0 && mechanic(room, 0.7)) {
        add_moves(room, body, spot.center, vec3_scale(stroke, pick_direction(room)), steps);
    } else if (stroke > 0) {
        PhysimVec3 velocity = vec3_scale(stroke * room->hz / steps, pick_direction(room));
        add_point(room, &room->bodies, "velocity", velocity);
        for (uint32_t step = steps; step < room->steps; step += 2 * steps) {
            velocity = vec3_neg(velocity);
            text_printf(&room->events, "\n  {\"step\": %u, \"body\": %u, ", step, body);
            add_point(room, &room->events, "velocity", velocity);
            close_list(&room->events, "},");
        }
    }
    text_add(&room->bodies, "\"shapes\": [");
    add_any_shape(room, radius);
    close_list(&room->bodies, "]},");
}

// `a` is UINT32_MAX for the world.
static uint32_t begin_joint(Room *room, const char *type, uint32_t a, uint32_t b) {
    text_printf(&room->joints, "\n  {\"type\": \"%s\", \"b\": %u, ", type, b);
    if (a != UINT32_MAX) {
        text_printf(&room->joints, "\"a\": %u, ", a);
    }
    if (mechanic(room, 0.3)) {
        // Around what stops a link of the usual mass within a step.
        const double link = largest_link * room->unit;
        text_printf(&room->joints, "\"break_force\": %.3g, ",
                    mass_across(room, link) * room->speed * room->hz * pick_scale(room, 0.01, 10));
    }
    return room->joint_count++;
}

static void add_limits(Room *room, double most) {
    const double lower = chance(room, 0.2) ? 0 : -pick(room, 0.05, 1) * most;
    add_pair(&room->joints, "limits", lower, pick(room, 0.05, 1) * most);
}

static void add_drive(Room *room, const char *maximum, double speed, double radius) {
    if (room->driven && chance(room, 0.3)) {
        const double hz = pick_scale(room, 1, room->hz / 4.0);
        text_printf(&room->joints, "\"spring\": {\"hz\": %.3g, \"damping\": %.2g}, ", hz,
                    pick(room, 0, 1));
    }
    if (room->driven && maximum && chance(room, 0.4)) {
        const double most = mass_across(room, radius) * pick_scale(room, 10, 10000);
        text_printf(&room->joints, "\"motor\": {\"speed\": %.4g, \"%s\": %.3g}, ",
                    speed * pick(room, -1, 1), maximum, most);
    }
}

static void add_hinge_axis(Room *room) {
    if (room->dimensions == 3) {
        add_point(room, &room->joints, "axis", pick_direction(room));
    }
}

static void add_ball_joint(Room *room, uint32_t a, uint32_t b, PhysimVec3 anchor, double radius) {
    begin_joint(room, "spherical", a, b);
    add_point(room, &room->joints, "anchor", anchor);
    add_hinge_axis(room);
    if (chance(room, 0.75)) {
        text_printf(&room->joints, "\"cone\": %.3g, ", pick(room, 0.05, 2.5));
        // With no cone the swing can reach a half turn, where there is no twist to limit.
        if (chance(room, 0.7)) {
            add_limits(room, chance(room, 0.2) ? 3 : 1.5);
        }
    }
    add_drive(room, NULL, 0, radius);
    close_list(&room->joints, chance(room, 0.2) ? ", \"collide\": true}," : "},");
}

// Joins the body at `to` to the one, or the place in the world, at `from`.
static void add_link(Room *room, uint32_t a, uint32_t b, PhysimVec3 from, PhysimVec3 to,
                     double radius) {
    static const char *const types[] = {"revolute", "revolute", "revolute", "prismatic", "wheel",
                                        "distance", "distance", "weld",     "motor"};
    if (room->dimensions == 3 && chance(room, 0.3)) {
        add_ball_joint(room, a, b, vec3_lerp(from, to, 0.5), radius);
        return;
    }
    const uint32_t type = random_below(&room->random, room->driven ? 9 : 8);
    const double spin = dmin(room->speed / radius, room->hz);
    begin_joint(room, types[type], a, b);
    if (type < 5 || type == 7) {
        add_point(room, &room->joints, "anchor", vec3_lerp(from, to, 0.5));
    }
    if (type < 3) {
        add_hinge_axis(room);
        if (chance(room, 0.8)) {
            add_limits(room, chance(room, 0.2) ? 7 : 1.5);
        }
        add_drive(room, "max_torque", spin, radius);
    } else if (type < 5) {
        const PhysimVec3 axis = pick_direction(room);
        add_point(room, &room->joints, "axis", axis);
        if (type == 4 && room->dimensions == 3) {
            add_point(room, &room->joints, "axle", vec3_cross(axis, pick_direction(room)));
        }
        add_limits(room, radius);
        add_drive(room, type == 3 ? "max_force" : "max_torque", type == 3 ? spin * radius : spin,
                  radius);
    } else if (type < 7) {
        add_point(room, &room->joints, "anchor_a", a == UINT32_MAX ? from : (PhysimVec3){0});
        if (type == 6) {
            const double length = vec3_distance(from, to);
            const double lower = chance(room, 0.5) ? 0 : length * pick(room, 0.3, 1);
            add_pair(&room->joints, "limits", lower, length + pick(room, 0, radius));
            add_drive(room, NULL, 0, radius);
        }
    }
    close_list(&room->joints, chance(room, 0.2) ? ", \"collide\": true}," : "},");
}

// A row of up to four jointed bodies, loose or hung from the world.
static void add_linkage(Room *room) {
    const bool hung = chance(room, 0.5);
    const uint32_t count = (hung ? 1 : 2) + random_below(&room->random, 3 + hung);
    const double radius = room->unit * largest_link * pick(room, 0.3, 1) * dmin(1, 1.8 / count);
    const double pitch = 2.1 * radius;
    Spot spot = {.radius = pitch * (count + hung) / 2,
                 .reach = 2 * (pitch + radius) * count,
                 .freedom = hung ? FREEDOM_FIXED : FREEDOM_LOOSE};
    if (!place(room, &spot)) {
        return;
    }
    const PhysimVec3 step = vec3_scale(pitch, pick_direction(room));
    PhysimVec3 at = vec3_add_scaled(spot.center, -(count + hung - 1.0) / 2, step);
    uint32_t last = hung ? UINT32_MAX : add_dynamic(room, at, radius, pick_speed(room), true);
    for (uint32_t i = !hung; i < count; i++) {
        const PhysimVec3 next = vec3_add(at, step);
        const uint32_t body = add_dynamic(room, next, radius, pick_speed(room), true);
        add_link(room, last, body, at, next, radius);
        last = body;
        at = next;
    }
}

// Two bodies side by side, on a pulley or on geared hinges.
static void add_machine(Room *room) {
    const double radius = room->unit * largest_link * pick(room, 0.3, 1);
    const bool geared = chance(room, 0.5);
    Spot spot = {
        .radius = 2.1 * radius, .reach = (geared ? 2.1 : 12) * radius, .freedom = FREEDOM_FIXED};
    if (!place(room, &spot)) {
        return;
    }
    uint32_t ends[2];
    PhysimVec3 above[2];
    for (int i = 0; i < 2; i++) {
        const PhysimVec3 at = {spot.center.x + (i ? 1.05 : -1.05) * radius, spot.center.y,
                               spot.center.z};
        above[i] = (PhysimVec3){at.x, at.y + 2 * radius, at.z};
        ends[i] = add_dynamic(room, at, radius, pick_speed(room), true);
        if (geared) {
            ends[i] = begin_joint(room, "revolute", UINT32_MAX, ends[i]);
            add_hinge_axis(room);
            if (chance(room, 0.4)) {
                add_limits(room, 7);
            }
            close_list(&room->joints, "},");
        }
    }
    if (geared) {
        text_printf(&room->joints, "\n  {\"type\": \"gear\", \"joint_a\": %u, \"joint_b\": %u, ",
                    ends[0], ends[1]);
        room->joint_count++;
    } else {
        begin_joint(room, "pulley", ends[0], ends[1]);
        add_point(room, &room->joints, "ground_a", above[0]);
        add_point(room, &room->joints, "ground_b", above[1]);
        text_add(&room->joints, mechanic(room, 0.7) ? "\"slack\": true, " : "");
    }
    text_printf(&room->joints, "\"ratio\": %.3g},", pick_scale(room, 0.5, 2));
}

static void add_loose_body(Room *room, bool fastest) {
    Spot spot = {.radius = room->unit * largest_body * pick_scale(room, 0.1, 1)};
    if (place(room, &spot)) {
        add_dynamic(room, spot.center, spot.radius, fastest ? room->speed : pick_speed(room),
                    false);
    }
}

// Blasts, and a kick for the first loose body whenever it touches anything.
static void add_game_events(Room *room, uint32_t first_loose) {
    for (int i = 0; i < 2 && chance(room, 0.6); i++) {
        text_printf(&room->events, "\n  {\"step\": %u, \"explosion\": {",
                    random_below(&room->random, room->steps));
        add_point(room, &room->events, "center",
                  vec3_scale(room->size * pick(room, 0, 0.8), pick_direction(room)));
        text_printf(&room->events, "\"radius\": %.3g, \"impulse\": %.3g}},",
                    room->unit * pick(room, 0.2, 1), 0.01 * room->speed * pick(room, 0, 1));
    }
    if (first_loose < room->body_count && chance(room, 0.5)) {
        text_printf(&room->events,
                    "\n  {\"when\": {\"touch\": [%u, \"*\"]}, \"body\": %u, "
                    "\"velocity\": [null, %.4g%s]},",
                    first_loose, first_loose, room->speed * pick(room, -1, 1),
                    room->dimensions == 3 ? ", null" : "");
    }
}

uint32_t room_crowd(uint64_t seed) {
    Room room = {.random = {~seed}};
    room.random.state = random_next(&room.random);
    if (chance(&room, 0.5)) {
        return 0;
    }
    // The least of three draws, since a room's cost grows faster than its crowd.
    double crowd = ROOM_MOST_CROWD + 1;
    for (int i = chance(&room, 0.1) ? 2 : 0; i < 3; i++) {
        crowd = dmin(crowd, pick_scale(&room, 1, ROOM_MOST_CROWD + 1));
    }
    return (uint32_t)crowd;
}

// By Newton's method, which gives the same on every machine.
static double cube_root(double value) {
    double root = sqrt(value);
    for (int i = 0; i < 8; i++) {
        root = (2 * root + value / (root * root)) / 3;
    }
    return root;
}

static double size_for(const Room *room, uint32_t crowd) {
    return room->dimensions == 2
               ? room->unit * sqrt(1 + crowd / crowd_that_doubles_area)
               : room->unit * dmax(snug_share * cube_root(1 + crowd / crowd_that_doubles_volume),
                                   room->driven);
}

void room_generate(Room *room, uint32_t dimensions, uint64_t seed, uint32_t crowd, Extras extras) {
    static const uint32_t rates[] = {30, 30, 50, 60, 60, 60, 90, 120, 144, 240};
    *room = (Room){.random = {seed},
                   .dimensions = dimensions,
                   .kit = dimensions == 3 ? &space_kit : &plane_kit,
                   .mechanics = extras.mechanics};
    room->random.state = random_next(&room->random);
    room->hz = rates[random_below(&room->random, sizeof rates / sizeof *rates)];
    room->steps = 30 + random_below(&room->random, 31);
    room->unit = pick_scale(room, 1.5, 15);

    room->speed = chance(room, 0.5) ? pick_scale(room, 1, 500) : pick_scale(room, 30, 500);
    room->gravity = chance(room, 0.7) ? 10 : 0;
    room->driven = chance(room, 0.4);
    // Perfect bounces off something driven would raise speeds without end.
    room->most_restitution = room->driven ? 0.7 : 1;
    room->size = size_for(room, crowd);
    room->kit->add_walls(room);
    for (uint32_t n = room->driven ? random_below(&room->random, 3) : 0; n > 0; n--) {
        add_kinematic(room);
    }
    for (uint32_t n = extras.soft ? 1 + random_below(&room->random, 4) : 0; n > 0; n--) {
        add_soft_body(room);
    }
    const uint32_t first_loose = room->body_count;
    for (uint32_t n = 1 + random_below(&room->random, 10), i = 0; i < n; i++) {
        add_loose_body(room, i == 0);
    }
    for (uint32_t n = random_below(&room->random, 3); n > 0; n--) {
        (chance(room, 0.8) ? add_linkage : add_machine)(room);
    }
    for (uint32_t n = random_below(&room->random, 4); n > 0; n--) {
        add_obstacle(room);
    }
    for (uint32_t i = 0; i < crowd; i++) {
        add_loose_body(room, false);
    }
    room->skin = chance(room, 0.1) ? dmin(largest_skin, start_gap * room->unit / 2) : 0;
    if (room->driven && extras.mechanics) {
        add_game_events(room, first_loose);
    }
}

void room_add_distant_pile(Room *room) {
    // Beyond the reach of anything that might leave the room, or the pile.
    const double x = 10 * (room->size + 500.0 * room->steps / room->hz);
    const uint32_t side = 1 + random_below(&room->random, 9);
    const bool flat = room->dimensions == 2;
    Text *text = &room->bodies;
    text_add(text, "\n  {\"type\": \"static\", ");
    add_point(room, text, "position", (PhysimVec3){x, -0.5, 0});
    text_printf(text, "\"shapes\": [{\"type\": \"box\", \"size\": [100, 1%s]}]},",
                flat ? "" : ", 100");
    const double restitution = pick(room, 0, 0.5);
    for (uint32_t i = 0; i < side * side; i++) {
        const uint32_t row = i / side;
        text_add(text, "\n  {");
        add_point(room, text, "position", (PhysimVec3){x + 0.2 * (i % side), 0.1 + 0.2 * row, 0});
        text_printf(
            text,
            "\"shapes\": [{\"type\": \"box\", \"size\": [0.2, 0.2%s], \"restitution\": %.2g}]},",
            flat ? "" : ", 0.2", restitution);
    }
    text_add(text, "\n  {");
    add_point(room, text, "position", (PhysimVec3){x - 2, 0.15, 0});
    add_point(room, text, "velocity", (PhysimVec3){pick_scale(room, 3, 200), 0, 0});
    text_printf(text, "\"mass\": %g, \"shapes\": [{\"type\": \"%s\", \"radius\": 0.1}]},",
                flat ? 2 : 0.4, flat ? "circle" : "sphere");
}

bool room_forbids(Metric metric) {
    return metric_is_fault(metric) || metric == METRIC_LOST_TIME;
}

void room_write(const Room *room, uint64_t seed, double energy_gain, Text *text) {
    text_printf(
        text, "{\"name\": \"room-%" PRIu64 "\", \"hz\": %u, \"steps\": %u, \"gravity\": [0, %g%s],",
        seed, room->hz, room->steps, 0 - room->gravity, room->dimensions == 3 ? ", 0" : "");
    text_add(text, room->dimensions == 3 ? " \"dimensions\": 3," : "");
    if (room->skin > 0) {
        text_printf(text, "\n\"method\": {\"preset\": \"guarded\", \"skin\": %.3g},", room->skin);
    }
    const char *const keys[] = {"bodies", "joints", "events", "soft_bodies"};
    const Text *const lists[] = {&room->bodies, &room->joints, &room->events, &room->soft_bodies};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        text->failed |= lists[i]->failed;
        if (lists[i] == &room->soft_bodies && lists[i]->length == 0) {
            continue;
        }
        text_printf(text, "\n\"%s\": [%s", keys[i], text_string(lists[i]));
        close_list(text, "],");
    }
    text_add(text, "\n\"expect\": [");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (room_forbids(metric)) {
            text_printf(text, "\n  {\"metric\": \"%s\", \"max\": 0},", metric_names[metric]);
        }
    }
    text_printf(text,
                "\n  {\"metric\": \"energy_gain\", \"max\": %.6g},"
                "\n  {\"body\": \"*\", \"step\": \"all\", \"distance\": [0, %.6g]}]}\n",
                energy_gain, 1.1 * room->size);
}

void room_free(Room *room) {
    text_free(&room->bodies);
    text_free(&room->soft_bodies);
    text_free(&room->joints);
    text_free(&room->events);
}
