#include "tool/scenario/field.h"

void write_numbers(Json *json, const char *key, const double *numbers, size_t count) {
    json_array(json, key);
    const uint32_t open_depth = json->open_depth;
    json->open_depth = 0; // on one line, even at the top
    for (size_t i = 0; i < count; i++) {
        json_number(json, NULL, numbers[i]);
    }
    json_end(json);
    json->open_depth = open_depth;
}

static void write_inertia(Json *json, const char *key, const PhysimMat3 *m) {
    if (m->x.y == 0 && m->x.z == 0 && m->y.z == 0) {
        write_numbers(json, key, (const double[]){m->x.x, m->y.y, m->z.z}, 3);
        return;
    }
    const uint32_t open_depth = json->open_depth;
    json_array(json, key);
    json->open_depth = 0;
    write_numbers(json, NULL, (const double[]){XYZ(m->x)}, 3);
    write_numbers(json, NULL, (const double[]){XYZ(m->y)}, 3);
    write_numbers(json, NULL, (const double[]){XYZ(m->z)}, 3);
    json_end(json);
    json->open_depth = open_depth;
}

static void write_axes(Json *json, const char *key, uint32_t axes) {
    if (axes == 0 || axes == PHYSIM_ALL_AXES) {
        json_bool(json, key, axes != 0);
        return;
    }
    const uint32_t open_depth = json->open_depth;
    json_array(json, key);
    json->open_depth = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        json_bool(json, NULL, axes >> axis & 1);
    }
    json_end(json);
    json->open_depth = open_depth;
}

static void write_reference(Json *json, const char *key, const Reference *reference) {
    if (reference->name) {
        json_string(json, key, reference->name);
    } else {
        json_integer(json, key, reference->index);
    }
}

static void write_touch(Json *json, const char *key, const Reference sides[2]) {
    json_array(json, key);
    write_reference(json, NULL, &sides[0]);
    write_reference(json, NULL, &sides[1]);
    json_end(json);
}

void field_write(Json *json, const char *key, const FormField *field, uint32_t dimensions,
                 const void *draft) {
    const void *value = (const char *)draft + field->offset;
    const double *numbers = value;
    switch (field->kind) {
    case FIELD_NUMBER:
        json_number(json, key, numbers[0]);
        break;
    case FIELD_WHOLE:
        json_integer(json, key,
                     domains[field->domain].low < 0 ? (int64_t) * (const int32_t *)value
                                                    : *(const uint32_t *)value);
        break;
    case FIELD_SWITCH:
        json_bool(json, key, *(const bool *)value);
        break;
    case FIELD_VECTOR:
    case FIELD_PARTS:
    case FIELD_FACTORS:
        write_numbers(json, key, numbers, dimensions);
        break;
    case FIELD_ROTATION:
        write_numbers(json, key, numbers, 4);
        break;
    case FIELD_INERTIA:
        write_inertia(json, key, value);
        break;
    case FIELD_AXES:
        write_axes(json, key, *(const uint32_t *)value);
        break;
    case FIELD_SPACING:
    case FIELD_LIMITS:
    case FIELD_RANGE:
        write_numbers(json, key, numbers, 2);
        break;
    case FIELD_CHOICE:
        json_string(json, key, field->choices[*(const int *)value]);
        break;
    case FIELD_TEXT:
    case FIELD_TEMPLATE:
    case FIELD_NAME:
    case FIELD_COLOR:
        json_string(json, key, *(const char *const *)value);
        break;
    case FIELD_REFERENCE:
        write_reference(json, key, value);
        break;
    case FIELD_TOUCH:
        write_touch(json, key, value);
        break;
    case FIELD_JSON:
        json_raw(json, key, *(const char *const *)value);
        break;
    case FIELD_OBJECT:
    case FIELD_NODE:
        break;
    }
}
