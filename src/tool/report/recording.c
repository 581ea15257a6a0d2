#include "tool/report/recording.h"

#include "engine/common/sort.h"

#include <string.h>

enum {
    MOST_FRAMES = 20000,
    MOST_FAILURE_BYTES = 200000,
    MOST_TURNS = 2000,
    MOST_BREAKS = 2000,
    FIRST_INCIDENTS = 100, // of each kind
    LATER_INCIDENTS = 150,
};

void recording_start(Recording *recording, const Artwork *artwork, uint32_t steps,
                     size_t most_poses) {
    size_t frames =
        most_poses * pose_length(2) / pose_length(artwork->dimensions) / (artwork->moving + 1) + 1;
    frames = frames < MOST_FRAMES ? frames : MOST_FRAMES;
    *recording = (Recording){.artwork = artwork,
                             .steps = steps,
                             .stride = (uint32_t)(steps / (frames + 1) + 1),
                             .bucket = steps / MOST_PLOT_POINTS + 1,
                             .most_extra = (uint32_t)(frames / 2),
                             .approximate = true};
}

static bool keep_poses(Recording *recording, const Frame *frame) {
    const Artwork *artwork = recording->artwork;
    const size_t length = pose_length(artwork->dimensions), width = length * artwork->moving;
    const size_t first = recording->numbers.count;
    if (!ARRAY_RESIZE(&default_allocator, recording->numbers, first + width)) {
        return false;
    }
    for (uint32_t i = 0; i < artwork->moving; i++) {
        double *at = &recording->numbers.at[first + i * length];
        BodyState state = frame_state(frame, artwork->figures.at[i].body);
        PhysimQuat *q = &state.space.rotation;
        if (artwork->dimensions == 3 && first > 0 &&
            quat_dot(*q, pose_from(3, at - width).rotation) < 0) {
            *q = quat_of(vec3_neg(quat_vector(*q)), -q->w);
        }
        memcpy(at, state.numbers, length * sizeof *at);
    }
    return true;
}

static bool keep_frame(Recording *recording, const RunStep *step) {
    const uint32_t number = step->frame.step;
    const bool pinned = number == 0 || number == recording->steps ||
                        (recording->wanted && keys_contain(recording->wanted, number));
    if (!pinned && number % recording->stride != 0) {
        const uint32_t kept = recording->incidents.count;
        if (kept == 0 || recording->incidents.at[kept - 1].step != number ||
            recording->most_extra == 0) {
            return true;
        }
        recording->most_extra--;
    }
    return keep_poses(recording, &step->frame) &&
           ARRAY_PUSH(&default_allocator, recording->frames, (Keyframe){number, pinned});
}

static bool keep_turns(Recording *recording, const Frame *frame) {
    for (uint32_t i = 0; i < frame->waypoint_count; i++) {
        const FrameWaypoint *waypoint = &frame->waypoints[i];
        const Turn turn = {recording->artwork->figure_of.at[waypoint->body],
                           frame->step - 1 + waypoint->fraction,
                           pose_from(frame->dimensions, waypoint->either.numbers)};
        if (recording->stride > 1 || recording->turns.count == MOST_TURNS) {
            recording->turns_dropped = true;
        } else if (turn.figure < recording->artwork->moving &&
                   !ARRAY_PUSH(&default_allocator, recording->turns, turn)) {
            return false;
        }
    }
    return true;
}

static bool keep_plot_point(Recording *recording, const RunStep *step) {
    const double *metrics = step->verdict.metrics.values;
    const PlotPoint point = {{
        [SERIES_LIMIT_LINEAR] = metrics[METRIC_MAX_LIMIT_LINEAR],
        [SERIES_LIMIT_ANGULAR] = metrics[METRIC_MAX_LIMIT_ANGULAR],
        [SERIES_PENETRATION] = metrics[METRIC_MAX_PENETRATION],
        [SERIES_JOINT_ERROR] = metrics[METRIC_MAX_JOINT_ERROR],
        [SERIES_ENERGY] = step->verdict.energy,
        [SERIES_STEP_TIME] = step->frame.step > 0 ? 1e6 * step->step_seconds : NAN,
    }};
    if (step->frame.step % recording->bucket == 0) {
        return ARRAY_PUSH(&default_allocator, recording->plot, point);
    }
    double *greatest = recording->plot.at[recording->plot.count - 1].values;
    for (int i = 0; i < SERIES_COUNT; i++) {
        greatest[i] = fmax(greatest[i], point.values[i]);
    }
    return true;
}

