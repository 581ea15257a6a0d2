// What each soft body may meet in a step, and so must be solved with.
//
// A method that sweeps goes by where things are heading. Any other knows only what is in touch.
#pragma once

#include "engine/common/plan.h"
#include "soft/fabric.h"

static inline bool method_sweeps(const PhysimMethod *method) {
    return method->ccd != PHYSIM_CCD_NONE &&
           (method->ccd_substeps > 0 ||
            (method->ccd != PHYSIM_CCD_CLAMP && method->ccd != PHYSIM_CCD_TOI));
}

// Fills the fabrics' `awake` and `neighbors`, and wakes what those are. Each key is a soft body,
// and a piece or, with OTHER_FACET, a later soft body. Static pieces are left to the solver if the
// method sweeps.
void find_soft_neighbors(Scene *scene);

// Puts each soft body in one island with its neighbours.
void join_soft_bodies(Scene *scene, Plan *plan);

// After the solver: puts each in one only with the bodies that it has pushed.
void join_pressed_bodies(Scene *scene, Plan *plan);

// Fills `members` from the finished plan.
void list_soft_members(Scene *scene, const Plan *plan);
