// A mechanism that lies in a plane moves in space as it does in two dimensions, however the plane
// is tilted.
#include "joints3d/rig.h"
#include "physim/physim.h"

#include <string.h>

enum {
    LINKS = 2,
    STEPS = 45,
};

typedef struct Twins {
    PhysimWorld *flat;
    Physim3World *solid;
    PhysimQuat tilt;
    PhysimBodyId links[LINKS]; // the same in both
} Twins;

static PhysimVec3 lifted(PhysimVec2 a) {
    return (PhysimVec3){a.x, a.y, 0};
}

static PhysimVec3 tilted(const Twins *twins, PhysimVec2 a) {
    return quat_rotate(twins->tilt, lifted(a));
}

static void add_link(Twins *twins, int index) {
    PhysimBodyDef flat = physim_body_def();
    flat.state = (PhysimBodyState){{1 + 1.5 * index, -0.5}, 0, {0.3, 1 - index}, 1.5 - 2 * index};
    flat.has_mass = flat.has_inertia = true;
    flat.mass = (PhysimMass){2 - index, 0.4, {0, 0}};
    Physim3BodyDef solid = physim3_body_def();
    solid.state = (Physim3BodyState){
        tilted(twins, flat.state.position), twins->tilt, tilted(twins, flat.state.velocity),
        quat_rotate(twins->tilt, (PhysimVec3){0, 0, flat.state.angular_velocity})};
    solid.has_mass = solid.has_inertia = true;
    solid.mass.mass = flat.mass.mass;
    solid.mass.inertia = mat3_diagonal((PhysimVec3){0.15, 0.3, 0.4});
    assert_done(physim_body_create(twins->flat, &flat, &twins->links[index]));
    assert_done(physim3_body_create(twins->solid, &solid, &twins->links[index]));
}

static Twins make_twins(PhysimPreset preset, PhysimQuat tilt) {
    const PhysimMethod method = physim_method(preset);
    PhysimWorldDef def = physim_world_def();
    def.method = &method;
    def.sleep = false;
    Twins twins = {.solid = rig_world(preset, quat_rotate(tilt, lifted(def.gravity)), def.simd),
                   .tilt = tilt};
    assert_done(physim_world_create(&def, &twins.flat));
    for (int i = 0; i < LINKS; i++) {
        add_link(&twins, i);
    }
    return twins;
}

// A ball joint may stand in for a hinge.
static PhysimJointId join(const Twins *twins, const PhysimJointDef *flat, bool ball) {
    const PhysimQuat a = flat->a.generation == 0 ? twins->tilt : QUAT_IDENTITY;
    const bool slides = flat->type == PHYSIM_JOINT_PRISMATIC || flat->type == PHYSIM_JOINT_WHEEL;
    Physim3JointDef def = physim3_joint_def(ball ? PHYSIM_JOINT_SPHERICAL : flat->type);
    def.a = flat->a, def.b = flat->b, def.joint_a = flat->joint_a, def.joint_b = flat->joint_b;
    def.anchor_a = quat_rotate(a, lifted(flat->anchor_a));
    def.anchor_b = lifted(flat->anchor_b);
    def.axle = quat_rotate(a, def.axle);
    def.axis = slides ? quat_rotate(a, lifted(flat->axis)) : def.axle;
    def.has_limits = flat->has_limits, def.lower = flat->lower, def.upper = flat->upper;
    def.has_spring = flat->has_spring, def.spring_hz = flat->spring_hz;
    def.spring_damping = flat->spring_damping, def.spring_target = flat->spring_target;
    def.has_motor = flat->has_motor, def.motor_speed = flat->motor_speed;
    def.motor_max = flat->motor_max, def.max_force = flat->max_force;
    def.max_torque = flat->max_torque, def.length = flat->length, def.ratio = flat->ratio;
    def.linear_offset = quat_rotate(a, lifted(flat->linear_offset));
    def.angular_offset = quat_mul(a, physim3_rotation((PhysimVec3){0, 0, 1}, flat->angular_offset));
    def.ground_a = tilted(twins, flat->ground_a), def.ground_b = tilted(twins, flat->ground_b);
    def.slack = flat->slack;
    assert_done(physim_joint_create(twins->flat, flat, NULL));
    return rig_join(twins->solid, &def);
}

typedef struct Variant {
    PhysimJointType type;
    bool limits, spring, motor, slack, ball;
} Variant;

