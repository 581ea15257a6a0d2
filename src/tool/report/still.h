// A replay as one SVG picture: a panel for each run, with motion trails and incidents.
#pragma once

#include "tool/report/replay.h"

#include <stdio.h>

// The caller checks the stream for errors.
bool still_write(const Replay *replay, FILE *stream, Error *error);
