// A random closed room, full of fast things, as a scenario's text.
#pragma once

#include "engine/common/random.h"
#include "engine/common/vec3.h"
#include "tool/scenario/metric.h"
#include "tool/support/text.h"

enum {
    ROOM_MOST_SIDES = 8,
    ROOM_MOST_CROWD = 1000,
    ROOM_MOST_SPOTS = ROOM_MOST_CROWD + 36,
};

typedef enum Freedom {
    FREEDOM_LOOSE,
    FREEDOM_FIXED, // static, or tied to the world
    FREEDOM_KINEMATIC,
} Freedom;

// Where something starts, and how far from there it can ever be if it is not loose.
typedef struct Spot {
    PhysimVec3 center;
    double radius, reach;
    Freedom freedom;
} Spot;

// A line or a plane that nothing may cross.
typedef struct Limit {
    PhysimVec3 point, inward;
} Limit;

// What a room has only if it is asked for.
typedef struct Extras {
    bool mechanics, soft;
} Extras;

typedef struct Kit Kit;

typedef struct Room {
    Random random;
    uint32_t dimensions;
    const Kit *kit;
    Text bodies, soft_bodies, joints,
        events; // the entries of those lists, each followed by a comma
    uint32_t body_count, joint_count, steps, hz;
    double size;  // the radius of the ball through its corners
    double unit;  // what that would be with no crowd, by which the things in it are sized
    double skin;  // of the method
    double speed; // of the fastest thing in it
    double gravity, most_restitution;
    bool driven;       // it may have motors, springs and moving kinematic bodies
    bool mechanics;    // it may have games' mechanics
    bool one_way;      // the shapes that are being added are
    bool adrift;       // they are a dynamic body's
    bool hollow_walls; // some are 3D surfaces, which a closed mesh would pass through
    Limit limits[ROOM_MOST_SIDES + 2];
    uint32_t limit_count;
    double floor;  // the least y within them
    double margin; // how far the walls may stand inside those
    Spot spots[ROOM_MOST_SPOTS];
    uint32_t spot_count;
} Room;

// The crowd of a seed: none in half of the rooms, and up to ROOM_MOST_CROWD in the rest.
uint32_t room_crowd(uint64_t seed);

// The same on every machine. Free it with room_free().
void room_generate(Room *room, uint32_t dimensions, uint64_t seed, uint32_t crowd, Extras extras);
// Adds, far from the room, a pile that a shot flies into. Nothing of the room changes.
void room_add_distant_pile(Room *room);
// Whether a room fails if this figure is above 0. Stopping bodies would pass all but lost time.
bool room_forbids(Metric metric);
// Adds the scenario to `text`, with its expectations. `energy_gain` is what is allowed, in J.
void room_write(const Room *room, uint64_t seed, double energy_gain, Text *text);
void room_free(Room *room);

// How far a point is inside the room's limits; negative outside.
double room_clearance(const Room *room, PhysimVec3 point);
