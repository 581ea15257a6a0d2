// Values of several parts: vectors, rotations, inertias and intervals.
#include "tool/scenario/field.h"

#include <string.h>

// How far from symmetric an inertia may be, over its largest moment. It allows for
// numbers that were printed to a few digits.
#define INERTIA_SLACK 1e-5

static const char *const part_keys[] = {"x", "y", "z", "w"};

// A list of `count`, or an object with just that many of the keys.
static bool split(const cJSON *node, const char *const *keys, size_t count, const cJSON **parts) {
    const cJSON *item = node->child;
    for (size_t i = 0; i < count; i++, item = item->next) {
        parts[i] = cJSON_IsArray(node) ? item : json_member(node, keys[i]);
        if (!item || !parts[i]) {
            return false;
        }
    }
    return !item;
}

// A null that is allowed is read as NaN.
static bool read_numbers(const Scope *scope, const cJSON *const *parts, size_t count, Domain domain,
                         bool allows_null, double *numbers) {
    bool sound = true;
    for (size_t i = 0; i < count; i++) {
        numbers[i] = NAN;
        sound &= (allows_null && cJSON_IsNull(parts[i])) ||
                 read_number(scope, parts[i], domain, &numbers[i]);
    }
    return sound;
}

// A bare 0 is how the defaults are often written.
static bool is_bare_zero(const cJSON *node) {
    return cJSON_IsNumber(node) && node->valuedouble == 0;
}

// Much that has several parts in 3D is one number in 2D.
static bool not_a_tuple(Reader *reader, const cJSON *node, const char *expected) {
    return reader_dimensions(reader) == 3 && (cJSON_IsNumber(node) || cJSON_IsString(node))
               ? mistake(reader, node,
                         "expected %s, found one number, and this scenario has \"dimensions\": 3",
                         expected)
               : unexpected(reader, node, expected);
}

static bool read_parts(const Scope *scope, const cJSON *node, Domain domain, bool allows_null,
                       PhysimVec3 *vector) {
    Reader *reader = scope->reader;
    const size_t count = reader_dimensions(reader) == 3 ? 3 : 2;
    const char *expected = count == 3 ? "a vector [x, y, z]" : "a vector [x, y]";
    const cJSON *parts[3];
    double numbers[3] = {0};
    if (split(node, part_keys, count, parts)) {
        const bool has_number =
            !cJSON_IsNull(parts[0]) || !cJSON_IsNull(parts[1]) || !cJSON_IsNull(parts[count - 1]);
        if (!read_numbers(scope, parts, count, domain, allows_null && has_number, numbers)) {
            return false;
        }
    } else if (split(node, part_keys, count == 3 ? 2 : 3, parts)) {
        return wrong_dimension(reader, node, count == 3 ? "a list of 2" : "a list of 3", expected);
    } else if (!is_bare_zero(node) || domains[domain].low > 0) {
        return not_a_tuple(reader, node, expected);
    }
    *vector = (PhysimVec3){numbers[0], numbers[1], numbers[2]};
    return true;
}

bool read_vector(const Scope *scope, const cJSON *node, Domain domain, PhysimVec3 *vector) {
    return read_parts(scope, node, domain, false, vector);
}

static bool read_factors(const Scope *scope, const cJSON *node, Domain domain,
                         PhysimVec3 *factors) {
    if (cJSON_IsArray(node) || cJSON_IsObject(node)) {
        return read_vector(scope, node, domain, factors);
    }
    const bool sound = read_number(scope, node, domain, &factors->x);
    factors->y = factors->z = factors->x;
    return sound;
}

static bool read_axis_and_angle(const Scope *scope, const cJSON *const parts[2],
                                PhysimQuat *rotation) {
    PhysimVec3 axis;
    double angle;
    if (!read_vector(scope, parts[0], DOMAIN_ANY, &axis) ||
        !read_number(scope, parts[1], DOMAIN_ANY, &angle)) {
        return false;
    }
    if (vec3_length(axis) < SCENARIO_MIN_SIZE) {
        return mistake(scope->reader, parts[0], "the axis has no direction");
    }
    // Whole turns mean nothing here, so a round number well beyond one is rarely meant.
    if (fabs(angle) >= 10 && 2 * angle == floor(2 * angle) && cJSON_IsNumber(parts[1])) {
        caution(scope->reader, parts[1],
                "is %g in degrees? Angles are in radians: write \"radians(%g)\"", angle, angle);
    }
    *rotation = turn_about(3, vec3_unit(axis), angle).rotation;
    return true;
}

static bool read_rotation(const Scope *scope, const cJSON *node, PhysimQuat *rotation) {
    static const char *const turn_keys[] = {"axis", "angle"};
    const cJSON *parts[4];
    double numbers[4];
    if (cJSON_IsObject(node) && split(node, turn_keys, 2, parts)) {
        return read_axis_and_angle(scope, parts, rotation);
    }
    if (!split(node, part_keys, 4, parts)) {
        return not_a_tuple(
            scope->reader, node,
            "a quaternion [x, y, z, w] or {\"axis\": [x, y, z], \"angle\": radians}");
    }
    if (!read_numbers(scope, parts, 4, DOMAIN_ANY, false, numbers)) {
        return false;
    }
    const PhysimQuat given = {numbers[0], numbers[1], numbers[2], numbers[3]};
    if (quat_dot(given, given) < SCENARIO_MIN_SIZE * SCENARIO_MIN_SIZE * SCENARIO_MIN_SIZE) {
        return mistake(scope->reader, node,
                       "a zero quaternion is no rotation; for no turn, write [0, 0, 0, 1]");
    }
    *rotation = quat_unit(given);
    return true;
}

