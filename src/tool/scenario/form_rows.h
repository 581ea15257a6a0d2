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

// NOLINTBEGIN(bugprone-macro-parentheses): `thing` is the name of a member.
#define USER(thing) KEY("user", JSON, thing.annotation.user, "any JSON; it has no effect")
#define COLOR(thing) KEY("color", COLOR, thing.annotation.color, "a CSS colour, for reports")
// NOLINTEND(bugprone-macro-parentheses)

// Of a shape or a soft body.
#define FILTER_KEYS                                                                                \
    KEY("category", WHOLE, wide.def.filter.category, "the bits that it is",                        \
        .domain = DOMAIN_UNSIGNED),                                                                \
        KEY("mask", WHOLE, wide.def.filter.mask, "the bits that it collides with",                 \
            .domain = DOMAIN_UNSIGNED),                                                            \
        KEY("group", WHOLE, wide.def.filter.group,                                                 \
            "a shared group always collides if positive, and never if negative",                   \
            .domain = DOMAIN_SIGNED)
