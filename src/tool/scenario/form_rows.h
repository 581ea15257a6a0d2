// For writing the tables of forms. Each table defines AT(member) as the offset in its draft.
#pragma once

#include <stddef.h>

#define BIT(type) (1U << (type))
#define FORM(name, table) .noun = (name), .fields = (table), .count = COUNT_OF(table)

// A row is a key, its kind, where it goes and its help, and then whatever else is not the default.
#define KEY(key, field_kind, member, ...)                                                          \
    { .name = key, .kind = FIELD_##field_kind, .offset = AT(member), .help = __VA_ARGS__ }
#define NODE(key, definition, ...)                                                                 \
    { .name = key, .kind = FIELD_NODE, .schema = definition, .help = __VA_ARGS__ }
#define OBJECT(key, ...)                                                                           \
    { .name = key, .kind = FIELD_OBJECT, .help = __VA_ARGS__ }
// Two rows, for a key that different types have in 2D and in 3D.
#define EACH_DIMENSION(in_2d, in_3d, ...)                                                          \
    KEY(__VA_ARGS__, .types = (in_2d), .only = 2), KEY(__VA_ARGS__, .types = (in_3d), .only = 3)
