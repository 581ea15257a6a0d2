// Until the run's length is settled, SCENARIO_NONE as a step stands for the last.
#include "tool/scenario/entries.h"
#include "tool/scenario/expression.h"
#include "tool/scenario/forms.h"
#include "tool/scenario/selection.h"
#include "tool/scenario/words.h"

#include <string.h>

static bool read_step(const Scope *scope, const cJSON *node, uint32_t last, uint32_t *step) {
    return read_whole(scope, node, DOMAIN_STEP, step) &&
           (*step <= last ||
            mistake(scope->reader, node, "step %u is past the end: the last is %u", *step, last));
}

static void read_steps(const Scope *scope, const cJSON *node, uint32_t last, Expectation *e) {
    const char *word = cJSON_GetStringValue(node);
    // A released file may have a parameter of that name.
    e->any_step =
        word && words_match(word, "any") && !find_variable(scope->reader, 0, word, strlen(word));
    const bool all = node ? e->any_step || (word && words_match(word, "all")) : expectation_sums(e);
    e->first_step = all || cJSON_IsArray(node) ? 0 : SCENARIO_NONE;
    e->last_step = SCENARIO_NONE;
    start_draws(scope->reader, "step");
    if (!node || all) {
        return;
    }
    if (!cJSON_IsArray(node)) {
        read_step(scope, node, last, &e->first_step);
        e->last_step = e->first_step;
    } else if (cJSON_GetArraySize(node) != 2) {
        unexpected(scope->reader, node, "a step, a range [first, last], \"all\" or \"any\"");
    } else if ((cJSON_IsNull(node->child) || read_step(scope, node->child, last, &e->first_step)) &&
               (cJSON_IsNull(node->child->next) ||
                read_step(scope, node->child->next, last, &e->last_step)) &&
               e->first_step > e->last_step) {
        mistake(scope->reader, node, "the first step, %u, is after the last, %u", e->first_step,
                e->last_step);
    }
}

static void select_joint(Reader *reader, const cJSON *entry, const ExpectationDraft *draft,
                         Expectation *e) {
    e->joint = resolve_joint(reader, NULL, &draft->subject);
    if (e->joint == SCENARIO_NONE) {
        return;
    }
    const PhysimJointType type = reader->scenario->joints.at[e->joint].def.type;
    const uint32_t dimensions = reader_dimensions(reader);
    if (draft->bounded[QUANTITY_COORDINATE] &&
        !form_find(&joint_form, dimensions, (int)type, "limits")) {
        mistake(reader, draft->subject.node, "a %s joint has no coordinate",
                joint_form.types3[type]);
    }
    if (draft->bounded[QUANTITY_SWING] && !form_find(&joint_form, dimensions, (int)type, "axis")) {
        mistake(reader, node_of(entry, "swing"), "a %s joint has no axis to swing",
                joint_form.types3[type]);
    }
    if (draft->bounded[QUANTITY_BROKEN] &&
        !joint_is_breakable(reader->scenario, &reader->scenario->joints.at[e->joint])) {
        caution(reader, node_of(entry, "broken"),
                "the joint has no \"break_force\" or \"break_torque\", so it cannot break");
    }
    for (Quantity q = QUANTITY_FORCE; q <= QUANTITY_TORQUE; q++) {
        if (draft->bounded[q] && e->last_step == 0) {
            mistake(reader, draft->step, "a reaction is measured over a step, so step 0 has none");
        } else if (draft->bounded[q] && draft->ranges[q].high < 0) {
            mistake(reader, node_of(entry, quantity_names[q]),
                    "this is the size of the reaction, which is never negative");
        }
    }
}

static void keep_bodies(Reader *reader, const Reference *reference, Expectation *e) {
    const Selection bodies = select_bodies(reader, reference, e->relative_to);
    e->bodies = bodies.at;
    e->body_count = bodies.count;
    e->only_enabled = bodies.is_all;
    e->as_whole = bodies.whole && e->kind == EXPECT_BODY;
}

// Such a bound would hold, or fail, whatever happened.
static void refuse_turning(Reader *reader, const cJSON *entry, const Expectation *e) {
    static const Quantity turning[] = {(Quantity)FIELD_ANGLE, (Quantity)FIELD_OMEGA, QUANTITY_WX,
                                       QUANTITY_WY,           QUANTITY_WZ,           QUANTITY_SPIN,
                                       QUANTITY_TILT};
    if (e->body_count == 0 || e->only_enabled ||
        !scenario_soft_of(reader->scenario, e->bodies[0])) {
        return;
    }
    for (uint32_t i = 0; i < e->bound_count; i++) {
        for (size_t k = 0; k < COUNT_OF(turning); k++) {
            if (e->bounds[i].quantity == turning[k]) {
                mistake(reader, node_of(entry, quantity_names[turning[k]]),
                        "particles do not turn: bound where one is \"relative_to\" another");
            }
        }
    }
}

