// The files that a command's operands name.
#pragma once

#include "base/memory.h"
#include "cli/options.h"

typedef ARRAY(char *) Paths;

// Appends the files under `folder` whose names end in `suffix`, at any depth, in the order of
// their bytes. Names that start with a dot are passed over.
bool paths_add_folder(Paths *paths, const char *folder, const char *suffix, Error *error);

// Each operand that is a file or "-", and the .json files under each that is a folder. An operand
// that gives nothing is an error. Free the paths whether or not this succeeds.
bool paths_of_scenarios(const Arguments *arguments, Paths *paths, Error *error);

void paths_free(Paths *paths);

bool path_is_folder(const char *path);
