// Follows a 3D joint through a run, and counts the whole turns that rotations do not show.
#pragma once

#include "tool/run/run.h"
#include "tool/scenario/joint_pose.h"

typedef struct JointGauge {
    JointPose pose;          // with the whole turns of its coordinate
    PhysimQuat rotations[2]; // of its bodies
} JointGauge;

// Takes every step in turn: from any step for physim's engine, and from step 0 for a trace.
void joint_gauge_step(JointGauge *gauge, uint32_t index, const RunStep *step);