static void select_subject(Reader *reader, const cJSON *entry, const ExpectationDraft *draft,
                           Expectation *e) {
    if (e->kind == EXPECT_TOUCH) {
        e->touch = select_touch(reader, draft->touch);
        e->subject = e->touch.sides[0].written;
        e->other = e->touch.sides[1].written;
        return;
    }
    e->subject = e->kind == EXPECT_METRIC ? metric_names[e->metric]
                                          : reference_text(reader, &draft->subject);
    e->other = reference_text(reader, &draft->other);
    if (!draft->subject.node || reader->stopped) {
        return;
    }
    if (e->kind == EXPECT_BODY) {
        e->relative_to = resolve_body(reader, NULL, &draft->other);
        keep_bodies(reader, &draft->subject, e);
        refuse_turning(reader, entry, e);
    } else if (e->kind == EXPECT_JOINT) {
        select_joint(reader, entry, draft, e);
    } else {
        const Selection sensors = select_sensors(reader, &draft->subject);
        e->shapes = sensors.at;
        e->shape_count = sensors.count;
        if (draft->other.node) {
            keep_bodies(reader, &draft->other, e);
        }
        if (e->body_count == 1) {
            doubt_touch_of_particle(reader, draft->other.node, e->bodies[0]);
        }
    }
}

static void collect_bounds(Reader *reader, const cJSON *entry, ExpectationDraft *draft,
                           Expectation *e) {
    static const char *const examples[] = {
        [EXPECT_METRIC] = "\"min\" or \"max\"",
        [EXPECT_BODY] = "a range such as \"x\": [0, 1]",
        [EXPECT_JOINT] = "\"broken\", or a range for \"coordinate\", \"force\" or \"torque\"",
        [EXPECT_TOUCH] = "a range such as \"begins\": [1, null]",
        [EXPECT_SENSOR] = "a range for \"begins\" or \"ends\"",
    };
    const Interval value = draft->ranges[QUANTITY_VALUE];
    draft->bounded[QUANTITY_VALUE] = isfinite(value.low) || isfinite(value.high);
    draft->ranges[QUANTITY_AWAKE] = (Interval){draft->awake, draft->awake};
    draft->ranges[QUANTITY_BROKEN] = (Interval){draft->broken, draft->broken};
    for (Quantity q = 0; q < QUANTITY_COUNT; q++) {
        if (draft->bounded[q]) {
            e->bounds[e->bound_count++] = (Bound){q, draft->ranges[q].low, draft->ranges[q].high};
        }
    }
    if (e->bound_count == 0) {
        mistake(reader, entry, "this bounds nothing: give %s", examples[e->kind]);
    } else if (value.low > value.high) {
        mistake(reader, entry, "the min, %g, is above the max, %g", value.low, value.high);
    }
}

static void add_expectation(Reader *reader, const cJSON *entry, const Expectation *e) {
    if (within_limit(reader, entry, reader->scenario->expectations.count + 1,
                     SCENARIO_MAX_EXPECTATIONS, "expectations")) {
        READER_PUSH(reader, reader->scenario->expectations, *e);
    }
}

// One for each joint that it means.
static void add_joint_expectations(Reader *reader, const cJSON *entry, const Reference *subject,
                                   Expectation e) {
    const uint32_t first = e.joint;
    const bool several = next_joint_meant(reader, subject, first, first) != SCENARIO_NONE;
    for (; e.joint != SCENARIO_NONE && !reader->stopped;
         e.joint = next_joint_meant(reader, subject, first, e.joint)) {
        if (several) {
            const char *name = reader->scenario->joints.at[e.joint].name;
            e.subject = name ? name : reference_text(reader, &(Reference){entry, NULL, e.joint});
        }
        add_expectation(reader, entry, &e);
    }
}

// `context` is the last step that may be named.
static void read_expectation(const Scope *scope, const cJSON *entry, void *context) {
    static const char *const subjects[] = {"metric", "sensor", "touch", "joint", "body", NULL};
    static const ExpectationKind kinds[] = {EXPECT_METRIC, EXPECT_SENSOR, EXPECT_TOUCH,
                                            EXPECT_JOINT, EXPECT_BODY};
    Reader *reader = scope->reader;
    const int subject = first_key(entry, subjects);
    const bool has_bound = json_member(entry, "max") || json_member(entry, "min");
    Expectation e = {.kind = subject >= 0 ? kinds[subject]
                             : has_bound  ? EXPECT_METRIC
                                          : EXPECT_BODY,
                     .joint = SCENARIO_NONE,
                     .relative_to = SCENARIO_NONE};
    ExpectationDraft draft = {.ranges[QUANTITY_VALUE] = {-INFINITY, INFINITY}};
    if (form_read(scope, &expectation_form, (int)e.kind, entry, &draft)) {
        collect_bounds(reader, entry, &draft, &e);
    }
    e.metric = draft.metric;
    e.why = draft.why;
    read_steps(scope, draft.step, *(const uint32_t *)context, &e);
    select_subject(reader, entry, &draft, &e);
    if (e.joint != SCENARIO_NONE) {
        add_joint_expectations(reader, entry, &draft.subject, e);
    } else {
        add_expectation(reader, entry, &e);
    }
}

void read_expectations(const Scope *scope, const cJSON *list, uint32_t last_step) {
    static const ListKind kind = {"expectations", SCENARIO_MAX_EXPECTATIONS,
                                  .visit = read_expectation};
    each_entry(scope, list, &kind, &last_step);
}
