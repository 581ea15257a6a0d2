// Giving triggered events the steps at which they fired. What set them off can then be dropped, and
// a later start, at which every touch begins anew, does not fire them again.
#include "tool/scenario/agenda.h"
#include "tool/shrink/reduction.h"

// Only physim's engine tells when they fired.
static bool list_triggers(const Reduction *reduction, const Best *best, IndexArray *items,
                          Error *error) {
    (void)reduction;
    const Scenario *scenario = best->candidate.scenario;
    for (uint32_t i = 0; !best->fault.tested.options.engine && i < scenario->events.count; i++) {
        if (scenario->events.at[i].when && !ARRAY_PUSH(&default_allocator, *items, i)) {
            return error_no_memory(error);
        }
    }
    return true;
}

typedef struct Timetable {
    uint32_t first, last; // of the events to replace, if they are triggered
    uint32_t last_step;
    ARRAY(ScenarioEvent) events;
    bool whole;
} Timetable;

static bool add_firings(Timetable *timetable, const History *history, uint32_t index,
                        ScenarioEvent event) {
    bool ok = true;
    event.when = NULL;
    for (uint32_t i = 0; ok && i < history->firings.count; i++) {
        event.step = history->firings.at[i].step;
        ok = history->firings.at[i].event != index ||
             ARRAY_PUSH(&default_allocator, timetable->events, event);
    }
    return ok;
}

static bool write_timetable(void *context, const RunStep *step) {
    Timetable *timetable = context;
    if (step->frame.step < timetable->last_step) {
        return true;
    }
    timetable->whole = true;
    for (uint32_t i = 0; timetable->whole && i < step->scenario->events.count; i++) {
        const ScenarioEvent *event = &step->scenario->events.at[i];
        timetable->whole = event->when && timetable->first <= i && i <= timetable->last
                               ? add_firings(timetable, step->frame.history, i, *event)
                               : ARRAY_PUSH(&default_allocator, timetable->events, *event);
    }
    return false;
}

// The triggers that are left point into the best, which outlasts the scenario.
static bool apply_timetable(const Reduction *reduction, const Best *best, Items items,
                            Scenario **scenario, Error *error) {
    (void)reduction;
    Timetable timetable = {items.at[0], items.at[items.count - 1],
                           .last_step = best->candidate.sighting.step};
    if (!candidate_read(&best->candidate, NULL, scenario, error)) {
        return false;
    }
    const bool ran = best_run(best, (StepVisitor){write_timetable, &timetable, NULL}, error);
    ARRAY_FREE(&default_allocator, (*scenario)->events);
    (*scenario)->events.raw = timetable.events.raw;
    return ran && (timetable.whole || error_no_memory(error));
}

const Reduction schedule_triggers = {"replacing triggers", SCHEDULE_HALVES, GAIN_ANY,
                                     .list = list_triggers, .apply = apply_timetable};
