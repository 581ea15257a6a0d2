// physim in three dimensions. This header includes that engine's whole API.
//
// It follows the 2D API name for name, as physim3_ and Physim3, and its headers say only what
// differs. Ids, statuses, methods, filters and flags are the same types, and one program may use
// both. Axes are right-handed with y up.
#pragma once

#include "physim/3d/body.h"
#include "physim/3d/inspect.h"
#include "physim/3d/joint.h"
#include "physim/3d/query.h"
#include "physim/3d/results.h"
#include "physim/3d/shape.h"
#include "physim/3d/snapshot.h"
#include "physim/3d/soft.h"
#include "physim/3d/types.h"
#include "physim/3d/user.h"
#include "physim/3d/world.h"
