// The writers leave out whatever is zero or false, so that is the fallback for nearly every key.
#include "tool/import/rube.h"

#include "tool/import/properties.h"
#include "tool/scenario/words.h"

#include <float.h>

static const char *const world_keys[] = {
    "gravity",
    "body",
    "joint",
    "allowSleep",
    "autoClearForces",
    "continuousPhysics",
    "subStepping",
    "warmStarting",
    "stepsPerSecond",
    "velocityIterations",
    "positionIterations",
    "image",
    "collisionbitplanes",
    NULL,
};

bool rube_recognise(const cJSON *root) {
    const cJSON *bodies = json_member(root, "body");
    if (json_member(bodies ? bodies->child : NULL, "shapes")) {
        return false; // a scenario with a slip in "bodies"
    }
    const cJSON *gravity = json_member(root, "gravity");
    bool recognised = json_member(root, "metaworld") ||
                      (gravity && !cJSON_IsArray(gravity) && cJSON_GetArraySize(root) == 1);
    for (const char *const *key = world_keys + 1; *key; key++) {
        recognised |= json_member(root, *key) != NULL;
    }
    return recognised;
}

void rube_warn_of_unknown_keys(Conversion *c, const cJSON *object, const char *const *known) {
    static const char *const harmless[] = {"name", "path", "customProperties", NULL};
    JSON_EACH(member, cJSON_IsObject(object) ? object : NULL) {
        if (words_find(member->string, known) < 0 && words_find(member->string, harmless) < 0) {
            convert_warn(c, member, "this key has no equivalent, and is left out");
        }
    }
}

DVec rube_vector(Conversion *c, const cJSON *object, const char *key) {
    const cJSON *node = get_value(c, object, key);
    if (node && !cJSON_IsObject(node)) {
        if (number_within(c, node, DBL_MAX, 0) != 0) {
            convert_fail(c, node, "expected a vector {\"x\": ..., \"y\": ...}, or 0");
        }
        return (DVec){0, 0};
    }
    const double x = get_number(c, node, "x", 0);
    return (DVec){x, get_number(c, node, "y", 0)};
}

double rube_amount(Conversion *c, const cJSON *object, const char *key) {
    const cJSON *node = get_value(c, object, key);
    const double value = number_within(c, node, DBL_MAX, 0);
    if (value < 0) {
        convert_fail(c, node, "expected a number that is not negative, found %g", value);
    }
    return dclamp(value, 0, SCENARIO_MAX_FORCE);
}

static void read_vertices(Conversion *c, const cJSON *shape) {
    const cJSON *vertices = get_member(c, shape, "vertices");
    const cJSON *xs = get_list(c, vertices, "x");
    const cJSON *ys = get_list(c, vertices, "y");
    const cJSON *x = xs ? xs->child : NULL;
    const cJSON *y = ys ? ys->child : NULL;
    c->points.count = 0;
    for (; x && y && !c->failed; x = x->next, y = y->next) {
        DVec point = {number_within(c, x, SCENARIO_MAX_MAGNITUDE, 0), 0};
        point.y = number_within(c, y, SCENARIO_MAX_MAGNITUDE, 0);
        CONVERT_PUSH(c, c->points, point);
    }
    if (x || y) {
        convert_fail(c, vertices, "the lists \"x\" and \"y\" differ in length");
    }
}

// Box2D's filter has 16 bits, which some writers give as signed.
static uint32_t read_bits(Conversion *c, const cJSON *fixture, const char *key, double fallback) {
    const double bits = get_whole(c, fixture, key, INT32_MIN, UINT32_MAX, fallback);
    return (uint32_t)(int64_t)bits & (bits < 0 && bits >= INT16_MIN ? UINT16_MAX : UINT32_MAX);
}

// False if it has no shape.
static bool read_geometry(Conversion *c, const cJSON *fixture, PhysimShapeDef *def) {
    const cJSON *circle = get_member(c, fixture, "circle");
    const cJSON *edge = get_member(c, fixture, "edge");
    const cJSON *polygon = get_member(c, fixture, "polygon");
    const cJSON *chain = get_member(c, fixture, "chain");
    const cJSON *loop = get_member(c, fixture, "loop");
    if (circle) {
        def->type = PHYSIM_SHAPE_CIRCLE;
        def->center = rube_vector(c, circle, "center");
        def->radius = rube_amount(c, circle, "radius");
    } else if (edge) {
        def->type = PHYSIM_SHAPE_SEGMENT;
        def->a = rube_vector(c, edge, "vertex1");
        def->b = rube_vector(c, edge, "vertex2");
        if (get_switch(c, edge, "hasVertex0", false) || get_switch(c, edge, "hasVertex3", false)) {
            convert_warn(c, NULL, "edges' ghost vertices have no equivalent, and are left out");
        }
    } else if (polygon || chain || loop) {
        def->type = polygon ? PHYSIM_SHAPE_POLYGON : PHYSIM_SHAPE_CHAIN;
        def->loop = !polygon && !chain;
        read_vertices(c, polygon ? polygon : chain ? chain : loop);
        if (polygon && rube_make_convex(c)) {
            convert_warn(c, polygon,
                         "these vertices are not convex in their order, so their convex hull is "
                         "taken, as Box2D does");
        }
        const uint32_t count = c->points.count;
        const bool open = count > 1 && dvec_distance(c->points.at[0], c->points.at[count - 1]) > 0;
        if (open && (get_switch(c, chain, "hasPrevVertex", false) ||
                     get_switch(c, chain, "hasNextVertex", false))) {
            convert_warn(c, NULL, "chains' ghost vertices have no equivalent, and are left out");
        }
    }
    return circle || edge || polygon || chain || loop;
}

