// A program written for physim 0.1.0, which calls every function that it had. Each struct that the
// library reads or fills ends where unreadable memory begins, so a larger one cannot be assumed.
#define _DEFAULT_SOURCE
#include <physim/physim.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CHECK(call) check((call) == PHYSIM_OK, #call)
#define FENCED(Type, ...) ((Type *)fenced(&(Type[]){__VA_ARGS__}, sizeof(Type)))

static void check(bool holds, const char *what) {
    if (!holds) {
        printf("failed: %s\n", what);
        exit(1);
    }
}

static void *fenced(const void *value, size_t size) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    check(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0, "a fence");
    return memcpy(pages + page - size, value, size);
}

enum {
    FLOOR,
    DOOR,
    BALL,
    CRATE,
    BODIES,
};

static PhysimJointId build(PhysimWorld *world, PhysimBodyId bodies[BODIES]) {
    PhysimBodyDef *body = FENCED(PhysimBodyDef, physim_body_def());
    PhysimShapeDef *shape = FENCED(PhysimShapeDef, physim_shape_def(PHYSIM_SHAPE_BOX));
    PhysimShapeId spare;
    for (int i = 0; i < BODIES; i++) {
        body->type = i == FLOOR ? PHYSIM_BODY_STATIC : PHYSIM_BODY_DYNAMIC;
        body->state.position = (PhysimVec2){2 * i, i == FLOOR ? -0.25 : 1};
        shape->type = i == BALL ? PHYSIM_SHAPE_CIRCLE : PHYSIM_SHAPE_BOX;
        shape->extent = (PhysimVec2){i == FLOOR ? 90 : 1, 0.5};
        shape->radius = shape->restitution = i == BALL ? 0.25 : 0;
        CHECK(physim_body_create(world, body, &bodies[i]));
        CHECK(physim_shape_create(world, bodies[i], shape, NULL));
    }
    CHECK(physim_shape_create(world, bodies[DOOR], shape, &spare));
    CHECK(physim_shape_destroy(world, spare));
    PhysimJointDef *hinge = FENCED(PhysimJointDef, physim_joint_def(PHYSIM_JOINT_REVOLUTE));
    hinge->b = bodies[DOOR];
    hinge->anchor_a = (PhysimVec2){2, 1};
    hinge->has_motor = true;
    hinge->motor_max = 5;
    PhysimJointId joint;
    CHECK(physim_joint_create(world, hinge, &joint));
    return joint;
}

static void disturb(PhysimWorld *world, const PhysimBodyId bodies[BODIES], PhysimJointId joint) {
    CHECK(physim_world_set_gravity(world, (PhysimVec2){0, -9}));
    CHECK(physim_joint_set_limits(world, joint, -1, 1));
    CHECK(physim_joint_set_motor_speed(world, joint, 2));
    CHECK(physim_joint_set_enabled(world, joint, true));
    CHECK(physim_body_set_flag(world, bodies[BALL], PHYSIM_BODY_BULLET, true));
    CHECK(physim_body_set_velocity(world, bodies[BALL], (PhysimVec2){20, -30}, 0));
    CHECK(physim_body_teleport(world, bodies[CRATE], (PhysimVec2){7, 1}, 0.5));
    CHECK(physim_body_apply_impulse(world, bodies[CRATE], (PhysimVec2){-1, 0}, NULL));
    CHECK(physim_body_apply_angular_impulse(world, bodies[CRATE], 0.1));
    CHECK(physim_body_set_force(world, bodies[CRATE], (PhysimVec2){1, 0}));
    CHECK(physim_body_set_torque(world, bodies[CRATE], 0.1));
}

static void step_and_print(PhysimWorld *world) {
    CHECK(physim_world_step(world, 1.0 / 60));
    size_t count = 0;
    const PhysimEvent *events = physim_world_events(world, &count);
    for (size_t i = 0; i < count; i++) {
        printf("event %d of %u and %u, size %a\n", events[i].type, events[i].body_a.index,
               events[i].shape_b.index, events[i].size);
    }
    const PhysimWaypoint *waypoints = physim_world_waypoints(world, &count);
    for (size_t i = 0; i < count; i++) {
        printf("waypoint of %u at x %a\n", waypoints[i].body.index, waypoints[i].state.position.x);
    }
}

