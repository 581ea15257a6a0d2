// Gathering the cluster around an event: the bodies that touch or are jointed to those in it.
#pragma once

#include "ccd/timeline.h"

// Whether a contact of a member with another body is taken.
typedef bool NeighborRule(const Timeline *timeline, uint32_t member_body, uint32_t other);

typedef struct Gathering {
    uint32_t most_searched; // members whose contacts are looked for; the rest form a rim
    float reach_share;      // contacts are taken within this share of their `deep`, ...
    float reach;            // ... and at most this far apart
    bool joints;
    SeamPolicy seams;
    NeighborRule *admits; // NULL admits all
} Gathering;

// Fills the timeline's cluster as things stand now. False if there was more than it took.
bool gather_cluster(Timeline *timeline, const Event *event, const Gathering *gathering);

// Makes a cluster of the event's two bodies alone, and freezes it.
void freeze_pair(Timeline *timeline, const Event *event);

// The velocity of every member now.
void member_velocities(const Timeline *timeline, Twist *velocities);
