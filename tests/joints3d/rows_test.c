// Each row's Jacobian is the derivative of its error, and a twist keeps its whole turns.
#include "engine/common/random.h"
#include "joints/rows.h"
#include "support/check.h"

#include <string.h>

typedef struct Rig {
    Joint joint;
    Body bodies[2];
    Scene scene;
    WideFrame frame;
} Rig;

static Random randomness = {7};

static DVec any_vector(double size) {
    return (DVec){random_between(&randomness, -size, size),
                  random_between(&randomness, -size, size),
                  random_between(&randomness, -size, size)};
}

// B's basis is A's, turned by `bearing`.
static void set_up(Rig *rig, JointKind kind, DRot bearing) {
    *rig = (Rig){.joint = {.body = {0, 1},
                           .kind = kind,
                           .has_limits = true,
                           .has_spring = true,
                           .has_motor = true,
                           .axis = vec_from(dvec_unit(any_vector(1))),
                           .ratio = 2,
                           .target = 0.3,
                           .ground = {{0, 9, 0}, {3, 9, 1}}}};
    rig->scene.bodies.at = rig->bodies;
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        Body *body = &rig->bodies[side];
        body->center = dvec_add(any_vector(0.5), (DVec){4.0 * side, 0, 0});
        body->rotation = quat_from_turn(any_vector(3));
        body->inverse_inertia =
            tensor_from(mat3_rotated(body->rotation, mat3_diagonal((DVec){1, 2, 5})));
        rig->joint.arm[side] = any_vector(0.7);
    }
    rig->joint.basis[SIDE_A] = quat_from_turn(any_vector(3));
    rig->joint.basis[SIDE_B] = quat_mul(
        quat_inverse(rig->bodies[SIDE_B].rotation),
        quat_mul(quat_mul(rig->bodies[SIDE_A].rotation, rig->joint.basis[SIDE_A]), bearing));
    const BodyPose poses[2] = {body_pose(&rig->bodies[0]), body_pose(&rig->bodies[1])};
    const JointFrame frame = joint_frame(&rig->scene, &rig->joint, poses);
    memcpy(&rig->frame, &frame, sizeof frame);
}

static Motion motion_over(Twist velocity, double time) {
    return motion_from(packed_from(twist_scale(time, velocity)));
}

static JointRows rows_after(const Rig *rig, Twist a, Twist b, double time) {
    JointRows rows = {0};
    joint_rows(rig->joint.kind, joint_parts(&rig->joint), &rig->frame,
               move_by(motion_over(a, time)), move_by(motion_over(b, time)), &rows);
    return rows;
}

static const Row *row_at(const JointRows *rows, uint32_t index) {
    return index < MOST_RIGID_ROWS ? &rows->rigid[index] : &rows->free[index - MOST_RIGID_ROWS];
}

static void check_derivatives(JointKind kind, DRot bearing) {
    const double time = 2e-3;
    Rig rig;
    set_up(&rig, kind, bearing);
    const Twist a = {any_vector(1), any_vector(1)};
    const Twist b = {any_vector(1), any_vector(1)};
    const JointRows before = rows_after(&rig, a, b, -time);
    const JointRows now = rows_after(&rig, a, b, 0);
    const JointRows after = rows_after(&rig, a, b, time);
    for (uint32_t i = 0; i < MOST_RIGID_ROWS + MOST_FREE_ROWS; i++) {
        const Row *row = row_at(&now, i);
        const double rate =
            motion_dot(row->a, motion_over(a, 1)) + motion_dot(row->b, motion_over(b, 1));
        const bool has_error = kind != JOINT_WHEEL || i != MOST_RIGID_ROWS + motor_row(kind);
        if (has_error) {
            assert_near((row_at(&after, i)->error - row_at(&before, i)->error) / (2 * time), rate,
                        3e-3 * (1 + fabs(rate)));
        }
    }
}

TEST(jacobians_are_derivatives_wherever_a_joint_holds) {
    for (int trial = 0; trial < 200; trial++) {
        const DRot twist = quat_from_turn((DVec){random_between(&randomness, -9, 9), 0, 0});
        for (JointKind kind = 0; kind < JOINT_GEAR; kind++) {
            const bool twists = kind == JOINT_REVOLUTE || kind == JOINT_WHEEL;
            check_derivatives(kind, twists ? twist : DROT_IDENTITY);
        }
    }
}

TEST(so_are_those_of_a_twist_a_cone_and_a_spring_at_any_swing) {
    for (int trial = 0; trial < 500; trial++) {
        const CosSin way = trig_cos_sin(random_between(&randomness, -4, 4));
        const double swing = random_between(&randomness, 0.2, 2.8);
        const DRot bearing =
            quat_mul(quat_from_turn((DVec){0, swing * way.c, swing * way.s}),
                     quat_from_turn((DVec){random_between(&randomness, -1.5, 1.5), 0, 0}));
        check_derivatives(JOINT_SPHERICAL, bearing);
        check_derivatives(JOINT_SOFT_WELD, bearing);
        Rig rig;
        set_up(&rig, JOINT_SPHERICAL, bearing);
        assert_near(rows_after(&rig, (Twist){0}, (Twist){0}, 0).free[SWING_ROW].error, swing, 2e-6);
    }
}

TEST(a_twist_is_never_wrapped) {
    for (int trial = 0; trial < 500; trial++) {
        Rig rig;
        const bool ball = trial % 2;
        set_up(&rig, ball ? JOINT_SPHERICAL : JOINT_REVOLUTE,
               quat_from_turn((DVec){0, ball ? random_between(&randomness, 0, 2) : 0, 0}));
        const double turn = random_between(&randomness, -40, 40);
        const DSpin spin = quat_rotate(
            quat_mul(rig.bodies[SIDE_B].rotation, rig.joint.basis[SIDE_B]), (DVec){turn, 0, 0});
        const Twist shift = {{0, 0, 0}, spin};
        assert_near(rows_after(&rig, (Twist){0}, shift, 1).free[0].error, turn, 1e-4);
        const BodySweep sweep = sweep_of(body_pose(&rig.bodies[SIDE_B]), 0, shift);
        const BodyPose poses[2] = {body_pose(&rig.bodies[SIDE_A]), sweep_pose(&sweep, 1)};
        assert_near(joint_angle(&rig.joint, poses), turn, 1e-9);
    }
}

TEST(the_arc_tangent_of_lanes_is_as_good_as_a_float) {
    for (int i = -2000; i <= 2000; i++) {
        const CosSin way = trig_cos_sin(i * (TRIG_PI / 2001));
        const float y = (float)(3 * way.s);
        const float x = (float)(3 * way.c);
        assert_near(wide_atan2(y, x), trig_atan2(y, x), 3e-7 * fabs(trig_atan2(y, x)));
    }
    assert_near(wide_atan2(0, 0), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jacobians_are_derivatives_wherever_a_joint_holds),
        cmocka_unit_test(so_are_those_of_a_twist_a_cone_and_a_spring_at_any_swing),
        cmocka_unit_test(a_twist_is_never_wrapped),
        cmocka_unit_test(the_arc_tangent_of_lanes_is_as_good_as_a_float),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
