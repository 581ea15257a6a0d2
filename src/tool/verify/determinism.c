#include "tool/verify/determinism.h"

#include "engine/common/clock.h"
#include "tool/import/open.h"
#include "tool/run/describe.h"
#include "tool/run/replay.h"
#include "tool/support/path.h"

static const Machine plainest = {.threads = 1, .simd = PHYSIM_SIMD_SCALAR};

static void add_machine(Text *text, Machine machine) {
    text_printf(text, "--simd %s --threads %u", simd_names[machine.simd], machine.threads);
}

static void add_value(Text *details, double value, Machine machine) {
    add_exact_value(details, value);
    text_add(details, "  ");
    add_machine(details, machine);
    text_add_char(details, '\n');
}

static void report(const Scenario *scenario, const Divergence *divergence, Finding *finding) {
    Text *message = &finding->message;
    finding->status = STATUS_FAULT;
    finding->step = divergence->step;
    text_printf(message, "step %u differs with ", divergence->step);
    add_machine(message, divergence->machine);
    if (divergence->restore != RESTORE_NONE) {
        text_printf(message, ", after %s step %u",
                    divergence->restore == RESTORE_SNAPSHOT ? "restoring a snapshot of"
                                                            : "rolling back to",
                    divergence->restore_step);
    }
    if (divergence->reports_only) {
        text_add(message, ": the states are the same, but not the waypoints, events or counters");
    } else if (divergence->body == SCENARIO_NONE) {
        text_add(message, ": the first run does not repeat itself");
    } else {
        char name[DESCRIPTION_SIZE];
        text_printf(message, ": %s, %s", describe_body(scenario, divergence->body, name),
                    divergence->field);
        add_value(&finding->details, divergence->expected, plainest);
        add_value(&finding->details, divergence->found, divergence->machine);
    }
}

// Every machine runs straight through, and then every machine runs with restores.
static bool replay_all(const DeterminismOptions *options, const Baseline *baseline,
                       Finding *finding, Error *error) {
    const uint32_t restores = options->restores;
    const uint64_t seed = options->seed;
    const uint32_t count = options->machine_count;
    const uint32_t runs = count * (restores > 0 ? 2 : 1);
    for (uint32_t i = 0; i < runs; i++) {
        const Replay replay = {.machine = options->machines[i < count ? i : i - count],
                               .restores = i < count ? 0 : restores,
                               .seed = seed << 32 | i,
                               .machines = options->machines,
                               .machine_count = count};
        Divergence divergence;
        if (!replay_run(baseline, &replay, &divergence, error)) {
            return false;
        }
        if (divergence.step != NO_STEP) {
            report(baseline->scenario, &divergence, finding);
            return true;
        }
    }
    char hash[HASH_TEXT_SIZE];
    text_printf(&finding->message, "%u runs gave %s", runs + 1, hash_text(baseline->hash, hash));
    return true;
}

static bool check_method(const DeterminismOptions *options, const ScenarioSource *source,
                         size_t index, Finding *finding, Error *error) {
    ScenarioOverrides overrides = options->overrides;
    overrides.method = options->contenders[index].method;
    Scenario *scenario = NULL;
    if (!scenario_create(source, &overrides, &scenario, error)) {
        return false;
    }
    if (index == 0) {
        options->checks.print_warnings(scenario);
    }
    char name[METHOD_TEXT_SIZE];
    text_add(&finding->method, method_name(&scenario->method, name));
    Baseline baseline;
    finding->ran = baseline_create(scenario, plainest, &baseline, error);
    finding->hash = baseline.hash;
    const bool ok = finding->ran && replay_all(options, &baseline, finding, error);
    baseline_free(&baseline);
    scenario_destroy(scenario);
    return ok;
}

typedef struct Workload {
    const DeterminismOptions *options;
    FoundFiles scenarios;
} Workload;

static bool check(const void *context, size_t index, Findings *findings) {
    const Workload *workload = context;
    const char *path = workload->scenarios.at[index].path;
    ScenarioSource *source = NULL;
    Error error;
    const bool opened = scenario_source_open(path, &source, &error);
    Finding *finding = NULL;
    for (size_t i = 0; i < (opened ? workload->options->contender_count : 1); i++) {
        const double start = clock_seconds();
        finding = findings_add(findings, path);
        if (!finding) {
            break;
        }
        if (!opened || !check_method(workload->options, source, i, finding, &error)) {
            finding_set_error(finding, &error);
        }
        finding->seconds = clock_seconds() - start;
    }
    scenario_source_destroy(source);
    return finding != NULL;
}

bool verify_determinism(const DeterminismOptions *options, bool *passed, Error *error) {
    Workload workload = {.options = options};
    bool ok = path_find_scenarios(options->paths, options->path_count, &workload.scenarios, error);
    const Checks checks = {.name = "determinism",
                           .count = workload.scenarios.count,
                           .check = check,
                           .context = &workload};
    ok = ok && checks_run(&checks, &options->checks, passed, error);
    found_files_free(&workload.scenarios);
    return ok;
}
