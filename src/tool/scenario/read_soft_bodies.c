// The definitions of soft bodies. particles.c makes their particles, once all bodies are known.
#include "tool/scenario/changes.h"
#include "tool/scenario/entries.h"
#include "tool/scenario/shape_lists.h"

static void place_soft(const Scope *scope, const cJSON *entry, WideSoft *soft) {
    Physim3SoftDef *def = &soft->def;
    const Placement placed = use_place(scope->use, copy_place(&scope->copy, soft_placement(soft)));
    def->position = placed.position;
    def->velocity = placed.velocity;
    def->rotation = placed.turn.rotation;
    soft->angle = placed.turn.angle;
    CHECK_MAGNITUDES(scope->reader, entry, XYZ(def->position), soft->angle, XYZ(def->velocity));
}

static void read_plane_geometry(Reader *reader, SoftDraft *draft) {
    Physim3SoftDef *def = &draft->wide.def;
    DVec *points = keep_plane_points(reader);
    draft->wide.points = points;
    if (!reader->stopped) {
        const bool closed = def->type != PHYSIM_SOFT_ROPE;
        check_outline(reader, draft->vertices, points, &def->vertex_count,
                      closed ? OUTLINE_POLYGON : OUTLINE_LINE);
    }
}

static void read_space_geometry(const Scope *scope, SoftDraft *draft) {
    Reader *reader = scope->reader;
    Physim3SoftDef *def = &draft->wide.def;
    def->vertices = keep_points(reader);
    def->triangles = read_faces(scope, draft->triangles, 3, &def->triangle_count);
    if (def->type != PHYSIM_SOFT_ROPE && !has_volume(reader->vertices.at, def->vertex_count)) {
        mistake(reader, draft->vertices,
                "the %s is flat: it needs 4 points that are not in one plane; for a sheet, use a "
                "cloth",
                soft_form.types3[def->type]);
    }
}

// Elsewhere 0 may stand for the origin, but here it is more likely to be meant as a particle.
static bool check_pins_are_points(Reader *reader, const cJSON *pins) {
    JSON_EACH(pin, cJSON_IsArray(pins) ? pins : NULL) {
        if (cJSON_IsNumber(pin)) {
            return unexpected(
                reader, pin,
                "a point in the soft body's own frame, since \"pinned\" is a list of those");
        }
    }
    return true;
}

// The points are in its own frame, which a repeat has moved already.
static void read_lists(const Scope *scope, SoftDraft *draft) {
    Reader *reader = scope->reader;
    Physim3SoftDef *def = &draft->wide.def;
    const bool flat = reader_dimensions(reader) == 2;
    if (draft->vertices && read_points(scope, draft->vertices, "vertices", NO_COPY)) {
        def->vertex_count = reader->vertices.count;
        if (flat) {
            read_plane_geometry(reader, draft);
        } else {
            read_space_geometry(scope, draft);
        }
    }
    if (draft->pinned && check_pins_are_points(reader, draft->pinned) &&
        read_points(scope, draft->pinned, "pins", NO_COPY)) {
        def->pinned_count = reader->vertices.count;
        draft->wide.pins = flat ? keep_plane_points(reader) : NULL;
        def->pinned = flat ? NULL : keep_points(reader);
    }
}

static void read_soft_body(const Scope *scope, const cJSON *entry, void *context) {
    (void)context;
    if (json_member(entry, "use")) {
        use_group(scope, entry);
        return;
    }
    Reader *reader = scope->reader;
    Scenario *scenario = reader->scenario;
    const uint32_t mistakes = reader->mistake_count;
    int type;
    if (!form_read_type(reader, &soft_form, entry, &type)) {
        reader->incomplete = true;
        return;
    }
    const SoftDraft defaults = {.soft.line = document_line(reader->document, entry),
                                .wide = wide_soft_default((PhysimSoftType)type)};
    SoftDraft draft = defaults;
    form_read(scope, &soft_form, type, entry, &draft);
    place_soft(scope, entry, &draft.wide);
    const char *name = draft.soft.name;
    if (!name) {
        draft.soft.name = arena_format(&scenario->storage->arena, "%s%u", soft_form.types3[type],
                                       scenario->soft_bodies.count);
    }
    changes_apply(scope, &soft_form, type, (Target){draft.soft.name, NULL, SCENARIO_NONE},
                  &defaults, &draft);
    read_lists(scope, &draft);
    soft_define(scenario, &draft.soft, draft.wide);
    // One with a mistake gets no particles, so names that are missing may be its.
    const SoftEntry origin = {entry, .named = name, .sound = reader->mistake_count == mistakes};
    reader->incomplete |= !origin.sound;
    if (allocated(reader, draft.soft.name) &&
        within_limit(reader, entry, scenario->soft_bodies.count + 1, SCENARIO_MAX_SOFT_BODIES,
                     "soft bodies") &&
        READER_PUSH(reader, reader->soft_entries, origin)) {
        READER_PUSH(reader, scenario->soft_bodies, draft.soft);
    }
}

void read_soft_bodies(const Scope *scope, const cJSON *list) {
    static const ListKind kind = {"soft bodies", SCENARIO_MAX_SOFT_BODIES, .has_places = true,
                                  .visit = read_soft_body};
    each_entry(scope, list, &kind, NULL);
}
