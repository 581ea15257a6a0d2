// A body's path through one step: straight intervals at a steady rate of turn, from knot to knot.
#pragma once

#include "space.h"

typedef struct Pose {
    DVec center; // of mass
    DRot turn;
    DSpin angle; // the difference of two on a path is the turn between them
} Pose;

typedef struct Knot {
    double time; // from 0 to 1
    Pose pose;
    double speed, spin; // the sizes of those that it leaves a waypoint with
} Knot;

typedef struct Path {
    Pose start, end;
    Knot *waypoints;
    uint32_t waypoint_count;
} Path;

// Knot 0 is the start, and the one after the last waypoint is the end.
static inline Knot path_knot(const Path *path, uint32_t index) {
    if (index == 0) {
        return (Knot){.time = 0, .pose = path->start};
    }
    return index <= path->waypoint_count ? path->waypoints[index - 1]
                                         : (Knot){.time = 1, .pose = path->end};
}

static inline Pose pose_between(const Pose *from, const Pose *to, double share) {
    const DSpin angle =
        dspin_add(from->angle, dspin_scale(share, dspin_sub(to->angle, from->angle)));
    return (Pose){dvec_lerp(from->center, to->center, share),
                  turn_at(from->turn, from->angle, angle), angle};
}

// The pose at `time`, which is no later than the knot `*next`.
static inline Pose path_pose_at(const Path *path, uint32_t *next, double time) {
    const Knot to = path_knot(path, *next);
    if (to.time <= time) {
        ++*next;
        return to.pose;
    }
    const Knot from = path_knot(path, *next - 1);
    return pose_between(&from.pose, &to.pose, (time - from.time) / (to.time - from.time));
}

static inline DSpin path_turn(const Path *path) {
    return dspin_sub(path->end.angle, path->start.angle);
}

// `center` is the centre of mass, in the body's frame.
static inline Pose state_pose(const State *state, DVec center, DRot turn) {
    return (Pose){dvec_add(state->position, dvec_rotate(turn, center)), turn, state_angle(state)};
}

static inline DVec pose_point(const Pose *pose, DVec local) {
    return dvec_add(pose->center, dvec_rotate(pose->turn, local));
}

// The farthest that a point at the end of `arm` strays from its chord while it turns by θ, which is
// at most arm·θ²/8.
static inline double arc_sag(double arm, double angle) {
    return arm * dmin(angle * angle / 8, 2);
}
