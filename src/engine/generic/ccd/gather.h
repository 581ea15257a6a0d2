// Gathering the cluster around an event: the bodies that touch those in it.
#pragma once

#include "ccd/timeline.h"

// Fills the timeline's cluster with the event's two bodies and all that they touch now.
void gather_contact_cluster(Timeline *timeline, const Event *event);

// Makes a cluster of the event's two bodies alone, and freezes it.
void freeze_pair(Timeline *timeline, const Event *event);
