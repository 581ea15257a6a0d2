#include "tool/cli/manual.h"

#include <string.h>

static const Option option_man = {.name = "man", .help = "print the man page"};
static const Option option_completion = {
    .name = "completion",
    .kind = OPTION_CHOICE,
    .value = "SHELL",
    .choices =
        (const char *const[]){
            [SHELL_BASH] = "bash", [SHELL_ZSH] = "zsh", [SHELL_FISH] = "fish", NULL},
    .help = "print the completion script for a shell",
};

static bool help(const Arguments *arguments, bool *passed, Error *error) {
    *passed = true;
    const Command *command = NULL;
    if (argument_given(arguments, &option_man)) {
        print_man_page(stdout);
    } else if (argument_given(arguments, &option_completion)) {
        print_completion((Shell)argument_count(arguments, &option_completion, 0), stdout);
    } else if (arguments->operand_count == 0) {
        print_overview(stdout);
    } else if (strcmp(arguments->operands[0], "methods") == 0) {
        print_method_help(stdout);
    } else if (command_find(arguments->operands[0], &command, error)) {
        print_command_help(command, stdout);
    } else {
        return false;
    }
    return true;
}

const Command command_help = {
    .name = "help",
    .operands = "[TOPIC]",
    .most = 1,
    .summary = "explain a command, or the methods",
    .about = "Explains a command. The topic `methods` lists the presets and their settings.",
    .examples = "physim help methods\nsource <(physim help --completion bash)",
    .options = (const Option *const[]){&option_man, &option_completion, NULL},
    .run = help,
};
