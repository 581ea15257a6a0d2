// A form describes one kind of JSON object as a table of fields. The tables drive reading, range
// checks, --set, writing and the schema.
#pragma once

#include "tool/scenario/reader.h"
#include "tool/support/json.h"

typedef enum FieldKind {
    FIELD_NUMBER,    // double
    FIELD_WHOLE,     // uint32_t, or int32_t if its domain has negative numbers
    FIELD_SWITCH,    // bool
    FIELD_VECTOR,    // PhysimVec3, with no z in 2D
    FIELD_PARTS,     // the same, with null, read as NaN, for a part that is left alone
    FIELD_FACTORS,   // the same, or one number for all its parts
    FIELD_ROTATION,  // PhysimQuat
    FIELD_INERTIA,   // PhysimMat3
    FIELD_AXES,      // uint32_t: a PHYSIM_AXIS bit for each switch, or all for one
    FIELD_SPACING,   // two doubles, along x and z
    FIELD_LIMITS,    // two doubles, lower and upper
    FIELD_RANGE,     // the same, with null for an open end
    FIELD_CHOICE,    // an enum
    FIELD_TEXT,      // const char *, as it is
    FIELD_TEMPLATE,  // const char *, with its {expressions} filled in
    FIELD_NAME,      // the same, with its group's prefix and its copy's number
    FIELD_COLOR,     // a template that comes to a CSS colour
    FIELD_JSON,      // const char *: any value, as JSON
    FIELD_REFERENCE, // Reference
    FIELD_TOUCH,     // two References
    FIELD_OBJECT,    // nothing: its members are the fields called "name.member"
    FIELD_NODE,      // const cJSON *, for the form's owner to read; not kept if `offset` is 0
} FieldKind;

typedef enum Domain {
    DOMAIN_ANY,
    DOMAIN_NOT_NEGATIVE,
    DOMAIN_SIZE,
    DOMAIN_SHARE,
    DOMAIN_FORCE,
    DOMAIN_MAX_FORCE,
    DOMAIN_STRENGTH,
    DOMAIN_FINITE,
    DOMAIN_HZ,
    DOMAIN_STEP,
    DOMAIN_DURATION, // in steps
    DOMAIN_UNSIGNED,
    DOMAIN_SIGNED,
    DOMAIN_MOMENT, // a part of an inertia
    DOMAIN_SIDES,
    DOMAIN_CONE,
    DOMAIN_COUNT,
} Domain;

typedef struct Interval {
    double low, high;
} Interval;

extern const Interval domains[DOMAIN_COUNT];

typedef struct FormField {
    const char *name;
    FieldKind kind;
    size_t offset;
    const char *help;
    Domain domain;
    uint16_t types; // a bit for each type that has it; 0 for all
    uint8_t only;   // 2 or 3 if the other dimension lacks it
    bool required;  // for a member, once its object is there
    size_t flag;    // if not 0, the offset of a bool that says it was given
    const char *const *choices;
    const char *schema; // FIELD_NODE: the name of its definition in the schema
} FormField;

typedef struct Form {
    const char *noun;
    const FormField *fields; // at most 64
    size_t count;
    const char *const *types;  // ends with NULL; NULL if there is only one
    const char *const *types3; // in 3D, if they differ
    bool is_entry;             // it may also have the keys of entry_form
    bool is_open;              // other keys are some other form's business
} Form;

extern const size_t field_sizes[FIELD_NODE + 1]; // of the value; 0 for an object or a node

// The object that a field such as "motor.speed" is a member of, or NULL.
const FormField *field_parent(const FormField *field);
void write_numbers(Json *json, const char *key, const double *numbers, size_t count);
// Writes nothing for an object or a node.
void field_write(Json *json, const char *key, const FormField *field, uint32_t dimensions,
                 const void *draft);

enum {
    ANY_TYPE = -1,
    ANY_DIMENSIONS = 0,
};

static inline bool field_applies(const FormField *field, uint32_t dimensions, int type) {
    return (field->only == 0 || dimensions == ANY_DIMENSIONS || field->only == dimensions) &&
           (field->types == 0 || type == ANY_TYPE || (field->types >> type & 1));
}

static inline const char *const *form_types(const Form *form, uint32_t dimensions) {
    return dimensions == 3 && form->types3 ? form->types3 : form->types;
}

static inline void *field_in(void *draft, size_t offset) {
    return (char *)draft + offset;
}

// `name` is a key, or "object.member". NULL if that type has no such field.
const FormField *form_find(const Form *form, uint32_t dimensions, int type, const char *name);

// These report what is wrong, and leave the result alone if they fail.
bool read_number(const Scope *scope, const cJSON *node, Domain domain, double *value);
bool read_whole(const Scope *scope, const cJSON *node, Domain domain, uint32_t *value);
bool read_switch(const Scope *scope, const cJSON *node, bool *result);
bool read_vector(const Scope *scope, const cJSON *node, Domain domain, PhysimVec3 *vector);
// For the kinds from FIELD_VECTOR to FIELD_RANGE, which have several parts.
bool read_tuple(const Scope *scope, const FormField *field, const cJSON *node, void *value);
bool read_choice(Reader *reader, const cJSON *node, const char *const *choices, int *choice);
bool read_json(Reader *reader, const cJSON *node, const char **text);
// `text` is what the node came to.
bool check_color(Reader *reader, const cJSON *node, const char *text);
bool field_read(const Scope *scope, const FormField *field, const cJSON *node, void *draft);

// Reads the `type` key that the other keys of a shape or joint depend on.
bool form_read_type(Reader *reader, const Form *form, const cJSON *object, int *type);
// Reads all that it can into a draft that holds the defaults. A null is a key left out.
bool form_read(const Scope *scope, const Form *form, int type, const cJSON *object, void *draft);
// The same for just one FIELD_OBJECT of the form.
void form_read_object(const Scope *scope, const Form *form, int type, const FormField *field,
                      const cJSON *object, void *draft);
