// A seeded user of the whole API, who makes, changes and destroys things between steps.
#pragma once

#include "engine/common/random.h"
#include "physim/physim.h"

enum {
    CHURN_BODIES = 24,
    CHURN_SHAPES = 48,
    CHURN_JOINTS = 12,
};

// Plain data, so a copy goes on to make the same calls. Its ids may have gone stale.
typedef struct Churn {
    Random random;
    PhysimBodyId bodies[CHURN_BODIES];
    PhysimShapeId shapes[CHURN_SHAPES];
    PhysimJointId joints[CHURN_JOINTS];
    uint32_t calls;
    bool jammed; // the last step was costly, so the next change is to destroy every joint
} Churn;

// Every solver with every kind of limit and of CCD, and then the variants of some.
enum {
    CHURN_METHODS = 34,
};
PhysimMethod churn_method(uint32_t index);

// Draws whether another change comes before the next step.
bool churn_is_changing(Churn *churn);

// These pass over refusals of stale ids and of changes that make no sense, and stop at any other.
PhysimStatus churn_change(Churn *churn, PhysimWorld *world);
PhysimStatus churn_advance(Churn *churn, PhysimWorld *world);
// A few changes, and then an advance.
PhysimStatus churn_step(Churn *churn, PhysimWorld *world);

// A hash of all that can be read of the bodies, and of what the last step reported.
uint64_t churn_digest(const Churn *churn, const PhysimWorld *world);
