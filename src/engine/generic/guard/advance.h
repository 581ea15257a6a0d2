// Planning one event's repair: the cluster's velocities after its impact, and its paths from there.
#pragma once

#include "guard/impact.h"
#include "guard/region.h"

typedef struct Repair {
    Region *region;
    Cluster *cluster;
    const Event *event;
    Bouncing bouncing;
    double since;       // its bodies' last event, as a share of the step
    uint32_t repeats;   // the fewest events that either has had
    uint32_t stalls;    // the most of those in a row that took next to no time
    uint64_t most_work; // past which it is given up

    bool closed, integrated;
    double time;      // the length of the new intervals, in seconds
    uint32_t crushed; // a body that a kinematic one leaves no room, or NONE
} Repair;

// Changes no trajectory. False if it was given up, a body is crushed or the region has stopped.
bool plan_repair(Repair *repair);
