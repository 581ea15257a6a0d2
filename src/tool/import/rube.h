// R.U.B.E. and b2dJson exports: Box2D worlds saved as JSON.
#pragma once

#include "tool/import/conversion.h"

bool rube_recognise(const cJSON *root);
void rube_convert(Conversion *c);

// For its own files.
void rube_convert_joints(Conversion *c, const cJSON *list);
DVec rube_vector(Conversion *c, const cJSON *object, const char *key);
// Not below 0, and no larger than a force may be.
double rube_amount(Conversion *c, const cJSON *object, const char *key);
// `known` ends with NULL.
void rube_warn_of_unknown_keys(Conversion *c, const cJSON *object, const char *const *known);

// Replaces `c->points` with their convex hull, if that is another shape, and says whether it did.
bool rube_make_convex(Conversion *c);
