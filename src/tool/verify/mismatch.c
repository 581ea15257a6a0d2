#include "tool/verify/mismatch.h"

#include "engine/2d/math/dvec.h"
#include "tool/support/number.h"

// The least that a share is taken of, so that a figure near zero has room to change.
static double metric_scale(const Scenario *scenario, Metric metric) {
    switch (metric) {
    case METRIC_MAX_LIMIT_LINEAR:
        return scenario->tolerances.limit_linear;
    case METRIC_MAX_LIMIT_ANGULAR:
        return scenario->tolerances.limit_angular;
    case METRIC_MAX_PENETRATION:
    case METRIC_MAX_JOINT_ERROR:
        return scenario->tolerances.depth;
    case METRIC_LOST_TIME:
        return 1 / scenario->hz;
    default:
        return 1;
    }
}

// Lists those that changed by more than the share. One that either side lacks is not compared.
static bool same_metrics(const GoldenComparison *comparison, double share, Text *details) {
    bool same = true;
    for (int i = 0; i < METRIC_COUNT; i++) {
        const double then = comparison->then->metrics.values[i];
        const double now = comparison->now->metrics.values[i];
        const double scale = dmax(fabs(then), metric_scale(comparison->scenario, (Metric)i));
        if (fabs(now - then) > share * scale) {
            text_printf(details, "%s was %s, now %s\n", metric_names[i], NUMBER(then), NUMBER(now));
            same = false;
        }
    }
    return same;
}

static void classify_loosely(const GoldenComparison *comparison, Finding *finding) {
    const double share = comparison->verify->tolerance;
    if (isnan(comparison->then->metrics.values[METRIC_TUNNELING])) {
        finding->status = STATUS_METRICS_CHANGED;
        text_add(&finding->message, "the golden file has no metrics to compare");
    } else if (!same_metrics(comparison, share, &finding->details)) {
        finding->status = STATUS_METRICS_CHANGED;
        text_add(&finding->message, "the metrics changed by more than the tolerance");
    }
}

static void add_first_step(Finding *finding) {
    if (finding->step == NO_STEP) {
        text_add(&finding->message, "; every step's hash is the same");
    } else {
        text_printf(&finding->message, "; the result differs from step %u", finding->step);
    }
}

static void classify_exactly(const GoldenComparison *comparison, Finding *finding) {
    const Golden *then = comparison->then;
    const Golden *now = comparison->now;
    const bool metrics_hold = same_metrics(comparison, 0, &finding->details);
    const bool hashes_hold = finding->step == NO_STEP && then->hash == now->hash;
    // A new revision leaves most methods as they were, and their files then still hold.
    if (then->physics != now->physics && !(hashes_hold && metrics_hold)) {
        finding->status = STATUS_PHYSICS_CHANGED;
        text_printf(&finding->message, "the physics revision changed from %u to %u", then->physics,
                    now->physics);
        add_first_step(finding);
        text_add(&finding->details, metrics_hold ? "The metrics are the same.\n" : "");
    } else if (finding->step != NO_STEP) {
        finding->status = STATUS_FAULT;
        text_printf(&finding->message,
                    "the same inputs gave another result, from step %u: a determinism fault",
                    finding->step);
    } else if (then->hash != now->hash) {
        finding->status = STATUS_FAULT;
        text_add(&finding->message, "the golden file's hash does not follow from its steps'");
    } else if (!metrics_hold) {
        finding->status = STATUS_METRICS_CHANGED;
        text_add(&finding->message, "the metrics changed");
        add_first_step(finding);
    }
}

void mismatch_classify(const GoldenComparison *comparison, Finding *finding) {
    const Golden *then = comparison->then;
    const Golden *now = comparison->now;
    finding->step = golden_first_difference(then, now);
    Text changes = {0};
    if (then->scenario != now->scenario) {
        finding->status = STATUS_SCENARIO_CHANGED;
        if (then->hashes.count != now->hashes.count) {
            text_printf(&changes, "steps %u, now %u", then->hashes.count - 1,
                        now->hashes.count - 1);
        }
        golden_inputs_compare(&then->inputs, comparison->scenario, &changes);
        text_add(&finding->message, "the scenario changed");
        if (changes.length > 0) {
            text_printf(&finding->message, " (%s)", changes.at);
        }
        add_first_step(finding);
        same_metrics(comparison, 0, &finding->details);
    } else if (!golden_same_method(then, now, &changes)) {
        finding->status = STATUS_METHOD_CHANGED;
        text_printf(&finding->message, "the method changed (%s)", text_string(&changes));
        add_first_step(finding);
        same_metrics(comparison, 0, &finding->details);
    } else if (comparison->verify->loose) {
        classify_loosely(comparison, finding);
    } else {
        classify_exactly(comparison, finding);
    }
    finding->message.failed |= changes.failed;
    text_free(&changes);
}
