#include "tool/batch/merge.h"
#include "tool/cli/command.h"
#include "tool/cli/many.h"

static bool merge(const Arguments *arguments, bool *passed, Error *error) {
    *passed = true;
    TableFormat format = TABLE_CSV; // or, if it has one, the first shard's
    table_format_of(arguments->operands[0], &format, error);
    Output output = {0};
    const bool ok =
        cli_open_table(arguments, format, &format, &output, error) &&
        merge_shards(arguments->operands, arguments->operand_count, format, output.stream, error);
    return cli_close_output(&output, ok, error);
}

const Command command_merge = {
    .name = "merge",
    .operands = "FILE...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "join the shards of a sweep",
    .about =
        "Gives the rows that one process would have written, timing aside. The shards may be "
        "CSV or JSON Lines, in any order. It writes nothing if a run is missing or doubled, or "
        "if a shard is of another sweep.",
    .examples = "physim merge shard-1.csv shard-2.csv -o sweep.csv",
    .options = (const Option *const[]){TABLE_OPTIONS, NULL},
    .run = merge,
};
