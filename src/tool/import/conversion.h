// What the importers share: reading another tool's values, and building a scenario from them.
// The first failure is kept, and from then on the readers give their fallbacks, so that callers
// need to check only where it saves work.
#pragma once

#include "engine/2d/math/dvec.h"
#include "tool/scenario/document.h"
#include "tool/scenario/storage.h"

// The mechanics that a thing's properties give its shapes. A zero `one_way` is solid.
typedef struct Surface {
    bool has_one_way, has_speed, has_rolling;
    DVec one_way;
    double speed, rolling;
} Surface;

typedef struct Conversion {
    const Document *document; // the one that the nodes in messages belong to
    Scenario *scenario;
    Error *error;
    bool failed;
    bool hex_floats; // eight hexadecimal digits in quotes are the bits of a float
    uint32_t warning_count;
    uint32_t point_count;
    uint64_t work;
    ARRAY(DVec) points; // for the shape that is being made
    Surface surface;    // these two are for it too
    const char *user;
} Conversion;

// `node` may be NULL, for the file as a whole. The first returns false.
__attribute__((format(printf, 3, 4))) bool convert_fail(Conversion *c, const cJSON *node,
                                                        const char *format, ...);
__attribute__((format(printf, 3, 4))) void convert_warn(Conversion *c, const cJSON *node,
                                                        const char *format, ...);
// Both are false after any failure.
bool convert_allocated(Conversion *c, bool succeeded);
bool convert_spend(Conversion *c, const cJSON *node, uint64_t work);
#define CONVERT_PUSH(c, array, ...)                                                                \
    convert_allocated(c, ARRAY_PUSH(&default_allocator, array, __VA_ARGS__))

// `object` may be NULL, and has no members then. A key that is there twice is a failure.
const cJSON *get_member(Conversion *c, const cJSON *object, const char *key);
// For a number, a vector or a switch. Writers put null for one that was not finite, so it warns.
const cJSON *get_value(Conversion *c, const cJSON *object, const char *key);
const cJSON *get_list(Conversion *c, const cJSON *object, const char *key);
// False, with no message, if it is no number. `node` may be NULL.
bool parse_number(const Conversion *c, const cJSON *node, double *value);
// Finite, and within `limit` either way. `node` may be NULL.
double number_within(Conversion *c, const cJSON *node, double limit, double fallback);
double get_number(Conversion *c, const cJSON *object, const char *key, double fallback);
double get_whole(Conversion *c, const cJSON *object, const char *key, double low, double high,
                 double fallback);
bool get_switch(Conversion *c, const cJSON *object, const char *key, bool fallback);
// "" if it is not there.
const char *get_text(Conversion *c, const cJSON *object, const char *key);

// A name that is taken gets a number: "wheel", "wheel#2". An empty one is left out.
void convert_add_body(Conversion *c, const char *name, const PhysimBodyDef *def);
// Names the last body, which was added with none.
void convert_name_body(Conversion *c, const char *name);
void convert_add_joint(Conversion *c, const char *name, ScenarioJoint joint);
// To the last body. A polygon or chain takes `c->points`. A shape too small or too thin to exist is
// left out, and a polygon that crosses itself becomes a loop; both earn a warning.
void convert_add_shape(Conversion *c, const cJSON *node, const char *name, PhysimShapeDef def);
