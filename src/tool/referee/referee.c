// What has no dimension. The rest is compiled once for each, and reached through its Rules.
#include "engine/common/scalar.h"
#include "tool/referee/rules.h"

const char *const incident_names[INCIDENT_KIND_COUNT] = {
    "tunneling",    "ghost",     "limit_violation", "snag",        "missed_sensor",
    "lost_time",    "inexact",   "energy_spike",    "energy_leak", "momentum_error",
    "bounce_error", "joint_gap", "deep_overlap",    "jump",
};

void metrics_accumulate(Metrics *totals, const Metrics *step) {
    for (int i = 0; i < METRIC_COUNT; i++) {
        const bool greatest = i >= METRIC_MAX_LIMIT_LINEAR && i <= METRIC_ENERGY_GAIN;
        const double value = step->values[i];
        double *total = &totals->values[i];
        if (!isnan(value)) {
            *total = isnan(*total) ? value : greatest ? dmax(*total, value) : *total + value;
        }
    }
}

static const Rules *rules_for(const Scenario *scenario) {
    return scenario->dimensions == 3 ? &referee_rules3 : &referee_rules;
}

static const Rules *rules_of(const Referee *referee) {
    return *(const Rules *const *)referee;
}

bool referee_create(const Scenario *scenario, Pool *pool, Referee **referee, Error *error) {
    return rules_for(scenario)->create(scenario, pool, referee, error);
}

void referee_destroy(Referee *referee) {
    if (referee) {
        rules_of(referee)->destroy(referee);
    }
}

bool referee_step(Referee *referee, const Frame *frame, Verdict *verdict, Error *error) {
    return rules_of(referee)->step(referee, frame, verdict, error);
}

Metrics referee_totals(const Referee *referee) {
    return rules_of(referee)->totals(referee);
}

Metrics referee_latest(const Referee *referee) {
    return rules_of(referee)->latest(referee);
}

bool referee_save(Referee *referee, uint8_t **bytes, size_t *size, Error *error) {
    return rules_of(referee)->save(referee, bytes, size, error);
}

bool referee_resume(Referee *referee, const Frame *frame, const uint8_t *bytes, size_t size,
                    Error *error) {
    return rules_of(referee)->resume(referee, frame, bytes, size, error);
}

bool survey_take(const Scenario *scenario, Survey *survey) {
    return rules_for(scenario)->survey(scenario, survey);
}

void survey_free(Survey *survey) {
    ARRAY_FREE(&default_allocator, survey->bodies);
    ARRAY_FREE(&default_allocator, survey->overlaps);
}
