#include "tool/verify/determinism.h"
#include "tool/cli/command.h"
#include "tool/cli/common.h"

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

static bool list_machines(const Arguments *arguments, Machine *machines, uint32_t *count,
                          Error *error) {
    List threads;
    List sets = {0};
    for (uint32_t simd = PHYSIM_SIMD_SCALAR; simd_names[simd]; simd++) {
        if (physim_simd_available((PhysimSimd)simd)) {
            sets.at[sets.count++] = simd;
        }
    }
    const char *named = argument_text(arguments, &option_simd_list, NULL);
    if (!read_list(argument_text(arguments, &option_thread_list, "1,2,5"), &option_threads,
                   &threads, error) ||
        (named && !read_list(named, &option_simd, &sets, error))) {
        return false;
    }
    for (uint32_t i = 0; i < sets.count; i++) {
        if (!cli_check_simd((PhysimSimd)sets.at[i], error)) {
            return false;
        }
        for (uint32_t k = 0; k < threads.count; k++) {
            machines[(*count)++] =
                (Machine){.threads = threads.at[k], .simd = (PhysimSimd)sets.at[i]};
        }
    }
    return true;
}

static bool determinism(const Arguments *arguments, bool *passed, Error *error) {
    Machine machines[MOST_IN_A_LIST * MOST_IN_A_LIST];
    DeterminismOptions options = {
        .paths = arguments->operands,
        .path_count = arguments->operand_count,
        .overrides = cli_overrides(arguments),
        .machines = machines,
        .restores = argument_count(arguments, &option_restores, DEFAULT_RESTORES),
        .seed = argument_count(arguments, &option_seed, 1),
        .checks = cli_check_options(arguments),
    };
    Contenders contenders = {0};
    bool ok = list_machines(arguments, machines, &options.machine_count, error) &&
              cli_contenders(arguments, NULL, &contenders, error);
    options.contenders = contenders.at;
    options.contender_count = contenders.count;
    ok = ok && verify_determinism(&options, passed, error);
    cli_contenders_free(&contenders);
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
