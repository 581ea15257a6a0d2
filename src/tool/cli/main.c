#include "tool/cli/command.h"
#include "tool/cli/common.h"
#include "tool/cli/manual.h"
#include "tool/support/output.h"
#include "tool/support/spelling.h"

#include <string.h>

#define LIST_COMMAND(name) &command_##name,
const Command *const commands[] = {COMMANDS(LIST_COMMAND) NULL};

bool command_find(const char *name, const Command **command, Error *error) {
    Spelling spelling = {.word = name};
    for (const Command *const *known = commands; *known; known++) {
        if (strcmp(name, (*known)->name) == 0) {
            *command = *known;
            return true;
        }
        spelling_offer(&spelling, (*known)->name);
    }
    if (spelling.nearest) {
        error_set(error, ERROR_INPUT, "unknown command \"%s\"; did you mean %s?", name,
                  spelling.nearest);
    } else if (strstr(name, ".json")) {
        error_set(error, ERROR_INPUT, "a command comes first, as in `physim run %s`", name);
    } else {
        error_set(error, ERROR_INPUT, "unknown command \"%s\"; `physim --help` lists them", name);
    }
    return false;
}

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool asks_for_help(int count, char **words) {
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (is_help(words[i])) {
            return true;
        }
    }
    return false;
}

static bool check_operands(const Command *command, const Arguments *arguments, Error *error) {
    if (arguments->operand_count < command->fewest) {
        return error_set(error, ERROR_INPUT, "too few arguments for `physim %s %s`", command->name,
                         command->operands);
    }
    if (arguments->operand_count > command->most) {
        return error_set(error, ERROR_INPUT, "\"%s\" is one argument too many for `physim %s %s`",
                         arguments->operands[command->most], command->name, command->operands);
    }
    return true;
}

static bool dispatch(int count, char **words, bool *passed, Error *error) {
    if (count < 2) {
        print_overview(stderr);
        return error_set(error, ERROR_INPUT, "%s", "");
    }
    if (is_help(words[1])) {
        print_overview(stdout);
        return true;
    }
    if (strcmp(words[1], "--version") == 0) {
        printf("physim %s (physics %u)\n", physim_version(), physim_physics_revision());
        return true;
    }
    const Command *command = NULL;
    if (!command_find(words[1], &command, error)) {
        return false;
    }
    if (asks_for_help(count - 2, words + 2)) {
        print_command_help(command, stdout);
        return true;
    }
    Arguments arguments;
    bool ok = arguments_parse(command->options, count - 2, words + 2, &arguments, error);
    arguments.program = words[0];
    ok =
        ok && check_operands(command, &arguments, error) && command->run(&arguments, passed, error);
    arguments_free(&arguments);
    return ok;
}

int main(int count, char **words) {
    output_handle_signals();
    bool passed = true;
    Error error = {ERROR_NONE, ""};
    if (dispatch(count, words, &passed, &error) && output_flush(stdout, "-", &error)) {
        return passed ? 0 : 1;
    }
    fflush(stdout);
    if (*error.message) {
        cli_print_error(&error);
    }
    return error.kind == ERROR_NONE ? ERROR_RUN : (int)error.kind;
}
