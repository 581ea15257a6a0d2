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
    size_t frames = most_poses * pose_length(2) / pose_length(artwork->dimensions) /
                        (frame_poses(artwork) + 1) +
                    1;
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
    const size_t length = pose_length(artwork->dimensions), width = frame_length(artwork);
    const size_t first = recording->numbers.count;
    if (!ARRAY_RESIZE(&default_allocator, recording->numbers, first + width)) {
        return false;
    }
    for (uint32_t i = 0; i < artwork_rigid_moving(artwork); i++) {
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

static bool keep_absences(Recording *recording, const RunStep *step, double *missing) {
    const Scenario *scenario = step->scenario;
    const IndexArray *point_of = &recording->artwork->soft.point_of;
    Agenda *agenda = &recording->agenda;
    if (recording->frames.count == 0 && !agenda_create(scenario, agenda)) {
        return false;
    }
    for (ScenarioEvent event; agenda_next(agenda, step->frame.history, step->frame.step, &event);) {
    }
    for (uint32_t i = scenario_rigid_count(scenario); i < scenario->bodies.count; i++) {
        if (agenda->disabled.at[i] && point_of->at[i] != SCENARIO_NONE) {
            missing[point_of->at[i]] = 1;
        }
    }
    return true;
}

// Fills in the rest of the latest frame.
static bool keep_soft_bodies(Recording *recording, const RunStep *step) {
    const Artwork *artwork = recording->artwork;
    const uint32_t dimensions = artwork->dimensions, length = pose_length(dimensions);
    if (artwork->soft.list.count == 0) {
        return true;
    }
    double *numbers = &recording->numbers.at[recording->numbers.count - frame_length(artwork)];
    double *pose = numbers + (size_t)artwork_rigid_moving(artwork) * length;
    double *place = numbers + frame_poses_end(artwork);
    memset(pose, 0, (size_t)(numbers + frame_length(artwork) - pose) * sizeof *pose);
    for (uint32_t i = 0; i < artwork->soft.list.count; i++, pose += length) {
        const SoftFigure *soft = &artwork->soft.list.at[i];
        pose[length - 1] = dimensions == 3; // unturned
        for (uint32_t k = 0; k < soft->point_count; k++) {
            const BodyState state =
                frame_state(&step->frame, artwork->soft.points.at[soft->first_point + k].body);
            for (uint32_t axis = 0; axis < dimensions; axis++) {
                *place++ = state.numbers[axis];
                pose[axis] += state.numbers[axis] / soft->point_count;
            }
        }
    }
    return !artwork->soft.perishable || keep_absences(recording, step, place);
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
    return keep_poses(recording, &step->frame) && keep_soft_bodies(recording, step) &&
           ARRAY_PUSH(&default_allocator, recording->frames, (Keyframe){number, pinned});
}

static bool keep_turns(Recording *recording, const Frame *frame) {
    for (uint32_t i = 0; i < frame->waypoint_count; i++) {
        const FrameWaypoint *waypoint = &frame->waypoints[i];
        const Turn turn = {recording->artwork->figure_of.at[waypoint->body],
                           frame->step - 1 + waypoint->fraction,
                           pose_from(frame->dimensions, waypoint->either.numbers)};
        if (artwork_soft(recording->artwork, turn.figure)) {
            continue; // a particle has no trail
        }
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
    agenda_free(&recording->agenda);
    ARRAY_FREE(&default_allocator, recording->frames);
    ARRAY_FREE(&default_allocator, recording->numbers);
    ARRAY_FREE(&default_allocator, recording->turns);
    ARRAY_FREE(&default_allocator, recording->plot);
    ARRAY_FREE(&default_allocator, recording->breaks);
    ARRAY_FREE(&default_allocator, recording->incidents);
}

const double *recording_numbers(const Recording *recording, uint32_t frame) {
    const size_t width = frame_length(recording->artwork);
    return width > 0 ? &recording->numbers.at[frame * width] : NULL;
}

Pose recording_pose(const Recording *recording, uint32_t frame, uint32_t figure) {
    const Artwork *artwork = recording->artwork;
    if (figure >= artwork->moving) {
        return artwork->figures.at[figure].start;
    }
    const size_t length = pose_length(artwork->dimensions);
    return pose_from(artwork->dimensions,
                     &recording->numbers.at[frame * frame_length(artwork) + figure * length]);
}

PhysimVec3 recording_point(const Recording *recording, uint32_t frame, uint32_t point) {
    const Artwork *artwork = recording->artwork;
    const double *at =
        &recording->numbers.at[frame * frame_length(artwork) + frame_poses_end(artwork) +
                               (size_t)point * artwork->dimensions];
    return (PhysimVec3){at[0], at[1], artwork->dimensions == 3 ? at[2] : 0};
}

bool recording_lacks(const Recording *recording, uint32_t frame, uint32_t point) {
    const Artwork *artwork = recording->artwork;
    return artwork->soft.perishable &&
           recording->numbers
                   .at[frame * frame_length(artwork) + frame_points_end(artwork) + point] != 0;
}

Extent recording_soft_extent(const Recording *recording, uint32_t frame, const SoftFigure *soft,
                             PhysimMat3 turn) {
    Extent extent = extent_empty();
    for (uint32_t i = 0; i < soft->point_count; i++) {
        const PhysimVec3 point = recording_point(recording, frame, soft->first_point + i);
        extent = extent_join(extent, extent_around(mat3_times(turn, point), 0));
    }
    return extent;
}
