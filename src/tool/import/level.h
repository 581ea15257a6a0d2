// A mesh file as a 3D level.
#pragma once

#include "tool/import/options.h"
#include "tool/support/text.h"

// The text of a scenario beside the file: a static body with that mesh, and any probes.
bool level_write(const char *path, const ImportOptions *options, Text *text, Error *error);
