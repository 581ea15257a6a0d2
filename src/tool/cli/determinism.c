#include "engine/common/clock.h"
#include "tool/cli/command.h"
#include "tool/cli/common.h"
#include "tool/cli/findings.h"
#include "tool/import/open.h"
#include "tool/run/describe.h"
#include "tool/run/replay.h"
#include "tool/support/number.h"
#include "tool/support/path.h"

#include <string.h>

enum {
    MOST_IN_A_LIST = 16,
    DEFAULT_RESTORES = 8,
};

static const Option option_thread_list = {
    .name = "threads",
    .kind = OPTION_TEXT,
    .value = "A,B",
    .help = "the numbers of threads to try (default 1,2,5)",
};
static const Option option_simd_list = {
    .name = "simd",
    .kind = OPTION_TEXT,
    .value = "A,B",
    .choices = simd_names,
    .help = "the instruction sets to try (default: all that this machine has)",
};
static const Option option_restores = {
    .name = "restores",
    .kind = OPTION_COUNT,
    .value = "N",
    .high = UINT32_MAX,
    .help = "in each run that restores, do so at this many steps (default 8)",
};
static const Option option_seed = {
    .name = "seed",
    .kind = OPTION_COUNT,
    .value = "N",
    .high = UINT32_MAX,
    .help = "chooses those steps (default 1)",
};

static const Machine plainest = {.threads = 1, .simd = PHYSIM_SIMD_SCALAR};

typedef struct Plan {
    const Arguments *arguments;
    Contenders contenders;
    FoundFiles scenarios;
    Machine machines[MOST_IN_A_LIST * MOST_IN_A_LIST];
    uint32_t machine_count;
} Plan;

typedef struct List {
    uint32_t at[MOST_IN_A_LIST];
    uint32_t count;
} List;

// Each item is read as the value of `each`.
static bool read_list(const char *text, const Option *each, List *list, Error *error) {
    list->count = 0;
    do {
        char item[64];
        const size_t length = strcspn(text, ",");
        snprintf(item, sizeof item, "%.*s", (int)length, text);
        if (list->count == MOST_IN_A_LIST) {
            return error_set(error, ERROR_INPUT, "--%s takes at most %d values", each->name,
                             MOST_IN_A_LIST);
        }
        if (!option_check(each, item, error)) {
            return false;
        }
        list->at[list->count++] = option_count(each, item);
        text += length;
    } while (*text++);
    return true;
}

static bool plan_machines(Plan *plan, Error *error) {
    List threads;
    List sets = {0};
    for (uint32_t simd = PHYSIM_SIMD_SCALAR; simd_names[simd]; simd++) {
        if (physim_simd_available((PhysimSimd)simd)) {
            sets.at[sets.count++] = simd;
        }
    }
    const char *named = argument_text(plan->arguments, &option_simd_list, NULL);
    if (!read_list(argument_text(plan->arguments, &option_thread_list, "1,2,5"), &option_threads,
                   &threads, error) ||
        (named && !read_list(named, &option_simd, &sets, error))) {
        return false;
    }
    for (uint32_t i = 0; i < sets.count; i++) {
        if (!cli_check_simd((PhysimSimd)sets.at[i], error)) {
            return false;
        }
        for (uint32_t k = 0; k < threads.count; k++) {
            plan->machines[plan->machine_count++] =
                (Machine){.threads = threads.at[k], .simd = (PhysimSimd)sets.at[i]};
        }
    }
    return true;
}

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
                    field_names[divergence->field]);
        add_value(&finding->details, divergence->expected, plainest);
        add_value(&finding->details, divergence->found, divergence->machine);
    }
}

// Every machine runs straight through, and then every machine runs with restores.
static bool replay_all(const Plan *plan, const Baseline *baseline, Finding *finding, Error *error) {
    const uint32_t restores = argument_count(plan->arguments, &option_restores, DEFAULT_RESTORES);
    const uint64_t seed = argument_count(plan->arguments, &option_seed, 1);
    const uint32_t runs = plan->machine_count * (restores > 0 ? 2 : 1);
    for (uint32_t i = 0; i < runs; i++) {
        const Replay replay = {.machine = plan->machines[i % plan->machine_count],
                               .restores = i < plan->machine_count ? 0 : restores,
                               .seed = seed << 32 | i,
                               .machines = plan->machines,
                               .machine_count = plan->machine_count};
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

static bool check_method(const Plan *plan, const ScenarioSource *source, size_t index,
                         Finding *finding, Error *error) {
    ScenarioOverrides overrides = cli_overrides(plan->arguments);
    overrides.method = plan->contenders.at[index].method;
    Scenario *scenario = NULL;
    if (!scenario_create(source, &overrides, &scenario, error)) {
        return false;
    }
    if (index == 0) {
        cli_print_warnings(scenario);
    }
    char name[METHOD_TEXT_SIZE];
    text_add(&finding->method, method_name(&scenario->method, name));
    Baseline baseline;
    finding->ran = baseline_create(scenario, plainest, &baseline, error);
    finding->hash = baseline.hash;
    const bool ok = finding->ran && replay_all(plan, &baseline, finding, error);
    baseline_free(&baseline);
    scenario_destroy(scenario);
    return ok;
}

static bool check(const void *context, size_t index, Findings *findings) {
    const Plan *plan = context;
    const char *path = plan->scenarios.at[index].path;
    ScenarioSource *source = NULL;
    Error error;
    const bool opened = scenario_source_open(path, &source, &error);
    Finding *finding = NULL;
    for (size_t i = 0; i < (opened ? plan->contenders.count : 1); i++) {
        const double start = clock_seconds();
        finding = findings_add(findings, path);
        if (!finding) {
            break;
        }
        if (!opened || !check_method(plan, source, i, finding, &error)) {
            finding_set_error(finding, &error);
        }
        finding->seconds = clock_seconds() - start;
    }
    scenario_source_destroy(source);
    return finding != NULL;
}

static bool determinism(const Arguments *arguments, bool *passed, Error *error) {
    Plan plan = {.arguments = arguments};
    bool ok =
        plan_machines(&plan, error) && cli_contenders(arguments, NULL, &plan.contenders, error) &&
        path_find_scenarios(arguments->operands, arguments->operand_count, &plan.scenarios, error);
    const Checks checks = {
        .name = "determinism", .count = plan.scenarios.count, .check = check, .context = &plan};
    ok = ok && checks_run(&checks, arguments, passed, error);
    found_files_free(&plan.scenarios);
    cli_contenders_free(&plan.contenders);
    return ok;
}

const Command command_determinism = {
    .name = "determinism",
    .operands = "PATH...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "rerun across threads, instruction sets and snapshots, and compare every step",
    .about = "Runs each scenario on one thread without SIMD, and then twice with every "
             "combination of instruction set and threads: once straight through, and once "
             "restoring the world at random steps, in turn from a snapshot into a new world and "
             "by rolling back. It compares the states, waypoints, events and counters of every "
             "step, and exits with 1, naming the step, body and field, if any differ.",
    .examples = "physim determinism scenarios\n"
                "physim determinism scenarios/drawer.json --methods toi,guarded --threads 1,8",
    .options = (const Option *const[]){&option_thread_list, &option_simd_list, &option_restores,
                                       &option_seed, SCENARIO_OPTIONS, &option_methods,
                                       &option_jobs, &option_json, &option_junit,
                                       &option_no_referee, &option_no_expect_implied, NULL},
    .run = determinism,
};