// The first link hangs on a hinge, and the second is joined to it.
static PhysimJointId build(const Twins *twins, Variant variant) {
    PhysimJointDef def = physim_joint_def(PHYSIM_JOINT_REVOLUTE);
    def.b = twins->links[0];
    def.anchor_b = (PhysimVec2){-1, 0.5};
    const PhysimJointId first = join(twins, &def, false);
    const bool tether = variant.type == PHYSIM_JOINT_DISTANCE;
    def =
        physim_joint_def(variant.type == PHYSIM_JOINT_GEAR ? PHYSIM_JOINT_PRISMATIC : variant.type);
    def.a = twins->links[0], def.b = twins->links[1];
    def.anchor_a = (PhysimVec2){tether ? 0.2 : 1, 0.1};
    def.anchor_b = (PhysimVec2){-0.5, 0.1};
    def.axis = (PhysimVec2){0.6, -0.8};
    def.length = tether ? 0.8 : 0;
    def.has_limits = variant.limits, def.lower = def.length - 0.2, def.upper = def.length + 0.3;
    def.has_spring = variant.spring, def.spring_hz = 1.5, def.spring_damping = 0.2;
    def.spring_target = def.length + 0.1;
    def.has_motor = variant.motor, def.motor_speed = 1, def.motor_max = 2;
    def.linear_offset = (PhysimVec2){1.4, 0.2}, def.angular_offset = 0.5;
    def.max_force = 2000, def.max_torque = 3;
    def.ground_a = (PhysimVec2){2, 4}, def.ground_b = (PhysimVec2){3, 4};
    def.ratio = 2, def.slack = variant.slack;
    const PhysimJointId second = join(twins, &def, variant.ball);
    def.type = PHYSIM_JOINT_GEAR, def.joint_a = first, def.joint_b = second;
    return variant.type == PHYSIM_JOINT_GEAR ? join(twins, &def, false) : second;
}

// The farthest that a point a metre from a link's centre is from its twin.
static double difference(const Twins *twins) {
    double largest = 0;
    for (int i = 0; i < LINKS; i++) {
        PhysimBodyState flat;
        assert_done(physim_body_state(twins->flat, twins->links[i], &flat));
        const Physim3BodyState solid = rig_state(twins->solid, twins->links[i]);
        const PhysimQuat turned =
            quat_mul(twins->tilt, physim3_rotation((PhysimVec3){0, 0, 1}, flat.angle));
        largest = dmax(vec3_distance(tilted(twins, flat.position), solid.position) +
                           vec3_length(quat_turn_between(turned, solid.rotation)),
                       largest);
    }
    return largest;
}

static void compare(Variant variant, PhysimPreset preset, PhysimQuat tilt) {
    const Twins twins = make_twins(preset, tilt);
    const PhysimJointId joint = build(&twins, variant);
    double largest = 0;
    double scale = 0;
    PhysimVec3 force = {0}; // the sums of the differences
    PhysimVec3 torque = {0};
    for (int step = 0; step < STEPS; step++) {
        assert_done(physim_world_step(twins.flat, 1.0 / 60));
        assert_done(physim3_world_step(twins.solid, 1.0 / 60));
        largest = dmax(difference(&twins), largest);
        PhysimReaction flat;
        Physim3Reaction solid;
        assert_done(physim_joint_reaction(twins.flat, joint, &flat));
        assert_done(physim3_joint_reaction(twins.solid, joint, &solid));
        force = vec3_add(force, vec3_sub(solid.force, tilted(&twins, flat.force)));
        torque = vec3_add(
            torque, vec3_sub(solid.torque, quat_rotate(tilt, (PhysimVec3){0, 0, flat.torque})));
        scale += vec3_length(lifted(flat.force)) + fabs(flat.torque);
    }
    const double misreport = (vec3_length(force) + vec3_length(torque)) / (scale + 1);
    assert_between(largest, 0, 0.01);
    assert_between(misreport, 0, 0.005);
    physim_world_destroy(twins.flat);
    physim3_world_destroy(twins.solid);
}

TEST(each_joint_moves_and_bears_as_its_twin_does) {
    static const Variant variants[] = {
        {.type = PHYSIM_JOINT_REVOLUTE},
        {PHYSIM_JOINT_REVOLUTE, .ball = true},
        {PHYSIM_JOINT_REVOLUTE, .motor = true},
        {PHYSIM_JOINT_REVOLUTE, .limits = true, .spring = true, .motor = true},
        {PHYSIM_JOINT_REVOLUTE, .limits = true, .spring = true, .ball = true},
        {.type = PHYSIM_JOINT_PRISMATIC},
        {PHYSIM_JOINT_PRISMATIC, .limits = true, .spring = true, .motor = true},
        {PHYSIM_JOINT_WHEEL, .limits = true, .spring = true, .motor = true},
        {.type = PHYSIM_JOINT_DISTANCE},
        {PHYSIM_JOINT_DISTANCE, .limits = true, .spring = true},
        {.type = PHYSIM_JOINT_WELD},
        {PHYSIM_JOINT_WELD, .spring = true},
        {.type = PHYSIM_JOINT_MOTOR},
        {.type = PHYSIM_JOINT_PULLEY},
        {PHYSIM_JOINT_PULLEY, .slack = true},
        {.type = PHYSIM_JOINT_GEAR},
    };
    Random random = {1};
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
            compare(variants[i], preset, any_rotation(&random));
        }
    }
}

TEST(a_plane_has_no_spherical_joint) {
    const Twins twins = make_twins(PHYSIM_PRESET_GUARDED, QUAT_IDENTITY);
    PhysimJointDef def = physim_joint_def(PHYSIM_JOINT_SPHERICAL);
    def.b = twins.links[0];
    assert_int_equal(physim_joint_create(twins.flat, &def, NULL), PHYSIM_INVALID);
    assert_non_null(strstr(physim_world_error(twins.flat), "needs three dimensions"));
    physim_world_destroy(twins.flat);
    physim3_world_destroy(twins.solid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_joint_moves_and_bears_as_its_twin_does),
        cmocka_unit_test(a_plane_has_no_spherical_joint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
