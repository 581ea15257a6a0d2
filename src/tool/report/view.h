// Where a replay is looked at from.
#pragma once

#include "tool/report/recording.h"

typedef struct View {
    PhysimQuat frame; // of the scene, in which y is up. In 2D it is the world's
    Extent box;       // around the action, along that frame's axes
    // In 3D, where the eye stands: radians round from the frame's z towards its x, and then up.
    double azimuth, elevation;
} View;

View view_choose(const Scenario *scenario, const Artwork *artwork, const Recording *runs,
                 uint32_t run_count);

// From the world's axes to the picture's: right, up and towards the eye.
PhysimMat3 view_turn(const View *view);
// The box, along those.
Extent view_picture(const View *view);
