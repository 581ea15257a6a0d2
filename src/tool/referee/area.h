// Areas and their moments, from which masses follow.
#pragma once

#include "tool/referee/model.h"

// Of a rounded core at unit density.
PhysimMass area_of_core(const Corner *corners, uint32_t count, double radius);

// Adds `part`, scaled by `density`, to `whole`.
void mass_add(PhysimMass *whole, PhysimMass part, double density);
