// One step of a run, as a trace shows it. The engine and the trace reader both give frames, and the
// referee and the trace writer take them: step 0 first, then every step in turn.
#pragma once

#include "tool/scenario/agenda.h"

#include <math.h>

// A place where a body was turned aside on its way to a frame's step.
typedef struct FrameWaypoint {
    uint32_t body;
    double fraction; // of the step, strictly between 0 and 1
    union {          // with the velocity that it left with
        PhysimBodyState state;
        Physim3BodyState state3;
        BodyState either;
    };
} FrameWaypoint;

typedef struct Frame {
    uint32_t step;
    uint32_t body_count;
    union { // of every body, before this step's events
        const PhysimBodyState *states;
        const Physim3BodyState *states3; // rotations are of unit length, and of either sign
        const double *numbers;
    };
    // Every body whose state differs from the last frame's, through an event or otherwise, once, in
    // any order. It may name others too. At step 0 it names all.
    const uint32_t *changed;
    uint32_t changed_count;
    const FrameWaypoint *waypoints; // since the last frame; each body's in order of time
    uint32_t waypoint_count;
    const History *history; // up to this step; NULL for a trace, which cannot tell
    uint32_t dimensions;
} Frame;

static inline BodyState frame_state(const Frame *frame, uint32_t body) {
    return packed_state(frame->dimensions, frame->numbers, body);
}

// The fractional step that stands for a waypoint in a trace. The referee goes by it too, so that a
// run and its trace get the same figures.
static inline double waypoint_step(const Frame *frame, const FrameWaypoint *waypoint) {
    const double last = frame->step - 1.0;
    const double step = last + waypoint->fraction;
    if (step <= last) {
        return nextafter(last, INFINITY);
    }
    return step < frame->step ? step : nextafter(frame->step, 0);
}
