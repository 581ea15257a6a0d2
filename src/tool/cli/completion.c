#include "tool/cli/manual.h"

static void print_choices(const Option *option, FILE *stream) {
    for (const char *const *choice = option->choices; *choice; choice++) {
        fprintf(stream, "%s%s", choice == option->choices ? "" : " ", *choice);
    }
}

// Prints the first clause of a phrase, without the characters that mean something to a shell.
static void print_hint(const char *phrase, FILE *stream) {
    for (; *phrase && *phrase != ';' && *phrase != ':' && !(phrase[0] == ' ' && phrase[1] == '(');
         phrase++) {
        if (*phrase == '\'') {
            fputs("’", stream);
        } else if (*phrase != '[' && *phrase != ']' && *phrase != '\\') {
            fputc(*phrase, stream);
        }
    }
}

// With no words to offer, `complete -o default` falls back on file names.
static void bash_command(const Command *command, FILE *stream) {
    fprintf(stream, "    %s)\n        words='--help", command->name);
    for (const Option *const *option = command->options; *option; option++) {
        fprintf(stream, " --%s", (*option)->name);
    }
    fputs("'\n        [[ $word == -* ]] || words=\n        case $before in\n", stream);
    for (const Option *const *option = command->options; *option; option++) {
        if ((*option)->choices) {
            fprintf(stream, "        --%s) words='", (*option)->name);
            print_choices(*option, stream);
            fputs("' ;;\n", stream);
        }
    }
    fputs("        esac ;;\n", stream);
}

static void bash_completion(FILE *stream) {
    fputs("_physim() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
          "    case ${COMP_WORDS[1]} in\n",
          stream);
    for (const Command *const *command = commands; *command; command++) {
        bash_command(*command, stream);
    }
    fputs("    esac\n    ((COMP_CWORD > 1)) || words='--help --version", stream);
    for (const Command *const *command = commands; *command; command++) {
        fprintf(stream, " %s", (*command)->name);
    }
    fputs("'\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
          "complete -o default -F _physim physim\n",
          stream);
}

static void zsh_option(const Option *option, FILE *stream) {
    fprintf(stream, "    '%s--%s[", option->repeatable ? "*" : "", option->name);
    print_hint(option->help, stream);
    fputc(']', stream);
    if (option->choices) {
        fputs(":value:(", stream);
        print_choices(option, stream);
        fputc(')', stream);
    } else if (option->kind == OPTION_FILE || option->kind == OPTION_FOLDER) {
        fputs(option->kind == OPTION_FILE ? ":file:_files" : ":folder:_files -/", stream);
    } else if (option->kind != OPTION_FLAG) {
        fputs(":value: ", stream);
    }
    fputs("' \\\n", stream);
}

static void zsh_completion(FILE *stream) {
    fputs("#compdef physim\nif ((CURRENT == 2)); then\n    local -a names=(\n", stream);
    for (const Command *const *command = commands; *command; command++) {
        fprintf(stream, "        '%s:", (*command)->name);
        print_hint((*command)->summary, stream);
        fputs("'\n", stream);
    }
    fputs("    )\n    _describe command names\n    return\nfi\n"
          "shift words\n((CURRENT--))\ncase $words[1] in\n",
          stream);
    for (const Command *const *command = commands; *command; command++) {
        fprintf(stream, "%s) _arguments \\\n", (*command)->name);
        for (const Option *const *option = (*command)->options; *option; option++) {
            zsh_option(*option, stream);
        }
        fputs("    --help '*:file:_files' ;;\n", stream);
    }
    fputs("esac\n", stream);
}

static void fish_option(const Command *command, const Option *option, FILE *stream) {
    fprintf(stream, "complete -c physim -n '__fish_seen_subcommand_from %s' -l %s", command->name,
            option->name);
    if (option->kind != OPTION_FLAG) {
        fputs(option->kind == OPTION_FILE || option->kind == OPTION_FOLDER ? " -r" : " -x", stream);
    }
    if (option->choices) {
        fputs(" -a '", stream);
        print_choices(option, stream);
        fputc('\'', stream);
    }
    fputs(" -d '", stream);
    print_hint(option->help, stream);
    fputs("'\n", stream);
}

static void fish_completion(FILE *stream) {
    for (const Command *const *command = commands; *command; command++) {
        fprintf(stream, "complete -c physim -n __fish_use_subcommand -f -a %s -d '",
                (*command)->name);
        print_hint((*command)->summary, stream);
        fputs("'\n", stream);
        for (const Option *const *option = (*command)->options; *option; option++) {
            fish_option(*command, *option, stream);
        }
    }
}

void print_completion(Shell shell, FILE *stream) {
    static void (*const printers[])(FILE *) = {
        [SHELL_BASH] = bash_completion,
        [SHELL_ZSH] = zsh_completion,
        [SHELL_FISH] = fish_completion,
    };
    printers[shell](stream);
}
