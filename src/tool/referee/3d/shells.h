// The solid that a mesh encloses.
#pragma once

#include "tool/referee/3d/space.h"

// At unit density. Each closed shell counts, however its faces are wound, and one that is inside
// another and wound against it is a cavity. False for want of memory.
bool volume_of_mesh(const ShapeDef *def, Mass *mass);
