#include "batch/merge.h"
#include "cli/command.h"
#include "cli/many.h"

// Through a temporary file, so that a pipe gets all the rows or none.
static bool merge_spooled(const Arguments *arguments, TableFormat format, const Output *output,
                          Error *error) {
    static const char name[] = "a temporary file";
    FILE *spool = tmpfile();
    if (!spool) {
        return output_failed(name, error);
    }
    bool ok = merge_shards(arguments->operands, arguments->operand_count, format, spool, error) &&
              output_flush(spool, name, error) &&
              (fseek(spool, 0, SEEK_SET) == 0 || output_failed(name, error));
    while (ok && !feof(spool)) {
        char block[BUFSIZ];
        fwrite(block, 1, fread(block, 1, sizeof block, spool), output->stream);
        ok = (!ferror(spool) || output_failed(name, error)) && output_check(output, error);
    }
    fclose(spool);
    return ok;
}

static bool merge(const Arguments *arguments, bool *passed, Error *error) {
    *passed = true;
    TableFormat format = TABLE_CSV; // or, if it has one, the first shard's
    table_format_of(arguments->operands[0], &format, error);
    Output output = {0};
    const bool ok = cli_open_table(arguments, format, &format, &output, error) &&
                    (output.draft ? merge_shards(arguments->operands, arguments->operand_count,
                                                 format, output.stream, error)
                                  : merge_spooled(arguments, format, &output, error));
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
