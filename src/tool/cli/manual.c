#include "tool/cli/manual.h"

#include "tool/scenario/method.h"

#include <string.h>

enum {
    WIDTH = 80,
    OPTION_COLUMN = 26,
    COMMAND_COLUMN = 15,
    PHRASE_SIZE = 2 * METHOD_TEXT_SIZE + 512,
};

static const char purpose[] = "a deterministic 2D and 3D physics simulator and benchmarking tool";

static const char *const exit_statuses[] = {
    "fine",
    "a check failed: an expectation, a golden file, a difference or a regression",
    "bad usage or input",
    "the run could not finish: a non-finite state, no memory or a failed write",
};

// Prints words from column `used`, starting each later line at column `indent`.
static void wrap(FILE *stream, const char *text, int used, int indent) {
    if (used + 2 > indent && used > 0) {
        fputc('\n', stream);
        used = 0;
    }
    fprintf(stream, "%*s", indent - used, "");
    int column = indent;
    while (*text) {
        const int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > WIDTH) {
            fprintf(stream, "\n%*s", indent, "");
            column = indent;
        }
        column += fprintf(stream, "%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n') {
            fprintf(stream, "\n\n%*s", indent, "");
            column = indent;
        }
        text += *text != '\0';
    }
    fputc('\n', stream);
}

static const char *option_form(const Option *option, char text[PHRASE_SIZE]) {
    const char letter[] = {option->letter ? '-' : '\0', option->letter, ',', ' ', '\0'};
    snprintf(text, PHRASE_SIZE, "%s--%s%s%s", letter, option->name, option->value ? " " : "",
             option->value ? option->value : "");
    return text;
}

static const char *option_meaning(const Option *option, char text[PHRASE_SIZE]) {
    char choices[CHOICES_SIZE];
    const bool lists = option->kind == OPTION_CHOICE;
    snprintf(text, PHRASE_SIZE, "%s%s%s%s%s", option->help, lists ? " (" : "",
             lists ? option_choices_text(option, choices) : "", lists ? ")" : "",
             option->repeatable ? "; repeatable" : "");
    return text;
}

static const char *setting_meaning(const MethodSetting *setting, char text[PHRASE_SIZE]) {
    char values[METHOD_TEXT_SIZE];
    char scope[METHOD_TEXT_SIZE];
    method_setting_scope(setting, scope);
    snprintf(text, PHRASE_SIZE, "%s: %s%s%s", setting->help, method_setting_values(setting, values),
             *scope ? "; for " : "", scope);
    return text;
}

static const char *preset_meaning(PhysimPreset preset, char text[PHRASE_SIZE]) {
    const Method method = method_of_preset(preset);
    size_t used = 0;
    for (int i = 0; i < METHOD_SETTING_COUNT; i++) {
        const MethodSetting *setting = &method_settings[i];
        char value[METHOD_TEXT_SIZE];
        if (setting->kind == SETTING_CHOICE && method_setting_applies(&method, setting)) {
            used += (size_t)snprintf(text + used, PHRASE_SIZE - used, "%s%s %s", used ? ", " : "",
                                     setting->name, method_value(&method, setting, value));
        }
    }
    snprintf(text + used, PHRASE_SIZE - used, "%s",
             preset == method_default().preset ? " (the default)" : "");
    return text;
}

void print_overview(FILE *stream) {
    fprintf(stream, "physim: %s\n\nusage: physim COMMAND [ARGUMENTS]\n\n", purpose);
    for (const Command *const *command = commands; *command; command++) {
        wrap(stream, (*command)->summary, fprintf(stream, "  %s", (*command)->name),
             COMMAND_COLUMN);
    }
    fputs("\nexamples:\n  physim run scenarios/drawer.json\n  physim run --help\n"
          "  physim help methods\n  physim --version\n\nexit status:\n",
          stream);
    for (int i = 0; i < 4; i++) {
        fprintf(stream, "  %d  %s\n", i, exit_statuses[i]);
    }
}

