#include "tool/run/describe.h"

#include "tool/support/utf8.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_NAME = 200, // bytes
};

// Appends as much as fits.
__attribute__((format(printf, 2, 3))) static const char *add(char text[DESCRIPTION_SIZE],
                                                             const char *format, ...) {
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, DESCRIPTION_SIZE - used, format, arguments);
    va_end(arguments);
    utf8_mend_cut(text + used);
    return text;
}

static const char *add_name(char text[DESCRIPTION_SIZE], const char *name) {
    add(text, "%.*s", LONGEST_NAME, name);
    return add(text, "%s", strlen(name) > LONGEST_NAME ? "…" : "");
}

static const char *describe(const char *kind, uint32_t index, const char *name,
                            char text[DESCRIPTION_SIZE]) {
    *text = '\0';
    return name ? add_name(text, name) : add(text, "%s %u", kind, index);
}

const char *describe_body(const Scenario *scenario, uint32_t body, char text[DESCRIPTION_SIZE]) {
    const bool known = body < scenario->bodies.count;
    return describe("body", body, known ? scenario->bodies.at[body].name : "the world", text);
}

const char *describe_whole(const Scenario *scenario, uint32_t body, char text[DESCRIPTION_SIZE]) {
    const ScenarioSoft *soft = scenario_soft_of(scenario, body);
    return soft ? describe("soft body", 0, soft->name, text) : describe_body(scenario, body, text);
}

const char *describe_joint(const Scenario *scenario, uint32_t joint, char text[DESCRIPTION_SIZE]) {
    const ScenarioJoint *own = &scenario->joints.at[joint];
    describe("joint", joint, own->name, text);
    if (own->name || own->b == SCENARIO_NONE) {
        return text;
    }
    char a[DESCRIPTION_SIZE], b[DESCRIPTION_SIZE];
    return add(text, " (%s to %s)", describe_body(scenario, own->b, b),
               describe_body(scenario, own->a, a));
}

const char *describe_contents(const Scenario *scenario, char text[DESCRIPTION_SIZE]) {
    const uint32_t rigid = scenario_rigid_count(scenario), soft = scenario->soft_bodies.count;
    *text = '\0';
    add(text, "%u bod%s", rigid, rigid == 1 ? "y" : "ies");
    return soft == 0 ? text
                     : add(text, ", %u soft bod%s of %u particles", soft, soft == 1 ? "y" : "ies",
                           scenario->bodies.count - rigid);
}

// What a body met may be a surface, for which an incident gives the nearest particle.
static void describe_obstacle(const Scenario *scenario, uint32_t body,
                              char text[DESCRIPTION_SIZE]) {
    describe_whole(scenario, body, text);
    if (scenario_soft_of(scenario, body)) {
        add(text, " (near %s)", describe_body(scenario, body, (char[DESCRIPTION_SIZE]){0}));
    }
}

const char *describe_incident(const Scenario *scenario, const Incident *incident,
                              char text[DESCRIPTION_SIZE]) {
    char a[DESCRIPTION_SIZE];
    char b[DESCRIPTION_SIZE];
    describe_body(scenario, incident->body_a, a);
    describe_obstacle(scenario, incident->body_b, b);
    *text = '\0';
    switch (incident->kind) {
    case INCIDENT_TUNNELING:
        add(text, "%s went through %s", a, b);
        break;
    case INCIDENT_GHOST:
        add(text, "%s was deflected in mid-air by %.3g %s", a, incident->size, incident->unit);
        break;
    case INCIDENT_LIMIT_VIOLATION:
        add(text, "%s passed its limit by %.3g %s", describe_joint(scenario, incident->joint, a),
            incident->size, incident->unit);
        break;
    case INCIDENT_SNAG:
        add(text, "%s caught on a seam of %s, changing speed by %.3g m/s,", a, b, incident->size);
        break;
    case INCIDENT_MISSED_SENSOR:
        add(text, "%s crossed the sensor of %s unreported", a, b);
        break;
    case INCIDENT_INEXACT:
        add(text, "%s and what it touches were solved only to within %.2g m", a, incident->size);
        break;
    case INCIDENT_ENERGY_SPIKE:
        add(text, "%s and what it touches gained %.3g J from nowhere", a, incident->size);
        break;
    case INCIDENT_ENERGY_LEAK:
        add(text, "%s and what it touches lost %.3g J to nothing", a, incident->size);
        break;
    case INCIDENT_MOMENTUM_ERROR:
        add(text, "%s and what it touches changed their momentum by %.3g %s", a, incident->size,
            incident->unit);
        break;
    case INCIDENT_BOUNCE_ERROR:
        add(text, "%s left %s at a speed %.3g m/s off what their restitution gives", a, b,
            incident->size);
        break;
    case INCIDENT_JOINT_GAP:
        add(text, "%s stood open by %.3g %s", describe_joint(scenario, incident->joint, a),
            incident->size, incident->unit);
        break;
    case INCIDENT_DEEP_OVERLAP:
        add(text, "%s stayed sunk %.3g m into %s", a, incident->size, b);
        break;
    case INCIDENT_JUMP:
        add(text, "%s ended %.3g %s from where its velocities lead", a, incident->size,
            incident->unit);
        break;
    default:
        add(text, "%s was stopped %.3g ms early", a, 1000 * incident->size);
        break;
    }
    add(text, " at (%.5g, %.5g", incident->place.x + 0.0, incident->place.y + 0.0);
    return scenario->dimensions == 3 ? add(text, ", %.5g)", incident->place.z + 0.0)
                                     : add(text, ")");
}

