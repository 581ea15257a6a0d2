// File names, and finding the files under folders.
#pragma once

#include "engine/common/memory.h"
#include "tool/support/error.h"

// What follows the last slash.
const char *path_base(const char *path);
// From the base's last dot, as in ".json", or "" if it has none.
const char *path_extension(const char *path);
// Ignores letter case. `extension` has its dot.
bool path_has_extension(const char *path, const char *extension);
// Whether both name one existing file, so that writing one would destroy the other.
bool path_same_file(const char *a, const char *b);

typedef struct FoundFile {
    char *path;
    const char *relative; // the end of `path`: below the folder given, or a given file's base
} FoundFile;

typedef ARRAY(FoundFile) FoundFiles;

// Fills an empty list, in the order of `paths`. A file or "-" stands for itself. A folder stands
// for the .json, .jsonc, .tmj and .tmx files at any depth below it, in byte order, hidden ones
// aside; to have none is an error.
bool path_find_scenarios(const char *const *paths, size_t count, FoundFiles *found, Error *error);
// Adds the files below a folder that have the extension, in the
// same way. To find none, or no such folder, is no error.
bool path_find_files(const char *folder, const char *extension, FoundFiles *found, Error *error);
void found_files_free(FoundFiles *found);