void print_command_help(const Command *command, FILE *stream) {
    fprintf(stream, "usage: physim %s %s [OPTIONS]\n\n", command->name, command->operands);
    wrap(stream, command->about, 0, 0);
    fputs(*command->options ? "\noptions:\n" : "", stream);
    for (const Option *const *option = command->options; *option; option++) {
        char text[PHRASE_SIZE];
        const int used = fprintf(stream, "  %s", option_form(*option, text));
        wrap(stream, option_meaning(*option, text), used, OPTION_COLUMN);
    }
    fputs("\nexamples:\n  ", stream);
    for (const char *c = command->examples; *c; c++) {
        fputc(*c, stream);
        fputs(*c == '\n' ? "  " : "", stream);
    }
    fputc('\n', stream);
}

void print_method_help(FILE *stream) {
    char text[PHRASE_SIZE];
    fputs("A method is a preset, or a preset with changes: discrete+limits=predictive.\n\n"
          "presets:\n",
          stream);
    for (int i = 0; i < PRESET_COUNT; i++) {
        wrap(stream, preset_meaning((PhysimPreset)i, text),
             fprintf(stream, "  %s", preset_names[i]), COMMAND_COLUMN);
    }
    fputs("\nsettings:\n", stream);
    for (int i = 0; i < METHOD_SETTING_COUNT; i++) {
        wrap(stream, setting_meaning(&method_settings[i], text),
             fprintf(stream, "  %s", method_settings[i].name), OPTION_COLUMN);
    }
}

// A line of roff text. `line_end` stands for each line end in it.
static void roff(FILE *stream, const char *text, const char *line_end) {
    fputs("\\&", stream);
    for (; *text; text++) {
        if (*text == '\n') {
            fprintf(stream, "%s\\&", line_end);
        } else if (*text == '-' || *text == '\\') {
            fputs(*text == '-' ? "\\-" : "\\e", stream);
        } else if (*text == '\'' || *text == '`') {
            fputs(*text == '`' ? "\\(ga" : "\\(aq", stream);
        } else {
            fputc(*text, stream);
        }
    }
    fputc('\n', stream);
}

static void roff_item(FILE *stream, const char *term, const char *meaning) {
    fputs(".TP\n.B\n", stream);
    roff(stream, term, " ");
    roff(stream, meaning, " ");
}

static void roff_command(FILE *stream, const Command *command) {
    fprintf(stream, ".SS \"%s %s\"\n", command->name, command->operands);
    roff(stream, command->about, "\n.PP\n");
    for (const Option *const *option = command->options; *option; option++) {
        char form[PHRASE_SIZE];
        char meaning[PHRASE_SIZE];
        roff_item(stream, option_form(*option, form), option_meaning(*option, meaning));
    }
    fputs(".PP\n.EX\n", stream);
    roff(stream, command->examples, "\n");
    fputs(".EE\n", stream);
}

void print_man_page(FILE *stream) {
    fprintf(stream, ".TH PHYSIM 1 \"\" \"physim %s\" \"User Commands\"\n.nh\n.ad l\n",
            physim_version());
    fprintf(stream, ".SH NAME\nphysim \\- %s\n", purpose);
    fputs(".SH SYNOPSIS\n.B physim\n.I COMMAND\n.RI [ ARGUMENTS ]\n.br\n.B physim \\-\\-version\n"
          ".SH COMMANDS\n",
          stream);
    for (const Command *const *command = commands; *command; command++) {
        roff_command(stream, *command);
    }
    char text[PHRASE_SIZE];
    fputs(".SH PRESETS\n", stream);
    for (int i = 0; i < PRESET_COUNT; i++) {
        roff_item(stream, preset_names[i], preset_meaning((PhysimPreset)i, text));
    }
    fputs(".SH SETTINGS\n", stream);
    for (int i = 0; i < METHOD_SETTING_COUNT; i++) {
        roff_item(stream, method_settings[i].name, setting_meaning(&method_settings[i], text));
    }
    fputs(".SH ENVIRONMENT\n", stream);
    roff_item(stream, "NO_COLOR", "switches colour off");
    roff_item(stream, "TMPDIR", "where the files for an outside engine are made");
    fputs(".SH \"EXIT STATUS\"\n", stream);
    for (int i = 0; i < 4; i++) {
        roff_item(stream, (const char[]){(char)('0' + i), '\0'}, exit_statuses[i]);
    }
}
