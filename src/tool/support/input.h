// Reading whole files. The path "-" is standard input.
#pragma once

#include "tool/support/text.h"

// Both fill an empty `text`, whose `at` is then never NULL, and leave it empty on failure. More
// than `limit` bytes is an error.
bool input_read_bytes(const char *path, size_t limit, Text *text, Error *error);
// The same, but it stops early, with what it has, if `likely` is false of the file's start.
typedef bool InputTest(const char *bytes, size_t size);
bool input_read_likely(const char *path, size_t limit, InputTest *likely, Text *text, Error *error);
// Also applies input_decode().
bool input_read_text(const char *path, size_t limit, Text *text, Error *error);

// Replaces the bytes of a whole file with valid UTF-8, by encoding.h. A binary file is an error.
bool input_decode(const char *path, Text *text, Error *error);

// For messages: "standard input" for "-", and otherwise the path.
const char *input_name(const char *path);
// Reports the failed read that errno describes, and returns false.
bool input_failed(const char *path, Error *error);
