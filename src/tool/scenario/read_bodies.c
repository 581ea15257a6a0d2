#include "tool/scenario/changes.h"
#include "tool/scenario/entries.h"
#include "tool/scenario/forms.h"

static void place_body(const Scope *scope, const cJSON *entry, WideBody *body) {
    Physim3BodyState *state = &body->def.state;
    const Placement own = {
        state->position, state->velocity, state->angular_velocity, {body->angle, state->rotation}};
    const Placement placed = use_place(scope->use, copy_place(&scope->copy, own));
    *state =
        (Physim3BodyState){placed.position, placed.turn.rotation, placed.velocity, placed.spin};
    body->angle = placed.turn.angle;
    CHECK_MAGNITUDES(scope->reader, entry, XYZ(placed.position), body->angle, XYZ(placed.velocity),
                     XYZ(placed.spin));
}

static bool is_moving(const Physim3BodyState *state) {
    return state_is_moving(3, &(BodyState){.space = *state});
}

// In some engines a mass of 0 is the way to make a body static.
static void replace_zero_mass(Reader *reader, const cJSON *entry, Physim3BodyDef *def) {
    const bool dynamic = def->type == PHYSIM_BODY_DYNAMIC;
    if (dynamic) {
        caution(reader, node_of(entry, "mass"),
                "a dynamic body with no mass gets 1 kg and no rotation; to fix it in place, give "
                "it \"type\": \"static\"");
    }
    def->has_mass = def->has_inertia = dynamic;
    def->mass.mass = dynamic;
    def->mass.inertia = (PhysimMat3){0};
}

static void read_body(const Scope *scope, const cJSON *entry, void *context) {
    (void)context;
    if (json_member(entry, "use")) {
        use_group(scope, entry);
        return;
    }
    Reader *reader = scope->reader;
    Scenario *scenario = reader->scenario;
    const uint32_t index = scenario->bodies.count;
    const BodyDraft defaults = {.wide = wide_body_default(),
                                .body = {.first_shape = scenario->shapes.count,
                                         .line = document_line(reader->document, entry)}};
    BodyDraft draft = defaults;
    Physim3BodyDef *def = &draft.wide.def;
    form_read(scope, &body_form, 0, entry, &draft);
    if (def->type == PHYSIM_BODY_STATIC && is_moving(&def->state)) {
        caution(reader, entry, "a static body's velocity is ignored; a kinematic one would move");
    }
    place_body(scope, entry, &draft.wide);
    changes_apply(scope, &body_form, 0, (Target){draft.body.name, NULL, index}, &defaults, &draft);
    if (def->type == PHYSIM_BODY_STATIC) {
        def->state.velocity = def->state.angular_velocity = (PhysimVec3){0};
    }
    if (def->has_mass && def->mass.mass == 0) {
        replace_zero_mass(reader, entry, def);
    }
    def->awake |= is_moving(&def->state);
    body_define(scenario, &draft.body, draft.wide);

    read_shapes(scope, draft.shapes, &draft.body);
    draft.body.shape_count = scenario->shapes.count - draft.body.first_shape;
    // One with a mistake is kept too, so that what refers to it causes no further messages.
    if (within_limit(reader, entry, index + 1, SCENARIO_MAX_BODIES, "bodies") &&
        READER_PUSH(reader, scenario->bodies, draft.body)) {
        register_name(reader, &scenario->storage->body_names, entry, draft.body.name, index);
    }
}

void read_bodies(const Scope *scope, const cJSON *list) {
    static const ListKind kind = {"bodies", SCENARIO_MAX_BODIES, .has_places = true,
                                  .visit = read_body};
    each_entry(scope, list, &kind, NULL);
}
