// Motion clamping: a fast body is cast from its old pose to its new, and stops at the first impact.
#pragma once

#include "engine/2d/ccd/cluster.h"

static inline bool is_fast(const Scene *scene, const Body *body, Quad shift) {
    const float spare = (float)scene->settings.method.ccd_threshold * body->inner_radius -
                        fabsf(shift[ANGULAR]) * body->reach;
    const Vec linear = quad_linear(shift);
    return body_is_dynamic(body) & (body->inner_radius > 0) &
           ((spare < 0) | (vec_dot(linear, linear) > spare * spare));
}

// Shortens the body's shift. A bullet is cast against other bodies too, which must have their final
// poses. `cluster` is used only if the method lets it resolve impacts.
void clamp_body(Scene *scene, ContactCluster *cluster, uint32_t body, Worker *worker);

// Records that a body stops at `center` and does not move again in this step.
void report_lost_time(Scene *scene, uint32_t body, DVec center, double time, Worker *worker);
