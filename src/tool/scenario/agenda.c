#include "tool/scenario/agenda.h"

#include "engine/common/sort.h"
#include "tool/scenario/storage.h"

#include <stdlib.h>

static bool list_events(Agenda *agenda, KeyArray *steered) {
    const Scenario *scenario = agenda->scenario;
    bool ok = true;
    for (uint32_t i = 0; ok && i < scenario->events.count; i++) {
        const ScenarioEvent *event = &scenario->events.at[i];
        if (event->every > 0) {
            ok = ARRAY_PUSH(&default_allocator, agenda->repeating, i);
        } else if (!event->when) {
            ok = ARRAY_PUSH(&default_allocator, agenda->once, key_of(event->step, i));
        }
        ok = ok && (!event->has_move_to || ARRAY_PUSH(&default_allocator, *steered, event->index));
    }
    return ok;
}

bool agenda_create(const Scenario *scenario, Agenda *agenda) {
    *agenda = (Agenda){.scenario = scenario};
    KeyArray steered = {0}, spare = {0};
    const bool ok = list_events(agenda, &steered) &&
                    sort_unique_keys(&default_allocator, &agenda->once, &spare) &&
                    sort_unique_keys(&default_allocator, &steered, &spare) &&
                    ARRAY_RESIZE(&default_allocator, agenda->arrivals, steered.count) &&
                    ARRAY_RESIZE(&default_allocator, agenda->disabled, scenario->bodies.count) &&
                    ARRAY_RESERVE(&default_allocator, agenda->due, scenario->events.count);
    for (uint32_t i = 0; ok && i < steered.count; i++) {
        agenda->arrivals.at[i].body = (uint32_t)steered.at[i];
    }
    ARRAY_FREE(&default_allocator, steered);
    ARRAY_FREE(&default_allocator, spare);
    if (ok) {
        agenda_seek(agenda, NULL, 0);
    }
    return ok;
}

void agenda_free(Agenda *agenda) {
    ARRAY_FREE(&default_allocator, agenda->once);
    ARRAY_FREE(&default_allocator, agenda->repeating);
    ARRAY_FREE(&default_allocator, agenda->arrivals);
    ARRAY_FREE(&default_allocator, agenda->disabled);
    ARRAY_FREE(&default_allocator, agenda->due);
}

static void offer(uint32_t *soonest, uint32_t from, uint32_t step) {
    *soonest = step >= from && step < *soonest ? step : *soonest;
}

// The first step before `end` that has events and has not been listed, or else `end`. Going
// straight there keeps a rollback late in a long game cheap.
static uint32_t next_busy_step(const Agenda *agenda, const History *history, uint32_t end) {
    const uint32_t from = agenda->next_step;
    if (agenda->next_once < agenda->once.count) {
        offer(&end, from, key_high(agenda->once.at[agenda->next_once]));
    }
    if (history && agenda->next_firing < history->firings.count) {
        offer(&end, from, history->firings.at[agenda->next_firing].step);
    }
    for (uint32_t i = 0; i < agenda->repeating.count; i++) {
        const ScenarioEvent *event = &agenda->scenario->events.at[agenda->repeating.at[i]];
        offer(&end, from,
              from <= event->step
                  ? event->step
                  : from + (event->every - 1 - (from - 1 - event->step) % event->every));
    }
    for (uint32_t i = 0; i < agenda->arrivals.count; i++) {
        const Arrival *arrival = &agenda->arrivals.at[i];
        for (size_t part = 0; part < COUNT_OF(arrival->steps); part++) {
            offer(&end, from, arrival->steps[part]);
        }
    }
    return end;
}

static void list_step(Agenda *agenda, const History *history, uint32_t step) {
    agenda->next_step = step + 1;
    IndexArray *due = &agenda->due;
    due->count = agenda->next_due = agenda->next_arrival = 0;
    for (; agenda->next_once < agenda->once.count &&
           key_high(agenda->once.at[agenda->next_once]) == step;
         agenda->next_once++) {
        due->at[due->count++] = key_low(agenda->once.at[agenda->next_once]);
    }
    for (uint32_t i = 0; i < agenda->repeating.count; i++) {
        const ScenarioEvent *event = &agenda->scenario->events.at[agenda->repeating.at[i]];
        if (step >= event->step && (step - event->step) % event->every == 0) {
            due->at[due->count++] = agenda->repeating.at[i];
        }
    }
    for (; history && agenda->next_firing < history->firings.count &&
           history->firings.at[agenda->next_firing].step == step;
         agenda->next_firing++) {
        due->at[due->count++] = history->firings.at[agenda->next_firing].event;
    }
    if (due->count > 1) {
        qsort(due->at, due->count, sizeof *due->at, compare_indices);
    }
}

