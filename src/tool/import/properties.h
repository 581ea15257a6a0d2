// Custom properties, with which both editors' users say what the editor has no word for. Those that
// name one of physim's mechanics become it. `properties` is Tiled's or R.U.B.E.'s list, an object
// as before Tiled 1.2, or NULL.
#pragma once

#include "tool/import/conversion.h"

// `own`, with `outer` for what it leaves open.
Surface surface_within(Surface own, Surface outer);
Surface properties_surface(Conversion *c, const cJSON *properties);
void properties_apply_to_joint(Conversion *c, const cJSON *properties, PhysimJointDef *def);

// All of them as one JSON object, for `user`. NULL if there are none.
const char *properties_as_json(Conversion *c, const cJSON *properties);
