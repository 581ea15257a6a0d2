// A 2D scenario and its frames, as those of a 3D world in which everything moves in one plane.
#pragma once

#include "tool/trace/frame.h"

typedef struct Twin {
    Scenario scenario; // shares all but its lists with the 2D one
    PhysimQuat tilt;   // of the plane
    Frame frame;
    ARRAY(Physim3BodyState) states;
    ARRAY(FrameWaypoint) waypoints;
} Twin;

// Circles become spheres, and boxes as deep as they are long. False if the scenario has any other
// shape, or an event. Masses stay as they are. Unless the plane is tilted, bodies are locked to it.
// Destroy the twin either way.
bool twin_create(const Scenario *flat, PhysimQuat tilt, Twin *twin);
void twin_destroy(Twin *twin);

// It lasts until the next call.
const Frame *twin_frame(Twin *twin, const Frame *flat);
