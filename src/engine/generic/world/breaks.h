// Joints' reactions, and breaking under them.
#pragma once

#include "scene/scene.h"

// Call it once bodies have moved. It appends to the step's events, in their order.
void break_joints(Scene *scene);
