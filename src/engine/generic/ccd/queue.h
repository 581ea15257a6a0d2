// The events of a step that are still to come, earliest first.
#pragma once

#include "scene/scene.h"

typedef struct Event {
    double time;
    uint32_t body[2];
    uint32_t version[2]; // of the bodies' intervals, so that an event for an earlier interval can
                         // be told
    uint32_t piece[2];   // NONE where body[0] has only come to the end of its interval
    uint8_t feature;     // guarded: if the first piece is a facet, the three name a couple
    bool engaging;       // guarded: they only come to touch, and one is one-sided or one-way
} Event;

typedef ARRAY(Event) EventQueue; // a binary heap

void queue_push(Scene *scene, EventQueue *queue, Event event);

// The queue must not be empty.
Event queue_pop(EventQueue *queue);
