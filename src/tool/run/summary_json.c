#include "tool/run/describe.h"
#include "tool/run/summary.h"

#include <math.h>

enum {
    SUMMARY_FORMAT = 1,
};

void summary_method(Json *json, const char *key, const Method *method) {
    json_object(json, key);
    json_string(json, "preset", preset_names[method->preset]);
    for (int i = 0; i < METHOD_SETTING_COUNT; i++) {
        const MethodSetting *setting = &method_settings[i];
        char value[METHOD_TEXT_SIZE];
        if (!method_setting_applies(method, setting)) {
            continue;
        }
        if (setting->kind == SETTING_CHOICE) {
            json_string(json, setting->name, method_value(method, setting, value));
        } else {
            json_raw(json, setting->name, method_value(method, setting, value));
        }
    }
    json_end(json);
}

void summary_metrics(Json *json, const char *key, const Metrics *metrics) {
    json_object(json, key);
    for (int i = 0; i < METRIC_COUNT; i++) {
        json_number(json, metric_names[i], metrics->values[i]);
    }
    json_end(json);
}

static void add_setting(Json *json, const Summary *summary, const RunResult *result) {
    const Scenario *scenario = summary->scenario;
    json_string(json, "scenario", scenario->name);
    if (result->built_in) {
        summary_method(json, "method", &scenario->method);
    } else if (summary->engine) {
        json_object(json, "method");
        json_string(json, "engine", summary->engine);
        json_string(json, "version", *result->engine ? result->engine : NULL);
        json_end(json);
    }
    json_number(json, "hz", scenario->hz);
    json_integer(json, "steps", result->steps);
    json_integer(json, "bodies", scenario->bodies.count);
    if (scenario->soft_bodies.count > 0) {
        json_array(json, "soft_bodies");
        for (uint32_t i = 0; i < scenario->soft_bodies.count; i++) {
            const ScenarioSoft *soft = &scenario->soft_bodies.at[i];
            json_object(json, NULL);
            json_string(json, "name", soft->name);
            json_integer(json, "first_particle", soft->first_particle);
            json_integer(json, "particles", soft->particle_count);
            json_end(json);
        }
        json_end(json);
    }
    if (result->built_in) {
        json_integer(json, "threads", result->threads);
        json_string(json, "simd", simd_names[result->simd]);
    }
}

// To the nanosecond.
static void add_time(Json *json, const char *key, double milliseconds) {
    json_number(json, key, round(1e6 * milliseconds) / 1e6);
}

static void add_cost(Json *json, const RunResult *result) {
    if (result->built_in) {
        json_object(json, "work");
        for (int i = FIRST_WORK_COUNTER; i < COUNTER_COUNT; i++) {
            json_integer(json, counter_names[i], (int64_t)result->counts[i]);
        }
        json_end(json);
    }
    json_object(json, "timing");
    add_time(json, "load_ms", result->timing.load_ms);
    add_time(json, "step_ms", result->timing.step_ms);
    add_time(json, "hash_ms", result->timing.hash_ms);
    add_time(json, "referee_ms", result->timing.referee_ms);
    json_end(json);
}

static void add_expectations(Json *json, const Scenario *scenario, const RunResult *result) {
    json_object(json, "expectations");
    for (int i = 0; i < GRADE_COUNT; i++) {
        json_integer(json, grade_names[i], result->grades[i]);
    }
    json_end(json);
    json_array(json, "outcomes");
    for (uint32_t i = 0; i < result->outcomes.count; i++) {
        const Expectation *expectation = &scenario->expectations.at[i];
        const Outcome *outcome = &result->outcomes.at[i];
        char text[DESCRIPTION_SIZE];
        json_object(json, NULL);
        json_string(json, "outcome", grade_names[outcome->grade]);
        json_string(json, "expected", describe_expectation(scenario, expectation, text));
        if (outcome->grade == GRADE_FAILED) {
            json_string(json, "found", describe_outcome(scenario, expectation, outcome, text));
            json_number(json, "value", outcome->value);
            json_integer(json, "step", outcome->step);
        }
        if (expectation->why) {
            json_string(json, "why", expectation->why);
        }
        json_end(json);
    }
    json_end(json);
}

static void add_place(Json *json, const Scenario *scenario, PhysimVec3 place) {
    json_array(json, "place");
    json_number(json, NULL, place.x);
    json_number(json, NULL, place.y);
    if (scenario->dimensions == 3) {
        json_number(json, NULL, place.z);
    }
    json_end(json);
}

static void add_incident(Json *json, const Scenario *scenario, const Incident *incident) {
    json_object(json, NULL);
    json_integer(json, "step", incident->step);
    json_string(json, "kind", incident_names[incident->kind]);
    if (incident->joint != SCENARIO_NONE) {
        json_integer(json, "joint", incident->joint);
    }
    json_array(json, "bodies");
    const uint32_t bodies[] = {incident->body_a, incident->body_b};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        if (bodies[i] != SCENARIO_NONE) {
            json_integer(json, NULL, bodies[i]);
        }
    }
    json_end(json);
    add_place(json, scenario, incident->place);
    json_number(json, "size", incident->size);
    json_string(json, "unit", incident->unit);
    json_end(json);
}

static void add_breaks(Json *json, const Scenario *scenario, const RunResult *result) {
    json_array(json, "breaks");
    for (uint32_t i = 0; i < result->breaks.count; i++) {
        const JointBreak *entry = &result->breaks.at[i];
        json_object(json, NULL);
        json_integer(json, "step", entry->step);
        json_integer(json, "joint", entry->joint);
        json_string(json, "name", scenario->joints.at[entry->joint].name);
        add_place(json, scenario, entry->place);
        json_number(json, "force", entry->force);
        json_number(json, "torque", entry->torque);
        json_end(json);
    }
    json_end(json);
}

void summary_print_json(const Summary *summary, const RunResult *result, FILE *stream) {
    Json json = json_start(stream, 2);
    json_object(&json, NULL);
    json_integer(&json, "format", SUMMARY_FORMAT);
    json_integer(&json, "physics", physim_physics_revision());
    add_setting(&json, summary, result);
    json_hash(&json, "hash", result->hash);
    summary_metrics(&json, "metrics", &result->metrics);
    json_bool(&json, "approximate", result->approximate);
    if (!isnan(result->reference_rms)) {
        json_object(&json, "reference");
        json_number(&json, "rms", result->reference_rms);
        json_number(&json, "max", result->reference_max);
        json_end(&json);
    }
    add_cost(&json, result);
    add_expectations(&json, summary->scenario, result);
    if (result->built_in) {
        add_breaks(&json, summary->scenario, result);
    }
    json_string(&json, "verdict", verdict_name(result->grades[GRADE_FAILED] > 0, &result->metrics));
    json_integer(&json, "incident_count", (int64_t)result->incident_count);
    json_array(&json, "incidents");
    for (uint32_t i = 0; i < result->incidents.count; i++) {
        add_incident(&json, summary->scenario, &result->incidents.at[i]);
    }
    json_end(&json);
    json_end(&json);
}