static void go_on_and_back(PhysimWorld *world) {
    static char bytes[1 << 16];
    size_t size = 0;
    PhysimCheckpoint *checkpoint = NULL;
    CHECK(physim_world_checkpoint(world, &checkpoint));
    CHECK(physim_world_step(world, 1));
    CHECK(physim_world_rewind(world, checkpoint));
    physim_checkpoint_destroy(checkpoint);
    CHECK(physim_world_save(world, bytes, sizeof bytes, &size));
    CHECK(physim_world_load(world, bytes, size));
}

static void print_end(PhysimWorld *world, const PhysimBodyId bodies[BODIES], PhysimJointId joint) {
    PhysimBodyState *state = FENCED(PhysimBodyState, {.angle = 0});
    PhysimMass *mass = FENCED(PhysimMass, {.mass = 0});
    PhysimHit *hit = FENCED(PhysimHit, {.found = false});
    PhysimShapeDef *probe = FENCED(PhysimShapeDef, physim_shape_def(PHYSIM_SHAPE_CIRCLE));
    for (int i = DOOR; i < BODIES; i++) {
        CHECK(physim_body_state(world, bodies[i], state));
        CHECK(physim_body_mass(world, bodies[i], mass));
        printf("body %d: x %a, spin %a, mass %a, awake %d\n", i, state->position.x,
               state->angular_velocity, mass->mass,
               physim_body_flag(world, bodies[i], PHYSIM_BODY_AWAKE));
    }
    double angle = 0;
    CHECK(physim_joint_coordinate(world, joint, &angle));
    CHECK(physim_world_cast_ray(world, (PhysimVec2){2, 5}, (PhysimVec2){0, -9}, 1, hit));
    printf("the door is at %a, and a ray meets %u at %a\n", angle, hit->body.index, hit->fraction);
    probe->radius = 0.5;
    CHECK(physim_world_cast_shape(world, probe, (PhysimVec2){2, 5}, 0, (PhysimVec2){0, -9}, hit));
    printf("a ball meets it at %a; %zu moved, %d in contact\n", hit->fraction,
           physim_world_read_moved(world, NULL, NULL),
           (int)physim_world_count(world, PHYSIM_COUNT_CONTACTS));
}

static void run(PhysimPreset preset) {
    PhysimMethod *method = FENCED(PhysimMethod, physim_method(PHYSIM_PRESET_LITE));
    physim_method_init(method, sizeof *method, preset);
    PhysimWorldDef *def = FENCED(PhysimWorldDef, physim_world_def());
    def->method = method;
    def->contact_events = true;
    PhysimWorld *world = NULL;
    PhysimBodyId bodies[BODIES];
    CHECK(physim_world_create(def, &world));
    const PhysimJointId joint = build(world, bodies);
    disturb(world, bodies, joint);
    for (int step = 0; step < 60; step++) {
        go_on_and_back(world);
        step_and_print(world);
    }
    print_end(world, bodies, joint);
    CHECK(physim_joint_destroy(world, joint));
    CHECK(physim_body_destroy(world, bodies[BALL]));
    printf("%s: ", physim_status_text(physim_body_destroy(world, bodies[BALL])));
    printf("%s\n", physim_world_error(world));
    check(physim_simd_available(physim_world_simd(world)), "the instruction set");
    check(physim_world_phase_seconds(world, PHYSIM_PHASE_SOLVE) == 0, "no profile");
    check(physim_world_failed_body(world).generation == 0, "no failure");
    physim_world_destroy(world);
}

// Runs the presets whose numbers it is given.
int main(int count, char **arguments) {
    check(physim_physics_revision() >= 1 && strchr(physim_version(), '.'), "the version");
    for (int i = 1; i < count; i++) {
        printf("preset %s\n", arguments[i]);
        run((PhysimPreset)atoi(arguments[i]));
    }
    return 0;
}
