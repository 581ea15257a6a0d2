// Puts what the workers found in a step into an order that does not depend on them.
#pragma once

#include "world/world.h"

void publish_events(PhysimWorld *world);

// Reports an event for each pair of shapes that is in one sorted set and not in the other.
void report_missing(Scene *scene, const KeyArray *from, const KeyArray *other,
                    PhysimEventType type);

// Makes the scene's `keys` the set of pairs that are known, reporting those that have ended.
void replace_known(Scene *scene, KeyArray *known, PhysimEventType end);

// A contact's first point, taken along with one of its bodies.
DVec contact_point(const Scene *scene, const Contact *contact, Side side);
