// What an island's contacts leave for the next step, and for users.
#pragma once

#include "soft/island.h"

void note_blow(const SoftIsland *island, const Watch *watch, const Press *press, float speed);

// At the end of the step. It leaves them with the fabrics.
void report_touches(SoftIsland *island);

// After all islands: puts what they found in the scene's `soft_touches` and the step's blows.
void collect_touches(Scene *scene);