static void convert_fixture(Conversion *c, const cJSON *fixture, Surface of_body) {
    static const char *const keys[] = {
        "circle",
        "edge",
        "polygon",
        "chain",
        "loop",
        "density",
        "friction",
        "restitution",
        "sensor",
        "filter-categoryBits",
        "filter-maskBits",
        "filter-groupIndex",
        NULL,
    };
    PhysimShapeDef def = physim_shape_def(PHYSIM_SHAPE_CIRCLE);
    def.density = rube_amount(c, fixture, "density");
    def.friction = rube_amount(c, fixture, "friction");
    def.restitution = rube_amount(c, fixture, "restitution");
    def.sensor = get_switch(c, fixture, "sensor", false);
    def.filter.category = read_bits(c, fixture, "filter-categoryBits", 1);
    def.filter.mask = read_bits(c, fixture, "filter-maskBits", UINT16_MAX);
    def.filter.group = (int32_t)get_whole(c, fixture, "filter-groupIndex", INT32_MIN, INT32_MAX, 0);
    rube_warn_of_unknown_keys(c, fixture, keys);
    const cJSON *properties = json_member(fixture, "customProperties");
    c->surface =
        def.sensor ? (Surface){0} : surface_within(properties_surface(c, properties), of_body);
    c->user = properties_as_json(c, properties);
    if (read_geometry(c, fixture, &def)) {
        convert_add_shape(c, fixture, get_text(c, fixture, "name"), def);
    } else {
        convert_warn(c, fixture, "this fixture has no shape that physim knows, and is left out");
    }
}

// Box2D gives the inertia about the body's origin, and a dynamic body with no mass 1 kg.
static void read_mass(Conversion *c, const cJSON *body, PhysimBodyDef *def) {
    if (def->type != PHYSIM_BODY_DYNAMIC ||
        !(get_value(c, body, "massData-mass") || get_value(c, body, "massData-I"))) {
        return;
    }
    PhysimMass *mass = &def->mass;
    const double given = rube_amount(c, body, "massData-mass");
    mass->mass = given > 0 ? given : 1;
    mass->center = rube_vector(c, body, "massData-center");
    const double about_origin =
        number_within(c, get_value(c, body, "massData-I"), SCENARIO_MAX_FORCE, 0);
    const double inertia = about_origin - mass->mass * dvec_dot(mass->center, mass->center);
    mass->inertia = def->fixed_rotation ? 0 : dmax(inertia, 0);
    def->has_mass = def->has_center = true;
    def->has_inertia = !def->fixed_rotation;
    // The loader gives the velocity to the origin, and only then moves the centre of mass.
    PhysimBodyState *state = &def->state;
    const DVec arm = dvec_rotate(trig_cos_sin(state->angle), mass->center);
    state->velocity =
        dvec_add_scaled(state->velocity, state->angular_velocity, (DVec){-arm.y, arm.x});
}

