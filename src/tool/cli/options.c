#include "tool/cli/options.h"

#include "tool/run/result.h"
#include "tool/scenario/words.h"
#include "tool/support/number.h"
#include "tool/support/spelling.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const Option option_method = {
    .name = "method",
    .kind = OPTION_TEXT,
    .value = "METHOD",
    .choices = preset_names,
    .help = "replace the scenario's method with a preset, a preset with changes "
            "(discrete+limits=predictive) or an engine's name",
};
const Option option_methods = {
    .name = "methods",
    .kind = OPTION_TEXT,
    .value = "A,B",
    .choices = preset_names,
    .repeatable = true,
    .help = "several methods, with commas between them",
};
const Option option_engine = {
    .name = "engine",
    .kind = OPTION_TEXT,
    .value = "NAME=COMMAND",
    .repeatable = true,
    .help = "define an outside engine, whose name can then stand for a method",
};
const Option option_engine_timeout = {
    .name = "engine-timeout",
    .kind = OPTION_NUMBER,
    .value = "SECONDS",
    .low = 0.001,
    .high = INFINITY,
    .help = "stop an outside engine whose run takes longer (default 3600)",
};
const Option option_engine_disk = {
    .name = "engine-disk",
    .kind = OPTION_NUMBER,
    .value = "MB",
    .low = 0.001,
    .high = INFINITY,
    .help = "stop an outside engine whose run writes more (default 256, plus 1 kB for each body at "
            "each step)",
};
const Option option_set = {
    .name = "set",
    .kind = OPTION_TEXT,
    .value = "KEY=VALUE",
    .repeatable = true,
    .help = "change a method setting, a top-level key, a parameter, or a key of named bodies, "
            "shapes or joints (ball.bullet=true)",
};
const Option option_steps = {
    .name = "steps",
    .kind = OPTION_COUNT,
    .value = "N",
    .high = UINT32_MAX,
    .help = "run this many steps",
};
const Option option_hz = {
    .name = "hz",
    .kind = OPTION_NUMBER,
    .value = "N",
    .low = 1e-6,
    .high = 1e9,
    .help = "take this many steps a second, keeping the duration and the times of events",
};
const Option option_threads = {
    .name = "threads",
    .kind = OPTION_COUNT,
    .value = "N",
    .low = 1,
    .high = PHYSIM_MAX_THREADS,
    .help = "step each world on this many threads (default 1); never changes a result",
};
const Option option_simd = {
    .name = "simd",
    .kind = OPTION_CHOICE,
    .value = "SET",
    .choices = simd_names,
    .help = "the instruction set; never changes a result",
};
const Option option_jobs = {
    .name = "jobs",
    .letter = 'j',
    .kind = OPTION_COUNT,
    .value = "N",
    .low = 1,
    .high = 1024,
    .help = "make this many runs at once (default: as many as the processors can take)",
};
const Option option_json = {
    .name = "json",
    .help = "print one JSON document in place of the text",
};
const Option option_no_referee = {
    .name = "no-referee",
    .help = "measure hashes and timing only",
};
const Option option_no_expect = {
    .name = "no-expect",
    .help = "do not let expectations set the exit status",
};
const Option option_no_expect_implied = {
    .name = "no-expect",
    .help = "changes nothing: here a failed expectation is data, and no failure",
};
const Option option_reference = {
    .name = "reference",
    .kind = OPTION_FILE,
    .value = "TRACE",
    .help = "also measure the distance from this motion; `auto` is a run at a far finer step",
};
const Option option_junit = {
    .name = "junit",
    .kind = OPTION_FILE,
    .value = "FILE",
    .help = "also write the results as JUnit XML",
};
const Option option_output = {
    .name = "output",
    .letter = 'o',
    .kind = OPTION_FILE,
    .value = "FILE",
    .help = "write the result here; the extension picks the format",
};

static int option_choice(const Option *option, const char *value) {
    for (int i = 0; option->choices[i]; i++) {
        if (strcasecmp(value, option->choices[i]) == 0) {
            return i;
        }
    }
    return -1;
}

const char *option_choices_text(const Option *option, char text[CHOICES_SIZE]) {
    return words_list(option->choices, UINT32_MAX, text, CHOICES_SIZE);
}

bool option_check(const Option *option, const char *value, Error *error) {
    const bool whole = option->kind == OPTION_COUNT;
    double number = 0;
    if ((whole || option->kind == OPTION_NUMBER) &&
        !(number_parse(value, &number) && number >= option->low && number <= option->high &&
          (!whole || number == floor(number)))) {
        const bool open = isinf(option->high);
        return error_set(error, ERROR_INPUT, "--%s takes a %snumber %s %s%s%s, not \"%s\"",
                         option->name, whole ? "whole " : "", open ? "of at least" : "from",
                         NUMBER(option->low), open ? "" : " to ", open ? "" : NUMBER(option->high),
                         value);
    }
    if (option->kind == OPTION_CHOICE && option_choice(option, value) < 0) {
        char choices[CHOICES_SIZE];
        return error_set(error, ERROR_INPUT, "--%s takes %s, not \"%s\"", option->name,
                         option_choices_text(option, choices), value);
    }
    return *value || error_set(error, ERROR_INPUT, "--%s is empty", option->name);
}

