// The keys of soft bodies.
#include "tool/scenario/form_rows.h"
#include "tool/scenario/forms.h"

// clang-format off
static const char *const soft_types[] = {"rope", "balloon", "jelly", NULL};
static const char *const soft_types3[] = {"rope", "balloon", "jelly", "cloth", NULL};
enum {
    ROPE = BIT(PHYSIM_SOFT_ROPE), BALLOON = BIT(PHYSIM_SOFT_BALLOON),
    JELLY = BIT(PHYSIM_SOFT_JELLY), CLOTH = BIT(PHYSIM_SOFT_CLOTH),
};

#define AT(member) offsetof(SoftDraft, member)
static const FormField soft_fields[] = {
    KEY("type", CHOICE, wide.def.type, "the kind of soft body", .choices = soft_types,
        .required = true, .only = 2),
    KEY("type", CHOICE, wide.def.type, "the kind of soft body", .choices = soft_types3,
        .required = true, .only = 3),
    KEY("name", NAME, soft.name, "its particles are NAME/0, NAME/1 and so on"),
    KEY("position", VECTOR, wide.def.position, "of its origin"),
    KEY("angle", NUMBER, wide.angle, "rad, counter-clockwise", .only = 2),
    KEY("rotation", ROTATION, wide.def.rotation, "about its origin", .only = 3),
    KEY("velocity", VECTOR, wide.def.velocity, "of each particle that is not pinned"),
    KEY("size", SPACING, wide.def.extent_x, "the full extent along x and z", .domain = DOMAIN_SIZE,
        .types = CLOTH, .required = true, .only = 3),
    KEY("mass", NUMBER, wide.def.mass, "kg, of the whole", .domain = DOMAIN_STRENGTH),
    KEY("spacing", NUMBER, wide.def.spacing, "the most between neighbouring particles",
        .domain = DOMAIN_SIZE),
    KEY("radius", NUMBER, wide.def.radius, "thickens the surface on each side",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("hz", NUMBER, wide.def.hz, "the natural frequency of a link; 0 is rigid",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("damping", NUMBER, wide.def.damping, "the damping ratio of a link",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("pressure_hz", NUMBER, wide.def.pressure_hz,
        "the natural frequency of its area or volume; 0 is rigid", .domain = DOMAIN_NOT_NEGATIVE,
        .types = BALLOON),
    KEY("friction", NUMBER, wide.def.friction, "a pair takes the geometric mean",
        .domain = DOMAIN_NOT_NEGATIVE),
    KEY("restitution", NUMBER, wide.def.restitution, "a pair takes the larger",
        .domain = DOMAIN_NOT_NEGATIVE),
    FILTER_KEYS,
    KEY("self_collide", SWITCH, wide.def.self_collide, "whether its surface meets itself"),
    COLOR(soft),
    USER(soft),
    KEY("vertices", NODE, vertices, "a list of points", .types = ROPE | BALLOON | JELLY,
        .required = true, .schema = "vertices"),
    KEY("triangles", NODE, triangles, "a list of three indices each", .types = BALLOON,
        .required = true, .schema = "triangles", .only = 3),
    KEY("pinned", NODE, pinned, "points in its own frame; the particle nearest each is fixed",
        .schema = "vertices"),
    KEY("lattice", NODE, lattice, "its particles, written out for other engines; it has no effect",
        .schema = "anything"),
};
#undef AT
const Form soft_form = {FORM("soft body", soft_fields), .types = soft_types, .types3 = soft_types3,
                        .is_entry = true};
// clang-format on
