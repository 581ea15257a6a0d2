#include "tool/cli/command.h"
#include "tool/cli/common.h"
#include "tool/scenario/write.h"

static const Option option_lattice = {
    "lattice", .kind = OPTION_FLAG,
    .help = "list each soft body's particles and facets, as other engines get them"};

static bool expand(const Arguments *arguments, bool *passed, Error *error) {
    *passed = true;
    const char *path = arguments->operands[0];
    const char *output = argument_text(arguments, &option_output, "-");
    Scenario *scenario;
    if (!scenario_may_save(path, output, error) ||
        !cli_open_scenario(arguments, path, &scenario, error)) {
        return false;
    }
    ScenarioWriter *write =
        argument_given(arguments, &option_lattice) ? scenario_write_with_lattices : scenario_write;
    const bool saved = scenario_save(scenario, write, output, error);
    scenario_destroy(scenario);
    return saved;
}

const Command command_expand = {
    .name = "expand",
    .operands = "SCENARIO",
    .fewest = 1,
    .most = 1,
    .summary = "print a scenario in the flat form",
    .about = "Works out the parameters, repeats and groups, applies any changes, and prints a "
             "scenario of plain numbers that runs to the same hashes.",
    .examples = "physim expand bench/scenes/pyramid.json --set rows=10\n"
                "physim expand scenarios/drawer.json --hz 120 -o drawer-120.json",
    .options = (const Option *const[]){SCENARIO_OPTIONS, &option_lattice, &option_output, NULL},
    .run = expand,
};