bool arrival_stop(const Arrival *arrival, uint32_t step, ScenarioEvent *event) {
    uint32_t linear = 0, angular = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        linear |= (uint32_t)(arrival->steps[axis] == step) << axis;
        angular |= (uint32_t)(arrival->steps[3 + axis] == step) << axis;
    }
    if (step == SCENARIO_NONE || (linear | angular) == 0) {
        return false;
    }
    *event = (ScenarioEvent){.step = step,
                             .target = EVENT_BODY,
                             .index = arrival->body,
                             .has_velocity = linear != 0,
                             .has_angular_velocity = angular != 0,
                             .kept_velocity = linear != 0 ? PHYSIM_ALL_AXES ^ linear : 0,
                             .kept_spin = angular != 0 ? PHYSIM_ALL_AXES ^ angular : 0};
    return true;
}

static bool next_stop(Agenda *agenda, uint32_t step, ScenarioEvent *event) {
    while (agenda->next_arrival < agenda->arrivals.count) {
        if (arrival_stop(&agenda->arrivals.at[agenda->next_arrival++], step, event)) {
            return true;
        }
    }
    return false;
}

// The next body of an event for all of them, or SCENARIO_NONE after the last.
static uint32_t next_of_all(Agenda *agenda, const ScenarioEvent *event) {
    const Scenario *scenario = agenda->scenario;
    while (agenda->next_body < scenario->bodies.count) {
        const uint32_t body = agenda->next_body++;
        if (scenario->bodies.at[body].def.type == PHYSIM_BODY_DYNAMIC &&
            (!agenda->disabled.at[body] || (event->has_enabled && event->enabled))) {
            return body;
        }
    }
    agenda->next_body = 0;
    return SCENARIO_NONE;
}

static bool next_listed(Agenda *agenda, ScenarioEvent *event) {
    for (; agenda->next_due < agenda->due.count; agenda->next_due++) {
        *event = agenda->scenario->events.at[agenda->due.at[agenda->next_due]];
        event->every = 0;
        event->when = NULL;
        if (event->target != EVENT_ALL_BODIES) {
            agenda->next_due++;
            return true;
        }
        event->target = EVENT_BODY;
        event->index = next_of_all(agenda, event);
        if (event->index != SCENARIO_NONE) {
            return true;
        }
    }
    return false;
}

// Whatever sets a part of the velocity takes it over from an earlier move.
static void follow_body(Agenda *agenda, const ScenarioEvent *event) {
    if (event->has_enabled) {
        agenda->disabled.at[event->index] = !event->enabled;
    }
    Arrival *arrival = agenda->arrivals.count == 0
                           ? NULL
                           : bsearch(&event->index, agenda->arrivals.at, agenda->arrivals.count,
                                     sizeof *arrival, compare_indices);
    if (!arrival) {
        return;
    }
    const uint32_t set = (event->has_velocity ? PHYSIM_ALL_AXES ^ event->kept_velocity : 0) |
                         (event->has_angular_velocity ? PHYSIM_ALL_AXES ^ event->kept_spin : 0)
                             << 3;
    const Move *move = &event->move_to;
    for (uint32_t part = 0; part < COUNT_OF(arrival->steps); part++) {
        if (part < 3 ? move->has_position : move->has_angle) {
            arrival->steps[part] = event->step + move->steps;
        } else if (set >> part & 1) {
            arrival->steps[part] = SCENARIO_NONE;
        }
    }
}

bool agenda_next(Agenda *agenda, const History *history, uint32_t end, ScenarioEvent *event) {
    while (!next_stop(agenda, agenda->next_step - 1, event) && !next_listed(agenda, event)) {
        const uint32_t step = next_busy_step(agenda, history, end);
        if (step == end) {
            return false;
        }
        list_step(agenda, history, step);
    }
    event->step = agenda->next_step - 1;
    if (event->target == EVENT_BODY) {
        follow_body(agenda, event);
    }
    return true;
}

void agenda_seek(Agenda *agenda, const History *history, uint32_t step) {
    agenda->next_step = agenda->next_once = agenda->next_firing = 0;
    agenda->due.count = agenda->next_due = agenda->next_body = 0;
    agenda->next_arrival = agenda->arrivals.count;
    for (uint32_t i = 0; i < agenda->arrivals.count; i++) {
        Arrival *arrival = &agenda->arrivals.at[i];
        for (size_t part = 0; part < COUNT_OF(arrival->steps); part++) {
            arrival->steps[part] = SCENARIO_NONE;
        }
    }
    for (uint32_t i = 0; i < agenda->disabled.count; i++) {
        agenda->disabled.at[i] =
            !DEF_OF(agenda->scenario, &agenda->scenario->bodies.at[i], enabled);
    }
    for (ScenarioEvent event; agenda_next(agenda, history, step, &event);) {
    }
}

bool scenario_has_triggers(const Scenario *scenario) {
    for (uint32_t i = 0; i < scenario->events.count; i++) {
        if (scenario->events.at[i].when) {
            return true;
        }
    }
    return false;
}
