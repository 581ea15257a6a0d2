#include "tool/cli/command.h"
#include "tool/cli/single.h"

static bool run(const Arguments *arguments, bool *passed, Error *error) {
    return cli_single_run(arguments, NULL, passed, error);
}

const Command command_run = {
    .name = "run",
    .operands = "SCENARIO",
    .fewest = 1,
    .most = 1,
    .summary = "step a scenario, referee it and check its expectations",
    .about = "Steps a scenario, hashes every step, measures what went wrong and checks the "
             "scenario's expectations. It exits with 1 if one of them fails. The scenario - is "
             "standard input.",
    .examples = "physim run scenarios/drawer.json\n"
                "physim run scenarios/drawer.json --set limits=discrete --log steps.csv\n"
                "physim run scenarios/drawer.json --steps 10 --save ten.snapshot\n"
                "physim run scenarios/drawer.json --resume ten.snapshot --json",
    .options = (const Option *const[]){SCENARIO_OPTIONS, ENGINE_OPTIONS, MACHINE_OPTIONS,
                                       &option_json, &option_output, &option_log, &option_trace,
                                       &option_reference, &option_no_referee, &option_no_expect,
                                       &option_save, &option_save_at, &option_resume, NULL},
    .run = run,
};
