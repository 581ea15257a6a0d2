// Inertia tensors and free rotation, against their definitions.
#include "engine/common/random.h"
#include "math/inertia.h"
#include "physim/3d/body.h"
#include "support/check.h"

static Random random_source = {1};

static DVec random_vector(double size) {
    const double x = random_between(&random_source, -size, size);
    const double y = random_between(&random_source, -size, size);
    return (DVec){x, y, random_between(&random_source, -size, size)};
}

static DRot random_rotation(void) {
    return quat_from_turn(random_vector(3));
}

// That of a box with these sides, turned any way.
static PhysimMat3 random_tensor(DVec sides) {
    const DVec squares = vec3_product(sides, sides);
    return mat3_rotated(
        random_rotation(),
        mat3_diagonal((DVec){squares.y + squares.z, squares.z + squares.x, squares.x + squares.y}));
}

static const DVec shapes[] = {{1, 2, 3}, {1, 1, 5}, {4, 4, 0.01}, {0.01, 0.02, 1}, {100, 300, 200}};

TEST(principal_axes_give_the_tensor_back) {
    for (int i = 0; i < 200; i++) {
        const PhysimMat3 tensor = random_tensor(shapes[i % 5]);
        const Inertia inertia = inertia_of(tensor, 0);
        const DVec spin = random_vector(1);
        const DVec expected = mat3_times(tensor, spin);
        const DVec momentum = mat3_times(inertia_tensor(&inertia, QUAT_IDENTITY), spin);
        assert_near(vec3_distance(momentum, expected), 0,
                    1e-6 * (tensor.x.x + tensor.y.y + tensor.z.z));
        assert_near(
            vec3_distance(mat3_times(inertia_inverse(&inertia, QUAT_IDENTITY), momentum), spin), 0,
            1e-9);
    }
}

// The lock gives a torque about its own axis, and none about the others.
TEST(a_locked_axis_takes_no_spin) {
    for (int i = 0; i < 50; i++) {
        const Inertia inertia = inertia_of(random_tensor(shapes[i % 2]), PHYSIM_AXIS_Y);
        const DRot rotation = random_rotation();
        const DVec impulse = random_vector(1);
        const DVec spin = mat3_times(inertia_inverse(&inertia, rotation), impulse);
        const DVec momentum = mat3_times(inertia_tensor(&inertia, rotation), spin);
        assert_near(spin.y, 0, 0);
        assert_near(momentum.x, impulse.x, 1e-9);
        assert_near(momentum.z, impulse.z, 1e-9);
    }
}

// From a thousandth of a radian in the time to a thousand, which takes each way of finding the
// turn.
TEST(a_free_turn_keeps_momentum_and_energy) {
    for (int i = 0; i < 2100; i++) {
        const Inertia inertia = inertia_of(random_tensor(shapes[i % 5]), 0);
        const DRot rotation = random_rotation();
        const DVec spin = random_vector(1e-3 * (1 << i / 100));
        const FreeTurn turn = free_turn(&inertia, rotation, spin, 1);
        const DVec before = mat3_times(inertia_tensor(&inertia, rotation), spin);
        const DVec after =
            mat3_times(inertia_tensor(&inertia, quat_turned(rotation, turn.path)), turn.end);
        assert_near(vec3_distance(after, before) / vec3_length(before), 0, 1e-6);
        assert_near(vec3_dot(after, turn.end) / vec3_dot(before, spin), 1, 1e-6);
    }
}

// A symmetric top's axis goes round its momentum at |L| / I, for the moment I across that axis.
TEST(a_top_precesses_at_its_known_rate) {
    const Inertia inertia = inertia_of(mat3_diagonal((DVec){2, 1, 2}), 0);
    DRot rotation = QUAT_IDENTITY;
    DVec spin = {1.5, 4, 0};
    for (int step = 0; step < 600; step++) {
        const FreeTurn turn = free_turn(&inertia, rotation, spin, 1.0 / 120);
        rotation = quat_turned(rotation, vec3_scale(1.0 / 120, turn.path));
        spin = turn.end;
    }
    const DVec up = {0, 1, 0};
    const DVec expected = quat_rotate(quat_from_turn(vec3_scale(5.0 / 2, (DVec){3, 4, 0})), up);
    assert_near(vec3_distance(quat_rotate(rotation, up), expected), 0, 2e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(principal_axes_give_the_tensor_back),
        cmocka_unit_test(a_locked_axis_takes_no_spin),
        cmocka_unit_test(a_free_turn_keeps_momentum_and_energy),
        cmocka_unit_test(a_top_precesses_at_its_known_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
