// Names for the bodies and joints that have none, such as "body17", after their indices.
#pragma once

#include "tool/scenario/scenario.h"

// The scenario is then good only for writing: its tables of names are as they were.
bool name_everything(Scenario *scenario, Error *error);