uint32_t option_count(const Option *option, const char *value) {
    if (option->kind == OPTION_CHOICE) {
        return (uint32_t)option_choice(option, value);
    }
    uint64_t count = 0;
    number_parse_count(value, UINT32_MAX, &count);
    return (uint32_t)count;
}

static bool unknown_option(const Option *const *known, const char *word, Error *error) {
    char name[64];
    const char *bare = word + strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(bare, "="), bare);
    Spelling spelling = {.word = name};
    for (; *known; known++) {
        spelling_offer(&spelling, (*known)->name);
    }
    if (spelling.nearest) {
        return error_set(error, ERROR_INPUT, "unknown option %s; did you mean --%s?", word,
                         spelling.nearest);
    }
    return error_set(error, ERROR_INPUT, "unknown option %s; --help lists this command's", word);
}

// Sets `*attached` to the value in `--name=VALUE` or `-nVALUE`, if there is one.
static const Option *find_option(const Option *const *known, const char *word,
                                 const char **attached) {
    for (; *known; known++) {
        const Option *option = *known;
        const size_t length = strlen(option->name);
        if (word[1] == '-' && strncmp(word + 2, option->name, length) == 0 &&
            (word[2 + length] == '\0' || word[2 + length] == '=')) {
            *attached = word[2 + length] ? word + 3 + length : NULL;
            return option;
        }
        if (word[1] == option->letter) {
            *attached = word[2] ? word + 2 : NULL;
            return option;
        }
    }
    return NULL;
}

// Puts it after the last value of the same option.
static void insert(Arguments *arguments, const Option *option, const char *value) {
    size_t earlier = 0;
    const size_t place =
        (size_t)(argument_list(arguments, option, &earlier) - arguments->values) + earlier;
    for (size_t i = arguments->count++; i > place; i--) {
        arguments->options[i] = arguments->options[i - 1];
        arguments->values[i] = arguments->values[i - 1];
    }
    arguments->options[place] = option;
    arguments->values[place] = value;
}

// Takes the option that starts at `**cursor`, and leaves the cursor on its last word.
static bool take_option(const Option *const *known, char ***cursor, char **end,
                        Arguments *arguments, Error *error) {
    const char *value = NULL;
    const Option *option = find_option(known, **cursor, &value);
    if (!option) {
        return unknown_option(known, **cursor, error);
    }
    if (option->kind == OPTION_FLAG) {
        insert(arguments, option, "");
        return !value || error_set(error, ERROR_INPUT, "--%s takes no value", option->name);
    }
    if (!value) {
        if (*cursor + 1 == end || strncmp((*cursor)[1], "--", 2) == 0) {
            return error_set(error, ERROR_INPUT, "--%s needs a value: --%s %s", option->name,
                             option->name, option->value);
        }
        value = *++*cursor;
    }
    insert(arguments, option, value);
    return option_check(option, value, error);
}

bool arguments_parse(const Option *const *known, int count, char **words, Arguments *arguments,
                     Error *error) {
    const size_t room = (size_t)count + 1;
    *arguments = (Arguments){.operands = calloc(room, sizeof(const char *)),
                             .options = calloc(room, sizeof(const Option *)),
                             .values = calloc(room, sizeof(const char *))};
    if (!arguments->operands || !arguments->options || !arguments->values) {
        return error_no_memory(error);
    }
    bool only_operands = false;
    for (char **word = words; word < words + count; word++) {
        if (only_operands || (*word)[0] != '-' || (*word)[1] == '\0') {
            arguments->operands[arguments->operand_count++] = *word;
        } else if (strcmp(*word, "--") == 0) {
            only_operands = true;
        } else if (!take_option(known, &word, words + count, arguments, error)) {
            return false;
        }
    }
    return true;
}

void arguments_free(Arguments *arguments) {
    free((void *)arguments->operands);
    free((void *)arguments->options);
    free((void *)arguments->values);
}

const char *const *argument_list(const Arguments *arguments, const Option *option, size_t *count) {
    size_t first = 0;
    while (first < arguments->count && arguments->options[first] != option) {
        first++;
    }
    *count = 0;
    while (first + *count < arguments->count && arguments->options[first + *count] == option) {
        ++*count;
    }
    return arguments->values + first;
}

const char *argument_text(const Arguments *arguments, const Option *option, const char *otherwise) {
    size_t count = 0;
    const char *const *values = argument_list(arguments, option, &count);
    return count > 0 ? values[count - 1] : otherwise;
}

bool argument_given(const Arguments *arguments, const Option *option) {
    return argument_text(arguments, option, NULL) != NULL;
}

double argument_number(const Arguments *arguments, const Option *option, double otherwise) {
    const char *text = argument_text(arguments, option, NULL);
    double number = otherwise;
    if (text) {
        number_parse(text, &number);
    }
    return number;
}

uint32_t argument_count(const Arguments *arguments, const Option *option, uint32_t otherwise) {
    const char *text = argument_text(arguments, option, NULL);
    return text ? option_count(option, text) : otherwise;
}
