// What rooms are made of. Each function adds JSON to the room's list of bodies, or to `text`.
//
// C leaves the order of a call's arguments open, so no call has two that draw a random number.
#pragma once

#include "room.h"

static const double thinnest = 0.01; // m

double pick(Room *room, double low, double high);
// Spread evenly over the orders of magnitude, near enough.
double pick_scale(Room *room, double low, double high);
bool chance(Room *room, double share);
// The same in a room with games' mechanics. In any other it is false, and draws nothing.
bool mechanic(Room *room, double share);
PhysimVec3 pick_direction(Room *room);
PhysimQuat pick_rotation(Room *room);
// Half the width of something whose length is twice `half_length`: thin as often as not.
double pick_half_width(Room *room, double half_length);
// Some bodies wait to be hit.
double pick_speed(Room *room);
// Of a square or a cube, at unit density.
double mass_across(const Room *room, double side);
// Finds a centre for the spot, if there is room.
bool place(Room *room, Spot *spot);

void add_pair(Text *text, const char *key, double first, double second);
void add_point(const Room *room, Text *text, const char *key, PhysimVec3 point);
void add_rotation(Text *text, PhysimQuat q);
// A position, and any angle or rotation.
void add_placement(Room *room, Text *text, PhysimVec3 position);
// The triangles of two cones on a ring of vertices, whose tips are the next two.
void add_cones(Text *text, uint32_t ring);
// It ends the entry.
void add_friction_and_restitution(Room *room, Text *text);
// What is a signed number in 2D and a vector in 3D, of a size up to `most`.
void add_rate(Room *room, const char *key, double most);
void begin_shape(Room *room, const char *type);
void end_shape(Room *room);
// Takes back the comma after a list's last entry, and adds `end`.
void close_list(Text *text, const char *end);

// Shapes within `radius` of their body's origin: a solid one, and one of any type.
void add_solid_shape(Room *room, double radius);
void add_any_shape(Room *room, double radius);

// To the list of soft bodies, if there is room.
void add_soft_body(Room *room);

enum {
    HOLLOW_TYPES = 3,
};

// What each dimension has of its own.
struct Kit {
    void (*add_solid_at)(Room *room, PhysimVec3 center, double radius);
    void (*add_hollow)(Room *room, uint32_t type, double radius);
    // Chooses the room's limits, and adds the static body that closes it.
    void (*add_walls)(Room *room);
};

extern const Kit plane_kit, space_kit;
