#include "tool/cli/command.h"
#include "tool/cli/single.h"

static bool judge(const Arguments *arguments, bool *passed, Error *error) {
    return cli_single_run(arguments, arguments->operands[1], passed, error);
}

const Command command_judge = {
    .name = "judge",
    .operands = "SCENARIO TRACE",
    .fewest = 2,
    .most = 2,
    .summary = "referee a trace from any engine",
    .about = "Hashes and referees a trace of a scenario, and checks the scenario's expectations "
             "against it. It exits with 1 if one of them fails. Give the --set, --steps and --hz "
             "that the trace was made with.\n"
             "A trace is CSV with the columns step, body, x, y, angle, vx, vy and omega; in 3D, "
             "step, body, x, y, z, qx, qy, qz, qw, vx, vy, vz, wx, wy and wz.",
    .examples = "physim judge scenarios/drawer.json drawer.csv\n"
                "physim run scenarios/drawer.json --trace - | physim judge scenarios/drawer.json -",
    .options = (const Option *const[]){SCENARIO_OPTIONS, &option_threads, &option_json,
                                       &option_output, &option_log, &option_reference,
                                       &option_no_referee, &option_no_expect, NULL},
    .run = judge,
};
