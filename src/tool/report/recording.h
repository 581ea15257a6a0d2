// What a report keeps of one run, in memory that is bounded however long or large the run is.
#pragma once

#include "tool/batch/trial.h"
#include "tool/report/artwork.h"

typedef enum Series {
    SERIES_LIMIT_LINEAR,
    SERIES_LIMIT_ANGULAR,
    SERIES_PENETRATION,
    SERIES_JOINT_ERROR,
    SERIES_ENERGY,
    SERIES_STEP_TIME,
    SERIES_COUNT,
} Series;

enum {
    MOST_PLOT_POINTS = 1200,
};

// The greatest of each series over `Recording.bucket` steps; NaN where it is not known.
typedef struct PlotPoint {
    double values[SERIES_COUNT];
} PlotPoint;

typedef struct Keyframe {
    uint32_t step;
    bool pinned; // it is the first, the last or one that is wanted, and is never thinned
} Keyframe;

// A waypoint of a moving figure.
typedef struct Turn {
    uint32_t figure;
    double step;
    Pose pose;
} Turn;

// A frame is the poses of the moving figures, and then the places of the soft bodies' points. If
// those are perishable, a number for each follows, which is 1 if it is missing. Each part starts
// where the one before it ends.
static inline size_t frame_poses_end(const Artwork *artwork) {
    return (size_t)artwork->moving * pose_length(artwork->dimensions);
}

static inline size_t frame_points_end(const Artwork *artwork) {
    return frame_poses_end(artwork) + (size_t)artwork->soft.points.count * artwork->dimensions;
}

static inline size_t frame_length(const Artwork *artwork) {
    return frame_points_end(artwork) + (artwork->soft.perishable ? artwork->soft.points.count : 0);
}

// How many poses take as much room.
static inline uint32_t frame_poses(const Artwork *artwork) {
    return (uint32_t)(frame_length(artwork) / pose_length(artwork->dimensions));
}

typedef struct Recording {
    const Artwork *artwork;
    uint32_t steps;         // of the scenario
    uint32_t stride;        // a frame is kept every so many steps
    uint32_t bucket;        // steps a plot point
    uint32_t most_extra;    // frames, between those, that it may keep for its own incidents
    const KeyArray *wanted; // further steps to keep, sorted; or NULL
    ARRAY(Keyframe) frames;
    ARRAY(double) numbers; // of each frame in turn
    ARRAY(Turn) turns;     // in order of step; none unless every frame is kept
    ARRAY(PlotPoint) plot;
    // The first of each kind, and then enough to show when the rest happened.
    ARRAY(Incident) incidents;
    uint64_t incident_counts[INCIDENT_KIND_COUNT];
    uint32_t next_marks[INCIDENT_KIND_COUNT]; // the step from which another is kept
    ARRAY(JointBreak) breaks;                 // the first, in order of step
    Agenda agenda;                            // while it runs, to tell which particles are missing
    TrialResult result;
    Text failures; // the failed expectations in words, each ended by a zero byte
    uint32_t skipped_expectations;
    bool turns_dropped;
    bool approximate; // a trace with no waypoints
    bool repeatable;  // the run can be made again
} Recording;

// It keeps about `most_poses` of 2D, or their room in 3D, and half as many again for incidents.
void recording_start(Recording *recording, const Artwork *artwork, uint32_t steps,
                     size_t most_poses);
// For a RunObserver, whose context is the recording.
bool recording_observe(void *context, const RunStep *step, Error *error);
// For Trial.review, likewise.
bool recording_review(void *context, const Scenario *scenario, const RunResult *run, Error *error);
void recording_free(Recording *recording);

bool recording_is_broken(const Recording *recording, uint32_t joint);

// Those of a frame. A rotation has the sign that is nearer to the last frame's.
const double *recording_numbers(const Recording *recording, uint32_t frame);
// Of any figure, moving or not.
Pose recording_pose(const Recording *recording, uint32_t frame, uint32_t figure);

// Of one of the soft bodies' points: where it is, and whether it is missing.
PhysimVec3 recording_point(const Recording *recording, uint32_t frame, uint32_t point);
bool recording_lacks(const Recording *recording, uint32_t frame, uint32_t point);
// Around a soft body's points, along the axes that `turn` takes the world's to.
Extent recording_soft_extent(const Recording *recording, uint32_t frame, const SoftFigure *soft,
                             PhysimMat3 turn);
