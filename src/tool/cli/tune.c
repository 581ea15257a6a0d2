#include "tool/batch/tune.h"
#include "tool/cli/command.h"
#include "tool/cli/many.h"
#include "tool/import/open.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum {
    MOST_RATES = 64,
    LOWEST_USUAL_RATE = 15,
};

static const Option option_across = {
    .name = "across",
    .kind = OPTION_TEXT,
    .value = "KEY=VALUES",
    .help = "make it hold for every one of these cases, written as for `sweep --vary`",
    .repeatable = true,
};
static const Option option_rates = {
    .name = "rates",
    .kind = OPTION_TEXT,
    .value = "VALUES",
    .help = "the step rates to try (default: the scenario's, times 1/8 to 16; --hz fixes one)",
};

// All that a Tuning points to.
typedef struct Plan {
    ScenarioSource *source;
    Trials trials;
    Grid cases;
    double rates[MOST_RATES];
    Tuning tuning;
} Plan;

// Keeps them ascending, and each once.
static void add_rate(Plan *plan, double rate) {
    size_t *count = &plan->tuning.rate_count;
    for (size_t i = 0; i < *count; i++) {
        if (plan->rates[i] == rate) {
            return;
        }
    }
    size_t place = (*count)++;
    for (; place > 0 && plan->rates[place - 1] > rate; place--) {
        plan->rates[place] = plan->rates[place - 1];
    }
    plan->rates[place] = rate;
}

static bool read_rates(const char *values, Plan *plan, Error *error) {
    Grid grid = {0};
    Text definition = {0};
    text_printf(&definition, "--rates=%s", values);
    bool ok = text_check(&definition, error) && grid_add(&grid, definition.at, error) &&
              (grid_size(&grid) <= MOST_RATES ||
               error_set(error, ERROR_INPUT, "--rates takes at most %d values", MOST_RATES));
    for (uint64_t i = 0; ok && i < grid_size(&grid); i++) {
        char digits[NUMBER_SIZE];
        const char *value = axis_value(grid.axes.at, i, digits);
        double rate = 0;
        ok = (number_parse(value, &rate) && rate > 0) ||
             error_set(error, ERROR_INPUT, "--rates takes numbers above 0, not \"%s\"", value);
        add_rate(plan, rate);
    }
    text_free(&definition);
    grid_free(&grid);
    return ok;
}

// A length from outside counts steps of the scenario's rate, and must be scaled with the rate.
static void keep_duration(const Scenario *scenario, Trials *trials) {
    for (uint32_t i = 0; i < trials->list.count; i++) {
        ScenarioOverrides *overrides = &trials->list.at[i].overrides;
        for (size_t j = 0; j < overrides->set_count; j++) {
            overrides->has_steps |= strncasecmp(overrides->sets[j], "steps=", 6) == 0;
        }
        overrides->steps = scenario->steps;
    }
}

static bool choose_rates(const Arguments *arguments, const Scenario *scenario, Plan *plan,
                         Error *error) {
    plan->tuning.own_hz = scenario->hz;
    if (argument_given(arguments, &option_rates)) {
        return read_rates(argument_text(arguments, &option_rates, NULL), plan, error);
    }
    add_rate(plan, scenario->hz);
    for (int power = -3; power <= 4 && !argument_given(arguments, &option_hz); power++) {
        const double rate = ldexp(scenario->hz, power);
        if (power > 0 || (rate >= LOWEST_USUAL_RATE && ldexp(scenario->steps, power) >= 1)) {
            add_rate(plan, rate);
        }
    }
    return true;
}

// A case that cannot be made is a mistake, and not something that no setting can meet.
static bool check_cases(const Arguments *arguments, Plan *plan, Error *error) {
    if (grid_find(&plan->cases, "method") || grid_find(&plan->cases, "hz") ||
        grid_find(&plan->cases, "steps")) {
        return error_set(
            error, ERROR_INPUT,
            "--across cannot vary method, hz or steps: use --methods, --rates and --steps");
    }
    bool ok = true;
    for (uint64_t point = 0; ok && point < grid_size(&plan->cases); point++) {
        Text settings = {0};
        Scenario *scenario;
        grid_add_settings(&plan->cases, point, NULL, &settings);
        ok = trial_scenario(plan->trials.list.at, plan->source, &settings, &scenario, error);
        if (ok && point == 0) {
            cli_print_warnings(scenario);
            keep_duration(scenario, &plan->trials);
            ok = choose_rates(arguments, scenario, plan, error);
        }
        scenario_destroy(scenario);
        text_free(&settings);
    }
    return ok;
}

static bool make_plan(const Arguments *arguments, Plan *plan, Error *error) {
    if (!cli_trials(arguments, ALL_PRESETS, &plan->trials, error) ||
        !cli_grid(arguments, &option_across, &plan->cases, error) ||
        !scenario_source_open(arguments->operands[0], &plan->source, error)) {
        return false;
    }
    plan->tuning = (Tuning){.path = arguments->operands[0],
                            .source = plan->source,
                            .trials = plan->trials.list.at,
                            .trial_count = plan->trials.list.count,
                            .cases = &plan->cases,
                            .rates = plan->rates,
                            .jobs = cli_jobs(arguments)};
    return check_cases(arguments, plan, error);
}

static bool search(const Arguments *arguments, const Tuning *tuning, bool *passed, Error *error) {
    Tuned *results = calloc(tuning->trial_count, sizeof *results);
    if (!results) {
        return error_no_memory(error);
    }
    Output output = {0};
    TableFormat format;
    const bool ok = cli_open_table(arguments, TABLE_TEXT, &format, &output, error) &&
                    tune_search(tuning, results, error) &&
                    tune_print(tuning, results, format, output.stream, error);
    *passed = results[0].holds || argument_given(arguments, &option_no_expect);
    for (size_t i = 0; i < tuning->trial_count; i++) {
        text_free(&results[i].flags);
    }
    free(results);
    return cli_close_output(&output, ok, error);
}

static bool tune(const Arguments *arguments, bool *passed, Error *error) {
    Plan plan = {0};
    const bool ok =
        make_plan(arguments, &plan, error) && search(arguments, &plan.tuning, passed, error);
    grid_free(&plan.cases);
    cli_trials_free(&plan.trials);
    scenario_source_destroy(plan.source);
    return ok;
}

const Command command_tune = {
    .name = "tune",
    .operands = "SCENARIO",
    .fewest = 1,
    .most = 1,
    .summary = "find the cheapest settings that meet a scenario's expectations",
    .about =
        "Searches methods, step rates, iterations and the bodies' bullet and welding flags. A "
        "scenario with no expectations must have none of the faults that the referee counts. It "
        "ranks by the engine's work counters, so the answer is the same each time, and exits "
        "with 1 if nothing holds.\n"
        "It tries every preset unless --methods names some. A setting given with the method or by "
        "--set is kept.",
    .examples =
        "physim tune scenarios/drawer.json\n"
        "physim tune scenarios/drawer.json --methods toi,clamp --across drawer.velocity.x=10..80:8",
    .options =
        (const Option *const[]){&option_across, &option_rates, METHODS_OPTIONS, &option_no_expect,
                                TABLE_OPTIONS, &option_jobs, MACHINE_OPTIONS, NULL},
    .run = tune,
};
