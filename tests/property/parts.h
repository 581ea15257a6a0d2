// What rooms are made of. Each function adds JSON to the room's list of bodies.
//
// C leaves the order of a call's arguments open, so no call has two that draw a random number.
#pragma once

#include "room.h"

double pick(Room *room, double low, double high);
// Spread evenly over the orders of magnitude, near enough.
double pick_scale(Room *room, double low, double high);
bool chance(Room *room, double share);
// The same in a room with games' mechanics. In any other it is false, and draws nothing.
bool mechanic(Room *room, double share);
DVec pick_direction(Room *room);

void add_point(Text *text, const char *key, DVec point);
// Takes back the comma after a list's last entry, and adds `end`.
void close_list(Text *text, const char *end);

// Shapes within `radius` of their body's origin: one with area, and one of any type.
void add_solid_shape(Room *room, double radius);
void add_any_shape(Room *room, double radius);

// Chooses the room's corners, and adds the static body that closes it.
void add_walls(Room *room);
