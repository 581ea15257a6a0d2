#include "tool/report/replay.h"

#include "tool/report/moments.h"
#include "tool/support/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_POSES = 5000000,       // over all runs; a browser holds them all, at 24 bytes each
    MOST_MOMENT_POSES = 600000, // of those, for incidents: about half of what a page holds
    MOST_SOFT_FACETS = 60000,   // of a page, or of all of a still's panels
};

const char *replay_colour(uint32_t run) {
    static const char *const colours[MOST_REPLAYED] = {"#2f6fde", "#e08a00", "#0f9d6e", "#9356d6",
                                                       "#0aa2c0", "#d1569b", "#7d9a12", "#a5703a",
                                                       "#5a5fc7", "#4d8a8a", "#b59b00", "#7d7d8c"};
    return colours[run % MOST_REPLAYED];
}

typedef struct Watched {
    Progress progress;
    uint64_t steps_before;
} Watched;

static bool show_progress(void *context, const RunStep *step,
                          __attribute__((unused)) Error *error) {
    Watched *watched = context;
    progress_update(&watched->progress, watched->steps_before + step->frame.step);
    return true;
}

static void record_run(const ScenarioSource *source, Trial trial, const Replay *replay,
                       const KeyArray *wanted, Watched *watched, Recording *run) {
    recording_start(run, &replay->artwork, replay->scenario->steps, MOST_POSES / replay->run_count);
    run->wanted = wanted;
    run->most_extra = wanted ? 0 : run->most_extra;
    const char *trace = trial.options.trace;
    struct stat status;
    run->repeatable =
        !trace || (strcmp(trace, "-") != 0 && stat(trace, &status) == 0 && S_ISREG(status.st_mode));
    const RunObserver observers[] = {{recording_observe, run}, {show_progress, watched}};
    trial.options.observers = observers;
    trial.options.observer_count = COUNT_OF(observers);
    trial.review = recording_review;
    trial.reviewer = run;
    trial_run(&trial, source, NULL, &run->result);
    run->wanted = NULL;
}

static bool record_runs(const ScenarioSource *source, const Trial *trials, Replay *replay,
                        Error *error) {
    const uint32_t steps = replay->scenario->steps;
    Watched watched = {progress_start("steps", 0, (uint64_t)steps * replay->run_count), 0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < replay->run_count; i++, watched.steps_before += steps) {
        Recording *run = &replay->runs[i];
        record_run(source, trials[i], replay, NULL, &watched, run);
        const bool nothing_to_show = replay->run_count == 1 && run->frames.count == 0;
        if (!trial_finished(&run->result) && (trials[i].options.trace || nothing_to_show)) {
            ok = error_set(error, run->result.status == TRIAL_REFUSED ? ERROR_INPUT : ERROR_RUN,
                           "%s", run->result.message);
        }
    }
    progress_clear(&watched.progress);
    return ok;
}

// A run cannot know the steps of the others' incidents, so one that left them out is made again.
static bool record_moments(const ScenarioSource *source, const Trial *trials, Replay *replay,
                           Error *error) {
    const uint32_t poses =
        MOST_MOMENT_POSES * pose_length(2) / pose_length(replay->artwork.dimensions);
    const uint32_t most = poses / replay->run_count / (frame_poses(&replay->artwork) + 1) + 1;
    KeyArray steps = {0};
    const bool ok = moments_choose(replay, most, &steps);
    for (uint32_t i = 0; ok && i < replay->run_count; i++) {
        Recording *run = &replay->runs[i];
        if (moments_pin(run, &steps) || !run->repeatable) {
            continue;
        }
        Watched watched = {progress_start("steps", 0, replay->scenario->steps), 0};
        recording_free(run);
        record_run(source, trials[i], replay, &steps, &watched, run);
        progress_clear(&watched.progress);
    }
    ARRAY_FREE(&default_allocator, steps);
    return ok || error_no_memory(error);
}

bool replay_record(const ScenarioSource *source, const Trial *trials, uint32_t count, ReplayUse use,
                   Replay *replay, Error *error) {
    if (count > MOST_REPLAYED) {
        return error_set(error, ERROR_INPUT, "a report shows at most %d runs, not %u",
                         MOST_REPLAYED, count);
    }
    *replay = (Replay){.runs = calloc(count, sizeof *replay->runs)};
    if (!replay->runs) {
        return error_no_memory(error);
    }
    replay->run_count = count;
    if (!trial_scenario(trials, source, NULL, &replay->scenario, error)) {
        return false;
    }
    // A still has each figure in each panel. A page has it once, but needs a few frames of each
    // run.
    const size_t drawn = replay->scenario->dimensions == 3 ? 400 : 110;
    const ArtworkBudget budget =
        use == REPLAY_STILL ? (ArtworkBudget){12000000, drawn * count, MOST_SOFT_FACETS / count}
                            : (ArtworkBudget){4000000, 40 + 8 * (size_t)count, MOST_SOFT_FACETS};
    if (!artwork_create(replay->scenario, budget, &replay->artwork, error) ||
        !record_runs(source, trials, replay, error) ||
        (use == REPLAY_PAGE && !record_moments(source, trials, replay, error))) {
        return false;
    }
    replay->view = view_choose(replay->scenario, &replay->artwork, replay->runs, count);
    return true;
}

void replay_free(Replay *replay) {
    for (uint32_t i = 0; i < replay->run_count; i++) {
        recording_free(&replay->runs[i]);
    }
    free(replay->runs);
    artwork_free(&replay->artwork);
    scenario_destroy(replay->scenario);
    *replay = (Replay){0};
}
