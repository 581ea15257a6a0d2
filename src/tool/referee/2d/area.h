// Areas and their moments, from which masses follow.
#pragma once

#include "tool/referee/generic/model.h"

// Of a rounded core at unit density.
PhysimMass area_of_core(const Corner *corners, uint32_t count, double radius);
