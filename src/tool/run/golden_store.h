// A folder of golden files. `scenarios/wall.json` under `toi` has `scenarios/wall@toi.golden` in
// it.
#pragma once

#include "tool/support/path.h"
#include "tool/support/text.h"

typedef struct GoldenStore {
    const char *folder; // as given
    Text home;          // the folder that holds it, and the working directory: both absolute,
    Text here;          // with a slash at the end
    FoundFiles files;
} GoldenStore;

// The folder need not exist. Free the store whether or not this succeeds.
bool golden_store_open(const char *folder, GoldenStore *store, Error *error);
void golden_store_free(GoldenStore *store);

// Fills an empty text with a scenario's key, which is its relative path without `.json`. The path
// is from the store's home if it lies there, or else from the working directory, or else from the
// nearest folder that holds both it and the store.
void golden_key(const GoldenStore *store, const char *scenario, Text *key);

// Adds `folder/key@method` and the extension.
void golden_path(Text *path, const char *folder, const char *key, const char *method,
                 const char *extension);

// If the file is one of the key's, fills an empty text with the name of its method.
bool golden_is_of(const FoundFile *file, const char *key, Text *method);

// Sets `*orphan` if the file belongs under this folder of scenarios, and its scenario is gone.
bool golden_check_orphan(const GoldenStore *store, const FoundFile *file, const char *folder,
                         bool *orphan, Error *error);

#define GOLDEN_EXTENSION ".golden"
