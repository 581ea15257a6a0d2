// Arithmetic in strings, and the variables that it can use.
#pragma once

#include "tool/scenario/reader.h"

// A number, true or false, or a string that holds an expression. The result is finite.
bool evaluate(const Scope *scope, const cJSON *node, double *value);

// The text of a string, with each {expression} replaced by its value.
bool fill_name(const Scope *scope, const cJSON *node, char name[SCENARIO_MAX_NAME + 1]);

// Gives the values that follow a random sequence of their own, whatever was read before them.
static inline void start_draws(Reader *reader, const char *key) {
    reader->draw_key = key;
    reader->draws = 0;
}

// In [low, high).
double draw_between(const Scope *scope, double low, double high);
uint64_t stream_branch(uint64_t stream, uint64_t branch);

bool is_variable_name(const char *name);

// Variables are pushed on the reader's stack, and popped by setting its count.
bool push_variable(Reader *reader, const char *name, double value);
// Pushes the members of an object, or of NULL, and leaves their values to be settled.
bool declare_variables(Reader *reader, const cJSON *object);
// Works out those from `first` on. They may use each other in any order, but not in a circle.
bool settle_variables(const Scope *scope, uint32_t first);
// Among those from `first` on. NULL if there is none.
Variable *find_variable(Reader *reader, uint32_t first, const char *name, size_t length);
// For expressions: the value of the variable with that name, reported at `node` if there is none.
bool variable_value(const Scope *scope, const cJSON *node, const char *name, size_t length,
                    double *value);
