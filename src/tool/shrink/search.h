// Delta debugging (Zeller and Hildebrandt, 2002): try a candidate without each stretch of a list,
// keep the first that still fails, and halve the stretches when none does. Several are tried at
// once, but the first in order is the one that is kept, so the jobs change nothing.
#pragma once

#include "tool/shrink/reduction.h"

typedef struct Search {
    Best best;
    uint32_t jobs;
    uint32_t tries, most_tries;
    uint32_t successes;
    ShrinkEnding ending; // anything but SHRINK_FINISHED stops it
    Progress progress;
} Search;

// Makes a candidate that was seen to fail the best, and takes it over.
bool search_adopt(Search *search, Candidate *candidate, Error *error);

// Goes through the reduction's schedule once.
bool search_reduce(Search *search, const Reduction *reduction, Error *error);

void search_free(Search *search);
