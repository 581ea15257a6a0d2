// Options. Each is described once, and that drives parsing, checks, --help, the man page and shell
// completion. Those that several commands take are here; a command defines the rest in its file.
#pragma once

#include "tool/support/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum OptionKind {
    OPTION_FLAG,
    OPTION_TEXT,   // `choices`, if any, are only suggestions
    OPTION_FILE,   // completes as a file
    OPTION_FOLDER, // completes as a folder
    OPTION_COUNT,  // a whole number from `low` to `high`
    OPTION_NUMBER, // from `low` to `high`
    OPTION_CHOICE, // one of `choices`
} OptionKind;

typedef struct Option {
    const char *name; // without its dashes
    char letter;      // of the short form, or 0
    OptionKind kind;
    const char *value; // what stands for its value in help, such as "FILE"
    const char *help;  // a phrase, with no capital and no full stop
    bool repeatable;   // otherwise, given twice, the later wins
    double low, high;
    const char *const *choices; // ends with NULL
} Option;

extern const Option option_method, option_methods, option_engine, option_engine_timeout,
    option_engine_disk, option_set, option_steps, option_hz, option_threads, option_simd,
    option_jobs, option_json, option_no_referee, option_no_expect, option_no_expect_implied,
    option_reference, option_output, option_junit;

// For a command's list: what cli_overrides() and cli_run_options() read.
#define SCENARIO_OPTIONS &option_method, &option_set, &option_steps, &option_hz
#define ENGINE_OPTIONS &option_engine, &option_engine_timeout, &option_engine_disk
#define MACHINE_OPTIONS &option_threads, &option_simd

enum {
    CHOICES_SIZE = 256,
};

// Whether the option may have this value.
bool option_check(const Option *option, const char *value, Error *error);
// The whole number, or the index of the choice, that a checked value stands for.
uint32_t option_count(const Option *option, const char *value);
// As in "a, b or c".
const char *option_choices_text(const Option *option, char text[CHOICES_SIZE]);

// A command line that has been parsed and checked. It points into argv.
typedef struct Arguments {
    const char *program; // as it was invoked
    const char **operands;
    size_t operand_count;
    // What was given, with the values of each option side by side and in their order.
    const Option **options;
    const char **values;
    size_t count;
} Arguments;

// `known` ends with NULL. Free the arguments whether or not this succeeds.
bool arguments_parse(const Option *const *known, int count, char **words, Arguments *arguments,
                     Error *error);
void arguments_free(Arguments *arguments);

// An option that the command does not take counts as not given.
bool argument_given(const Arguments *arguments, const Option *option);
const char *argument_text(const Arguments *arguments, const Option *option, const char *otherwise);
double argument_number(const Arguments *arguments, const Option *option, double otherwise);
// A whole number, or the index of a choice.
uint32_t argument_count(const Arguments *arguments, const Option *option, uint32_t otherwise);
// Every value of a repeatable option.
const char *const *argument_list(const Arguments *arguments, const Option *option, size_t *count);