static void add_bound(char text[DESCRIPTION_SIZE], const Bound *bound) {
    if (bound->quantity == QUANTITY_AWAKE && bound->low == bound->high) {
        add(text, bound->low > 0 ? " awake" : " asleep");
        return;
    }
    if (bound->quantity == QUANTITY_BROKEN) {
        add(text, bound->low > 0 ? " broken" : " not broken");
        return;
    }
    if (bound->quantity != QUANTITY_VALUE) {
        add(text, " %s", quantity_names[bound->quantity]);
    }
    if (bound->low == bound->high) {
        add(text, " exactly %.10g", bound->low);
    } else if (isinf(bound->low)) {
        add(text, " at most %.10g", bound->high);
    } else if (isinf(bound->high)) {
        add(text, " at least %.10g", bound->low);
    } else {
        add(text, " from %.10g to %.10g", bound->low, bound->high);
    }
}

const char *describe_expectation(const Scenario *scenario, const Expectation *expectation,
                                 char text[DESCRIPTION_SIZE]) {
    *text = '\0';
    add_name(text, expectation->subject);
    if (expectation->kind == EXPECT_BODY && expectation->relative_to != SCENARIO_NONE) {
        char other[DESCRIPTION_SIZE];
        add(text, ", relative to %s", describe_body(scenario, expectation->relative_to, other));
    }
    if (expectation->kind == EXPECT_TOUCH) {
        add(text, " touching ");
        add_name(text, expectation->other);
    }
    const bool timed = expectation->kind != EXPECT_METRIC;
    for (uint32_t i = 0; i < expectation->bound_count; i++) {
        add(text, "%s", i > 0 ? "," : timed ? ":" : "");
        add_bound(text, &expectation->bounds[i]);
    }
    if (!timed) {
        return text;
    }
    if (expectation->any_step) {
        return add(text, " at some step");
    }
    if (expectation->first_step == expectation->last_step) {
        return add(text, " at step %u", expectation->first_step);
    }
    return add(text, " over steps %u to %u", expectation->first_step, expectation->last_step);
}

const char *describe_outcome(const Scenario *scenario, const Expectation *expectation,
                             const Outcome *outcome, char text[DESCRIPTION_SIZE]) {
    *text = '\0';
    if (outcome->grade == GRADE_PASSED) {
        return text;
    }
    if (outcome->grade == GRADE_SKIPPED) {
        return add(text,
                   expectation->cut_off ? "the run ends before that" : "this run cannot tell");
    }
    if (expectation->kind == EXPECT_METRIC) {
        return add(text, "it is %.8g", outcome->value);
    }
    const Quantity quantity = expectation->bounds[outcome->bound].quantity;
    add(text, "%s", expectation->any_step ? "at the nearest, " : "");
    if (expectation->kind == EXPECT_BODY && expectation->body_count > 1 && !expectation->as_whole) {
        char name[DESCRIPTION_SIZE];
        add(text, "%s: ", describe_body(scenario, outcome->body, name));
    }
    if (quantity == QUANTITY_AWAKE) {
        add(text, outcome->value > 0 ? "it is awake" : "it is asleep");
    } else if (quantity == QUANTITY_BROKEN) {
        add(text, outcome->value > 0 ? "it is broken" : "it is not broken");
    } else {
        add(text, "%s is %.8g", quantity_names[quantity], outcome->value);
    }
    return add(text, " at step %u", outcome->step);
}

const char *describe_failure(const Scenario *scenario, const RunResult *result, uint32_t index,
                             char text[FAILURE_SIZE]) {
    const Expectation *expectation = &scenario->expectations.at[index];
    char expected[DESCRIPTION_SIZE], found[DESCRIPTION_SIZE];
    snprintf(text, FAILURE_SIZE, "expected %s, but %s",
             describe_expectation(scenario, expectation, expected),
             describe_outcome(scenario, expectation, &result->outcomes.at[index], found));
    return text;
}