static bool keep_incidents(Recording *recording, const Verdict *verdict) {
    for (uint32_t i = 0; i < verdict->incident_count; i++) {
        const Incident *incident = &verdict->incidents[i];
        uint32_t *next_mark = &recording->next_marks[incident->kind];
        if (recording->incident_counts[incident->kind]++ < FIRST_INCIDENTS ||
            incident->step >= *next_mark) {
            *next_mark = incident->step + recording->steps / LATER_INCIDENTS + 1;
            if (!ARRAY_PUSH(&default_allocator, recording->incidents, *incident)) {
                return false;
            }
        }
    }
    return true;
}

static bool keep_breaks(Recording *recording, const History *history) {
    bool ok = true;
    for (uint32_t i = recording->breaks.count;
         ok && history && i < history->breaks.count && i < MOST_BREAKS; i++) {
        ok = ARRAY_PUSH(&default_allocator, recording->breaks, history->breaks.at[i]);
    }
    return ok;
}

bool recording_is_broken(const Recording *recording, uint32_t joint) {
    for (uint32_t i = 0; i < recording->breaks.count; i++) {
        if (recording->breaks.at[i].joint == joint) {
            return true;
        }
    }
    return false;
}

bool recording_observe(void *context, const RunStep *step, Error *error) {
    Recording *recording = context;
    recording->approximate &= !step->simulation && step->frame.waypoint_count == 0;
    return (keep_incidents(recording, &step->verdict) && keep_frame(recording, step) &&
            keep_turns(recording, &step->frame) && keep_plot_point(recording, step) &&
            keep_breaks(recording, step->frame.history)) ||
           error_no_memory(error);
}

bool recording_review(void *context, const Scenario *scenario, const RunResult *run, Error *error) {
    Recording *recording = context;
    recording->skipped_expectations = run->grades[GRADE_SKIPPED];
    for (uint32_t i = 0; i < run->outcomes.count && recording->failures.length < MOST_FAILURE_BYTES;
         i++) {
        if (run->outcomes.at[i].grade == GRADE_FAILED) {
            char words[FAILURE_SIZE];
            describe_failure(scenario, run, i, words);
            text_add_bytes(&recording->failures, words, strlen(words) + 1);
        }
    }
    return text_check(&recording->failures, error);
}

void recording_free(Recording *recording) {
    text_free(&recording->failures);
    ARRAY_FREE(&default_allocator, recording->frames);
    ARRAY_FREE(&default_allocator, recording->numbers);
    ARRAY_FREE(&default_allocator, recording->turns);
    ARRAY_FREE(&default_allocator, recording->plot);
    ARRAY_FREE(&default_allocator, recording->breaks);
    ARRAY_FREE(&default_allocator, recording->incidents);
}

const double *recording_numbers(const Recording *recording, uint32_t frame) {
    const Artwork *artwork = recording->artwork;
    const size_t width = (size_t)artwork->moving * pose_length(artwork->dimensions);
    return width > 0 ? &recording->numbers.at[frame * width] : NULL;
}

Pose recording_pose(const Recording *recording, uint32_t frame, uint32_t figure) {
    const Artwork *artwork = recording->artwork;
    if (figure >= artwork->moving) {
        return artwork->figures.at[figure].start;
    }
    const size_t length = pose_length(artwork->dimensions);
    return pose_from(artwork->dimensions,
                     &recording->numbers.at[((size_t)frame * artwork->moving + figure) * length]);
}
