#include "tool/scenario/form_rows.h"
#include "tool/scenario/forms.h"

// clang-format off
#define AT(member) offsetof(EntryDraft, member)
static const FormField entry_fields[] = {
    KEY("repeat", NODE, repeat, "makes copies of this entry", .schema = "repeats"),
    KEY("let", NODE, let, "named numbers, worked out for each copy", .schema = "variables"),
    KEY("if", NODE, condition, "keeps only the copies for which it holds", .schema = "switch"),
};
#undef AT
const Form entry_form = {FORM("entry", entry_fields), .is_open = true};

static const char *const layouts[] = {"count", "grid", "pyramid", "ring", NULL};

#define AT(member) offsetof(RepeatDraft, member)
static const FormField repeat_fields[] = {
    KEY("count", WHOLE, count, "copies in a row", .domain = DOMAIN_UNSIGNED,
        .types = BIT(LAYOUT_ROW), .required = true),
    KEY("grid", VECTOR, grid, "columns and rows, and in 3D layers", .domain = DOMAIN_UNSIGNED,
        .types = BIT(LAYOUT_GRID), .required = true),
    KEY("pyramid", WHOLE, count, "copies in the bottom row", .domain = DOMAIN_UNSIGNED,
        .types = BIT(LAYOUT_PYRAMID), .required = true),
    KEY("ring", WHOLE, count, "copies around a circle", .domain = DOMAIN_UNSIGNED,
        .types = BIT(LAYOUT_RING), .required = true),
    KEY("spacing", VECTOR, spacing, "from one copy to the next", .types = (uint16_t)~BIT(LAYOUT_RING)),
    KEY("align", VECTOR, align, "the share of the layout that lies before the entry's position",
        .types = (uint16_t)~BIT(LAYOUT_RING)),
    KEY("radius", NUMBER, radius, "of the ring", .domain = DOMAIN_NOT_NEGATIVE,
        .types = BIT(LAYOUT_RING)),
    KEY("axis", VECTOR, axis, "what the ring goes round", .types = BIT(LAYOUT_RING), .only = 3),
    KEY("start", NUMBER, start, "the angle of the first copy", .types = BIT(LAYOUT_RING)),
    KEY("turn", SWITCH, turn, "whether copies turn with the ring", .types = BIT(LAYOUT_RING)),
    KEY("jitter", VECTOR, jitter, "the most that a copy is moved at random",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("angle_jitter", NUMBER, angle_jitter, "the most that a copy is turned at random",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("seed", WHOLE, seed, "keeps its random numbers wherever the entry is moved in its list",
        .domain = DOMAIN_UNSIGNED, .flag = AT(has_seed)),
    KEY("as", NODE, as, "another name for its counter", .schema = "text"),
};
#undef AT
const Form repeat_form = {FORM("repeat", repeat_fields), .types = layouts};

static const FormField value_fields[] = {
    NODE("value", "anything", "what is repeated", .required = true),
};
const Form value_form = {FORM("value", value_fields), .is_entry = true};

#define AT(member) offsetof(Group, member)
static const FormField group_fields[] = {
    NODE("description", "text", "what it is"),
    KEY("parameters", NODE, parameters, "named numbers and their defaults", .schema = "variables"),
    KEY("bodies", NODE, bodies, "a list of bodies", .schema = "bodies"),
    KEY("soft_bodies", NODE, soft_bodies, "a list of soft bodies", .schema = "soft_bodies"),
    KEY("joints", NODE, joints, "a list of joints", .schema = "joints"),
};
#undef AT
const Form group_form = {FORM("group", group_fields)};

#define AT(member) offsetof(UseDraft, member)
static const FormField use_fields[] = {
    NODE("use", "text", "the name of a group", .required = true),
    KEY("name", NAME, name, "starts the names in it; by default, the group's"),
    KEY("position", VECTOR, placement.position, "of the group's origin"),
    KEY("angle", NUMBER, placement.turn.angle, "rad, about that origin", .only = 2),
    KEY("rotation", ROTATION, placement.turn.rotation, "about that origin", .only = 3),
    KEY("velocity", VECTOR, placement.velocity, "added to every body that can move"),
    KEY("with", NODE, with, "values for the group's parameters", .schema = "variables"),
};
#undef AT
const Form use_form = {FORM("use", use_fields), .is_entry = true};
// clang-format on
