// Help, the man page and shell completion, all printed from the tables of commands and options.
#pragma once

#include "tool/cli/command.h"

#include <stdio.h>

void print_overview(FILE *stream);
void print_command_help(const Command *command, FILE *stream);
// The presets and their settings.
void print_method_help(FILE *stream);

void print_man_page(FILE *stream);

typedef enum Shell {
    SHELL_BASH,
    SHELL_ZSH,
    SHELL_FISH,
} Shell;

void print_completion(Shell shell, FILE *stream);