// Sylvester's test. All zeros is for a body that nothing can turn.
static bool check_positive(Reader *reader, const cJSON *node, PhysimMat3 m) {
    const double size = dmax(dmax(m.x.x, m.y.y), m.z.z);
    if (vec3_is_zero(m.x) && vec3_is_zero(m.y) && vec3_is_zero(m.z)) {
        return true;
    }
    m = mat3_scale(1 / size, m);
    return (size > 0 && m.x.x > 0 && m.x.x * m.y.y > m.x.y * m.x.y &&
            vec3_dot(m.x, vec3_cross(m.y, m.z)) > 0) ||
           mistake(reader, node,
                   "this inertia is zero or negative about some axis; to stop a body turning, use "
                   "\"fixed_rotation\"");
}

static bool read_inertia(const Scope *scope, const cJSON *node, Domain domain,
                         PhysimMat3 *inertia) {
    const cJSON *rows[3];
    PhysimMat3 m = {0};
    const bool has_three = split(node, part_keys, 3, rows);
    if (!has_three && !is_bare_zero(node)) {
        return not_a_tuple(scope->reader, node,
                           "three moments [x, y, z] or a matrix of three such rows");
    }
    if (!has_three || !cJSON_IsArray(rows[0])) {
        const bool sound = read_vector(scope, node, domain, &m.x);
        *inertia = mat3_diagonal(m.x);
        return sound && check_positive(scope->reader, node, *inertia);
    }
    if (!read_vector(scope, rows[0], DOMAIN_MOMENT, &m.x) ||
        !read_vector(scope, rows[1], DOMAIN_MOMENT, &m.y) ||
        !read_vector(scope, rows[2], DOMAIN_MOMENT, &m.z)) {
        return false;
    }
    const double slack = INERTIA_SLACK * dmax(dmax(m.x.x, m.y.y), dmax(m.z.z, 0));
    if (vec3_length((PhysimVec3){m.x.y - m.y.x, m.x.z - m.z.x, m.y.z - m.z.y}) > slack) {
        return mistake(scope->reader, node, "an inertia must be a symmetric matrix");
    }
    *inertia = mat3_scale(0.5, mat3_add(m, mat3_transpose(m)));
    return check_positive(scope->reader, node, *inertia);
}

static bool read_axes(const Scope *scope, const cJSON *node, uint32_t *axes) {
    const cJSON *parts[3];
    bool on = false;
    if (!cJSON_IsArray(node) && !cJSON_IsObject(node)) {
        const bool sound = read_switch(scope, node, &on);
        *axes = on ? PHYSIM_ALL_AXES : 0;
        return sound;
    }
    if (reader_dimensions(scope->reader) == 2) {
        return wrong_dimension(scope->reader, node, "a switch for each axis", "true or false");
    }
    if (!split(node, part_keys, 3, parts)) {
        return unexpected(scope->reader, node, "true, false or three switches [x, y, z]");
    }
    bool sound = true;
    *axes = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        sound &= read_switch(scope, parts[axis], &on);
        *axes |= (uint32_t)on << axis;
    }
    return sound;
}

static bool read_spacing(const Scope *scope, const cJSON *node, Domain domain, void *result) {
    static const char *const keys[] = {"x", "z"};
    const cJSON *parts[2];
    double numbers[2];
    if (!split(node, keys, 2, parts)) {
        return not_a_tuple(scope->reader, node, "two lengths, along x and z");
    }
    if (!read_numbers(scope, parts, 2, domain, false, numbers)) {
        return false;
    }
    memcpy(result, numbers, sizeof numbers);
    return true;
}

static bool read_interval(const Scope *scope, const FormField *field, const cJSON *node,
                          void *result) {
    static const char *const range_keys[] = {"min", "max"}, *const limit_keys[] = {"lower",
                                                                                   "upper"};
    const bool may_be_open = field->kind == FIELD_RANGE;
    const cJSON *pair[2];
    if (!split(node, may_be_open ? range_keys : limit_keys, 2, pair)) {
        return unexpected(scope->reader, node,
                          may_be_open ? "a range [min, max]" : "limits [lower, upper]");
    }
    double ends[2] = {-INFINITY, INFINITY};
    for (size_t i = 0; i < 2; i++) {
        if (!(may_be_open && cJSON_IsNull(pair[i])) &&
            !read_number(scope, pair[i], field->domain, &ends[i])) {
            return false;
        }
    }
    if (ends[0] > ends[1]) {
        return mistake(scope->reader, node, "the lower end, %.15g, is above the upper, %.15g",
                       ends[0], ends[1]);
    }
    memcpy(result, ends, sizeof ends);
    return true;
}

bool read_tuple(const Scope *scope, const FormField *field, const cJSON *node, void *value) {
    switch (field->kind) {
    case FIELD_VECTOR:
    case FIELD_PARTS:
        return read_parts(scope, node, field->domain, field->kind == FIELD_PARTS, value);
    case FIELD_FACTORS:
        return read_factors(scope, node, field->domain, value);
    case FIELD_ROTATION:
        return read_rotation(scope, node, value);
    case FIELD_INERTIA:
        return read_inertia(scope, node, field->domain, value);
    case FIELD_AXES:
        return read_axes(scope, node, value);
    case FIELD_SPACING:
        return read_spacing(scope, node, field->domain, value);
    default:
        return read_interval(scope, field, node, value);
    }
}
