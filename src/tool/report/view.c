#include "tool/report/view.h"

static const double side_glance = 0.42, overhead = 0.36; // radians

static Extent motion_of(const Recording *run, PhysimMat3 turn) {
    Extent motion = extent_empty();
    for (uint32_t frame = 0; frame < run->frames.count; frame++) {
        for (uint32_t i = 0; i < run->artwork->moving; i++) {
            const SoftFigure *soft = artwork_soft(run->artwork, i);
            motion = extent_join(
                motion, soft ? recording_soft_extent(run, frame, soft, turn)
                             : figure_extent(run->artwork, i, recording_pose(run, frame, i), turn));
        }
    }
    for (uint32_t i = 0; i < run->turns.count; i++) {
        motion = extent_join(motion, figure_extent(run->artwork, run->turns.at[i].figure,
                                                   run->turns.at[i].pose, turn));
    }
    return motion;
}

// A body that escapes, or a ground that is far wider than the action, must not shrink the rest to a
// dot. So the view starts from the run that stays most compact, and takes in only what is near it.
static Extent choose_box(const Artwork *artwork, const Recording *runs, uint32_t run_count,
                         PhysimMat3 turn) {
    Extent start = extent_empty(), fixed = start, all = start, compact = start;
    for (uint32_t i = 0; i < artwork->figures.count; i++) {
        const Figure *figure = &artwork->figures.at[i];
        const Extent extent = figure_extent(artwork, i, figure->start, turn);
        const SoftFigure *soft = artwork_soft(artwork, i);
        if (i < artwork->moving) {
            start = extent_join(start, extent);
        }
        if (soft ? soft->pinned : i >= artwork->moving && figure->body != SCENARIO_NONE) {
            fixed = extent_join(fixed, extent);
        }
    }
    for (uint32_t i = 0; i < run_count; i++) {
        const Extent motion = motion_of(&runs[i], turn);
        all = extent_join(all, motion);
        if (trial_finished(&runs[i].result) &&
            (extent_is_empty(compact) || extent_size(motion) < extent_size(compact))) {
            compact = motion;
        }
    }
    const Extent scene = extent_join(start, fixed);
    const double leash = extent_is_empty(fixed) ? 10 : 0.3;
    const Extent core = extent_join(
        start, extent_overlap(compact, extent_grown(scene, leash * extent_size(scene))));
    Extent view = extent_is_empty(core) ? fixed : core;
    const double size = extent_size(view);
    view = extent_join(view, extent_overlap(fixed, extent_grown(view, 0.25 * size)));
    view = extent_join(
        view, extent_overlap(all, extent_grown(view, (extent_is_empty(fixed) ? 2 : 0.4) * size)));
    return extent_size(view) > 0 ? extent_grown(view, 0.04 * extent_size(view))
                                 : extent_around(extent_middle(view), 1);
}

// That of the largest body, a fixed one if there is any, stood upright against gravity. So a scene
// that is turned as a whole looks as it would if it were not.
static PhysimQuat choose_frame(const Scenario *scenario, const Artwork *artwork) {
    PhysimQuat frame = QUAT_IDENTITY;
    double largest = 0;
    for (uint32_t i = artwork->figures.count; i-- > 0 && (i >= artwork->moving || largest == 0);) {
        const double size = extent_size(artwork_extent(artwork, i));
        frame = size > 0 && size >= largest ? artwork->figures.at[i].start.rotation : frame;
        largest = dmax(largest, size);
    }
    if (vec3_is_zero(scenario->gravity)) {
        return frame;
    }
    const PhysimVec3 own = quat_rotate(frame, (PhysimVec3){0, 1, 0});
    const PhysimVec3 up = vec3_unit(vec3_neg(scenario->gravity));
    const double w = 1 + vec3_dot(own, up);
    const PhysimQuat righting =
        w < 1e-9 ? quat_of(vec3_across(own), 0) : quat_of(vec3_cross(own, up), w);
    return quat_unit(quat_mul(righting, frame));
}

View view_choose(const Scenario *scenario, const Artwork *artwork, const Recording *runs,
                 uint32_t run_count) {
    const bool solid = scenario->dimensions == 3;
    View view = {.frame = solid ? choose_frame(scenario, artwork) : QUAT_IDENTITY};
    view.box = choose_box(artwork, runs, run_count, mat3_from_quat(quat_inverse(view.frame)));
    const PhysimVec3 first = extent_sides(view.box);
    if (fabs(view.frame.w) < 1 && vec3_is_zero(scenario->gravity) &&
        first.y > 1.2 * dmax(first.x, first.z)) {
        // Nothing says what is up, so a tall scene lies down.
        view.frame = quat_mul(view.frame, quat_from_turn((PhysimVec3){0, 0, -TRIG_PI / 2}));
        view.box = choose_box(artwork, runs, run_count, mat3_from_quat(quat_inverse(view.frame)));
    }
    if (solid) { // the longer side goes across the picture
        const PhysimVec3 sides = extent_sides(view.box);
        view.azimuth = sides.z > 1.2 * sides.x ? TRIG_PI / 2 - side_glance : -side_glance;
        view.elevation = overhead;
    }
    return view;
}

static PhysimMat3 frame_to_picture(const View *view) {
    return mat3_from_quat(quat_mul(quat_from_turn((PhysimVec3){view->elevation, 0, 0}),
                                   quat_from_turn((PhysimVec3){0, -view->azimuth, 0})));
}

PhysimMat3 view_turn(const View *view) {
    return mat3_mul(frame_to_picture(view), mat3_from_quat(quat_inverse(view->frame)));
}

Extent view_picture(const View *view) {
    return extent_placed(view->box, frame_to_picture(view), (PhysimVec3){0});
}
