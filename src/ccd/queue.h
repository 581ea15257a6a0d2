// The timeline's queue of events, earliest first. Ties go by index, never by order of arrival.
#pragma once

#include "ccd/timeline.h"

void queue_push(Timeline *timeline, Event event);

// The queue must not be empty.
Event queue_pop(Timeline *timeline);
