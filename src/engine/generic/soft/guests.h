// The rigid bodies that an island's surfaces may meet.
#pragma once

#include "soft/island.h"

// Makes the guests and their visits from the neighbours of the island's soft bodies.
void invite_guests(SoftIsland *island);

// Takes their motions from the slots, and gives back what they gained.
void predict_guests(const SoftIsland *island);
void push_guests(const SoftIsland *island);

// Through the present sub-step, which lasts from time 0 to 1.
Mover guest_mover(const SoftIsland *island, uint32_t guest, uint32_t piece);