static void convert_body(Conversion *c, const cJSON *body) {
    static const char *const keys[] = {
        "type",
        "position",
        "angle",
        "linearVelocity",
        "angularVelocity",
        "linearDamping",
        "angularDamping",
        "gravityScale",
        "fixedRotation",
        "bullet",
        "awake",
        "allowSleep",
        "active",
        "enabled",
        "massData-mass",
        "massData-center",
        "massData-I",
        "fixture",
        NULL,
    };
    PhysimBodyDef def = physim_body_def();
    def.type = (PhysimBodyType)get_whole(c, body, "type", 0, 2, 0);
    def.state.position = rube_vector(c, body, "position");
    def.state.angle = get_number(c, body, "angle", 0);
    if (def.type != PHYSIM_BODY_STATIC) {
        def.state.velocity = rube_vector(c, body, "linearVelocity");
        def.state.angular_velocity = get_number(c, body, "angularVelocity", 0);
        def.awake = get_switch(c, body, "awake", false);
    }
    def.linear_damping = rube_amount(c, body, "linearDamping");
    def.angular_damping = rube_amount(c, body, "angularDamping");
    def.gravity_scale = get_number(c, body, "gravityScale", 1);
    def.fixed_rotation = get_switch(c, body, "fixedRotation", false);
    def.bullet = get_switch(c, body, "bullet", false);
    def.can_sleep = get_switch(c, body, "allowSleep", true);
    def.enabled = get_switch(c, body, "active", true) && get_switch(c, body, "enabled", true);
    read_mass(c, body, &def);
    rube_warn_of_unknown_keys(c, body, keys);
    convert_add_body(c, get_text(c, body, "name"), &def);
    if (c->failed) {
        return;
    }
    const cJSON *properties = json_member(body, "customProperties");
    c->scenario->bodies.at[c->scenario->bodies.count - 1].annotation.user =
        properties_as_json(c, properties);
    const Surface surface = properties_surface(c, properties);
    const cJSON *fixtures = get_list(c, body, "fixture");
    JSON_EACH(fixture, fixtures) {
        convert_fixture(c, fixture, surface);
    }
}

// A scenario keeps physim's default preset, so say where the file asks for something unusual.
static void warn_of_solver_settings(Conversion *c, const cJSON *root) {
    const double velocity = get_number(c, root, "velocityIterations", 8);
    const double position = get_number(c, root, "positionIterations", 3);
    const bool cold = !get_switch(c, root, "warmStarting", true);
    const bool discrete = !get_switch(c, root, "continuousPhysics", true);
    if (velocity != 8 || position != 3 || cold || discrete) {
        convert_warn(c, NULL,
                     "its solver settings are left out; the nearest is --method "
                     "toi+velocity_iterations=%g+position_iterations=%g%s%s",
                     velocity, position, cold ? "+warm_start=false" : "",
                     discrete ? "+ccd=none" : "");
    }
    if (get_switch(c, root, "subStepping", false)) {
        convert_warn(c, NULL, "subStepping has no equivalent, and is left out");
    }
    if (!get_switch(c, root, "autoClearForces", true)) {
        convert_warn(c, NULL, "autoClearForces has no equivalent, and is left out");
    }
}

static bool starts_asleep(const PhysimBodyDef *def) {
    return def->type == PHYSIM_BODY_DYNAMIC && !def->awake && def->state.angular_velocity == 0 &&
           dvec_length(def->state.velocity) == 0;
}

// In Box2D, to forbid sleep only keeps bodies from falling asleep: one that starts so stays so
// until it is woken. In physim it wakes them, so it is forbidden to each of the others instead.
static void keep_sleepers(Scenario *scenario) {
    const bool forbidden = !scenario->sleep;
    for (uint32_t i = 0; i < scenario->bodies.count; i++) {
        scenario->sleep |= starts_asleep(&scenario->bodies.at[i].def);
    }
    for (uint32_t i = 0; scenario->sleep && i < scenario->bodies.count; i++) {
        PhysimBodyDef *def = &scenario->bodies.at[i].def;
        def->can_sleep = starts_asleep(def) ||
                         (def->can_sleep && !(forbidden && def->type != PHYSIM_BODY_STATIC));
    }
}

void rube_convert(Conversion *c) {
    const cJSON *root = c->document->root;
    Scenario *scenario = c->scenario;
    if (json_member(root, "metaworld")) {
        convert_fail(c, NULL,
                     "this is the R.U.B.E. editor's own file: export the scene as raw JSON");
        return;
    }
    c->hex_floats = true;
    // Box2D's polygons rest this far from their outlines, so without it every stack would drop.
    scenario->method.settings.skin = 0.01;
    scenario->gravity = vec2_in_space(rube_vector(c, root, "gravity"));
    scenario->sleep = get_switch(c, root, "allowSleep", false);
    const double hz = rube_amount(c, root, "stepsPerSecond");
    scenario->hz = hz > 0 ? hz : scenario->hz;
    rube_warn_of_unknown_keys(c, root, world_keys);
    warn_of_solver_settings(c, root);
    const cJSON *bodies = get_list(c, root, "body");
    JSON_EACH(body, bodies) {
        convert_body(c, body);
    }
    keep_sleepers(scenario);
    rube_convert_joints(c, get_list(c, root, "joint"));
    const uint32_t images = (uint32_t)cJSON_GetArraySize(json_member(root, "image"));
    const uint32_t properties = (uint32_t)cJSON_GetArraySize(json_member(root, "customProperties"));
    if (images + properties > 0) {
        convert_warn(c, NULL,
                     "images (%u) and the world's custom properties (%u) are left out: they do not "
                     "affect physics",
                     images, properties);
    }
}
