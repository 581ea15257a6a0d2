// Wall time.
#pragma once

#include "engine/common/platform/platform.h"
