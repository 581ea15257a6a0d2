#include "tool/scenario/changes.h"
#include "tool/scenario/entries.h"
#include "tool/scenario/forms.h"

static void place_body(const Scope *scope, const cJSON *entry, PhysimBodyState *state) {
    const Placement own = {state->position, state->velocity, state->angle};
    const Placement placed = use_place(scope->use, copy_place(&scope->copy, own));
    *state =
        (PhysimBodyState){placed.position, placed.angle, placed.velocity, state->angular_velocity};
    const double numbers[] = {placed.position.x, placed.position.y, placed.angle, placed.velocity.x,
                              placed.velocity.y};
    check_magnitudes(scope->reader, entry, numbers, COUNT_OF(numbers));
}

// In some engines a mass of 0 is the way to make a body static.
static void replace_zero_mass(Reader *reader, const cJSON *entry, PhysimBodyDef *def) {
    const bool dynamic = def->type == PHYSIM_BODY_DYNAMIC;
    if (dynamic) {
        caution(reader, node_of(entry, "mass"),
                "a dynamic body with no mass gets 1 kg and no rotation; to fix it in place, give "
                "it \"type\": \"static\"");
    }
    def->has_mass = def->has_inertia = dynamic;
    def->mass.mass = dynamic;
    def->mass.inertia = 0;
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
    const BodyDraft defaults = {.body = {.def = physim_body_def(),
                                         .first_shape = scenario->shapes.count,
                                         .line = document_line(reader->document, entry)}};
    BodyDraft draft = defaults;
    PhysimBodyDef *def = &draft.body.def;
    form_read(scope, &body_form, 0, entry, &draft);
    if (def->type == PHYSIM_BODY_STATIC && state_is_moving(&def->state)) {
        caution(reader, entry, "a static body's velocity is ignored; a kinematic one would move");
    }
    place_body(scope, entry, &def->state);
    changes_apply(scope, &body_form, 0, (Target){draft.body.name, NULL, index}, &defaults, &draft);
    if (def->type == PHYSIM_BODY_STATIC) {
        def->state = (PhysimBodyState){.position = def->state.position, .angle = def->state.angle};
    }
    if (def->has_mass && def->mass.mass == 0) {
        replace_zero_mass(reader, entry, def);
    }
    def->awake |= state_is_moving(&def->state);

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
