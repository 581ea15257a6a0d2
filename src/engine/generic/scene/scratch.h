// Memory that the stages of a step share, kept only so that a step need not allocate.
#pragma once

#include "engine/common/sort.h"
#include "geometry/tree.h"
#include "scene/step_output.h"

typedef ARRAY(Pair) PairArray;

typedef struct NewContact {
    Contact contact;
    uint32_t pair;
} NewContact;

typedef struct NotedJoint {
    uint32_t joint;
    float error; // how far it stands open; infinity if it is past a limit
} NotedJoint;

// What one thread finds in a parallel stage, for the caller to merge.
typedef struct Worker {
    _Alignas(64) KeyArray found;
    IndexArray indices;
    ARRAY(NewContact) new_contacts;
    IndexArray noted_contacts; // by the solver
    ARRAY(NotedJoint) noted_joints;
    WaypointArray waypoints;
    EventArray events;
    uint64_t counts[COUNTERS];
    uint64_t tree_visits;
    float largest_motion;
    bool saw_rest;
} Worker;

typedef struct Scratch {
    Worker *workers; // one for each thread
    KeyArray keys, spare_keys;
    PairArray new_pairs, spare_pairs;
    TreeScratch tree;
} Scratch;
