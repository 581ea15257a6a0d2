// Several runs of one scenario, recorded for a report.
#pragma once

#include "tool/report/view.h"

typedef enum ReplayUse {
    REPLAY_PAGE,
    REPLAY_STILL,
} ReplayUse;

enum {
    MOST_REPLAYED = 12,
};

typedef struct Replay {
    Scenario *scenario;
    Artwork artwork;
    Recording *runs;
    uint32_t run_count;
    View view;
} Replay;

// A run that breaks off is shown as far as it got, but a trace that cannot be read is an error.
// Free the replay whether or not this succeeds.
bool replay_record(const ScenarioSource *source, const Trial *trials, uint32_t count, ReplayUse use,
                   Replay *replay, Error *error);
void replay_free(Replay *replay);

// As #rrggbb. None is red, which marks incidents.
const char *replay_colour(uint32_t run);
