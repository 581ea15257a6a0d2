// physim: a deterministic physics simulator. This header includes the whole 2D API; see
// physim3d.h for 3D.
//
// Units are metres, kilograms, seconds and radians; y points up. The library has no global state,
// never prints and never exits. Use a world from one thread at a time; worlds are independent.
#pragma once

#include "physim/body.h"
#include "physim/inspect.h"
#include "physim/joint.h"
#include "physim/method.h"
#include "physim/query.h"
#include "physim/results.h"
#include "physim/shape.h"
#include "physim/snapshot.h"
#include "physim/soft.h"
#include "physim/types.h"
#include "physim/user.h"
#include "physim/world.h"
