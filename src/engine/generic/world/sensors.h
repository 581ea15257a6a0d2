// Sensors: which shapes overlap them at the end of a step, and which crossed them within it.
#pragma once

#include "scene/scene.h"

// Call it after the commit, with the waypoints in order.
void update_sensors(Scene *scene);
