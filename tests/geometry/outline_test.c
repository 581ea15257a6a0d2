#include "engine/common/random.h"
#include "geometry/outline.h"
#include "support/check.h"

#include <stdlib.h>

static double area_of(const DVec *v, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 2; i < count; i++) {
        sum += dvec_cross(dvec_sub(v[i - 1], v[0]), dvec_sub(v[i], v[0]));
    }
    return sum / 2;
}

static bool contains(const DVec *v, uint32_t count, DVec p) {
    bool inside = false;
    for (uint32_t i = 0, j = count - 1; i < count; j = i++) {
        inside ^= (v[i].y > p.y) != (v[j].y > p.y) &&
                  p.x < v[i].x + (v[j].x - v[i].x) * (p.y - v[i].y) / (v[j].y - v[i].y);
    }
    return inside;
}

// Checks that the pieces are strictly convex and tile the outline, and returns how many there are.
static uint32_t check_split(const DVec *v, uint32_t count, uint32_t limit, double least_area) {
    OutlinePieces pieces = {0};
    assert_null(outline_check(v, count));
    assert_true(outline_split(&default_allocator, v, count, limit, &pieces));
    double area = 0;
    for (uint32_t i = 0; i < pieces.count; i++) {
        const DVec *p = pieces.vertices.at + pieces.starts.at[i];
        const uint32_t n = pieces.starts.at[i + 1] - pieces.starts.at[i];
        assert_in_range(n, 3, limit);
        for (uint32_t k = 0; k < n; k++) {
            assert_true(dvec_cross(dvec_sub(p[(k + 1) % n], p[k]),
                                   dvec_sub(p[(k + 2) % n], p[(k + 1) % n])) > 0);
        }
        assert_true(area_of(p, n) > least_area);
        area += area_of(p, n);
    }
    assert_near(area, fabs(area_of(v, count)), 1e-9 * area);
    Random random = {count};
    for (int sample = 0; sample < 40; sample++) {
        const DVec p = {random_between(&random, -5, 5), random_between(&random, -5, 5)};
        int covers = 0;
        for (uint32_t i = 0; i < pieces.count; i++) {
            covers += contains(pieces.vertices.at + pieces.starts.at[i],
                               pieces.starts.at[i + 1] - pieces.starts.at[i], p);
        }
        assert_int_equal(covers, contains(v, count, p));
    }
    const uint32_t made = pieces.count;
    outline_pieces_free(&default_allocator, &pieces);
    return made;
}

static void make_star(DVec *v, uint32_t count, double low, double high, Random *random) {
    for (uint32_t i = 0; i < count; i++) {
        const DVec spoke = {random_between(random, low, high), 0};
        v[i] = dvec_rotate(trig_cos_sin(2 * TRIG_PI * i / count), spoke);
    }
}

static bool lies_on(DVec a, DVec b, DVec p) {
    return dvec_cross(dvec_sub(a, p), dvec_sub(b, p)) == 0 &&
           dvec_dot(dvec_sub(a, p), dvec_sub(b, p)) <= 0;
}

static bool straddles(DVec a, DVec b, DVec c, DVec d) {
    const DVec along = dvec_sub(b, a);
    return dvec_cross(along, dvec_sub(c, a)) * dvec_cross(along, dvec_sub(d, a)) < 0;
}

// Exact on a small grid, where no vertex repeats its neighbour.
static bool is_simple(const DVec *v, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const DVec a = v[i], b = v[(i + 1) % count];
        for (uint32_t k = 2; k < count; k++) {
            const DVec c = v[(i + k) % count], d = v[(i + k + 1) % count];
            if (lies_on(a, b, c) || (straddles(a, b, c, d) && straddles(c, d, a, b))) {
                return false;
            }
        }
    }
    return true;
}

TEST(grid_outlines_agree_with_brute_force) {
    Random random = {1};
    int simple = 0;
    for (int round = 0; round < 60000; round++) {
        DVec v[10];
        const uint32_t count = 3 + random_below(&random, 7);
        bool repeats = false;
        for (uint32_t i = 0; i < count; i++) {
            v[i] = (DVec){random_below(&random, 5), random_below(&random, 5)};
        }
        for (uint32_t i = 0; i < count; i++) {
            repeats |= dvec_distance(v[i], v[(i + 1) % count]) == 0;
        }
        if (repeats) {
            continue;
        }
        assert_int_equal(outline_check(v, count) == NULL, is_simple(v, count));
        if (is_simple(v, count)) {
            check_split(v, count, 3 + random_below(&random, 6), 0);
            simple++;
        }
    }
    assert_true(simple > 10000);
}

TEST(stars_are_tiled) {
    Random random = {2};
    DVec v[2000];
    for (int round = 0; round < 200; round++) {
        const uint32_t count = round == 0 ? COUNT_OF(v) : 5 + random_below(&random, 80);
        make_star(v, count, round % 2 ? 4.9 : 1, 5, &random);
        check_split(v, count, 8, 0);
    }
}

TEST(plain_shapes_get_few_fat_pieces) {
    const DVec box[] = {{0, 0}, {0, 0}, {0, 1}, {1, 1}, {2, 1}, {2, 0}, {1, 0}, {1e-17, -1e-17}};
    const DVec ell[] = {{0, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 4}, {0, 4}};
    const DVec tee[] = {{0, 0}, {1, 0}, {1, 3}, {3, 3}, {3, 4}, {-2, 4}, {-2, 3}, {0, 3}};
    const DVec ground[] = {{-1e8, -1}, {1e8, -1}, {1e8, 0}, {-1e8, 0}};
    assert_int_equal(check_split(box, COUNT_OF(box), 4, 1.9), 1);
    assert_int_equal(check_split(ell, COUNT_OF(ell), 8, 3), 2);
    assert_in_range(check_split(tee, COUNT_OF(tee), 8, 1), 2, 3);
    assert_int_equal(check_split(ground, COUNT_OF(ground), 8, 1e8), 1);
    Random random = {3};
    DVec round[60];
    make_star(round, 12, 1, 1, &random);
    assert_int_equal(check_split(round, 12, 8, 1.4), 2);
    make_star(round, 60, 1, 1, &random);
    assert_int_equal(check_split(round, 60, 8, 0.3), 10);
}

TEST(faults_are_named) {
    const DVec line[] = {{0, 0}, {1, 1}, {2, 2}};
    const DVec bow[] = {{0, 0}, {1, 1}, {1, 0}, {0, 1}};
    const DVec wild[] = {{0, 0}, {1, NAN}, {1, 0}};
    assert_string_equal(outline_check(line, 2), "the outline has fewer than 3 vertices");
    assert_string_equal(outline_check(line, 3), "the outline has no area");
    assert_string_equal(outline_check(bow, 4), "the outline crosses or touches itself");
    assert_string_equal(outline_check(wild, 3), "the outline has a vertex that is not finite");
}

static void *allocate_a_few(void *left, size_t size) {
    return (*(int *)left)-- > 0 ? aligned_alloc(64, size) : NULL;
}

static void release(__attribute__((unused)) void *context, void *memory) {
    free(memory);
}

TEST(every_allocation_can_fail) {
    Random random = {4};
    DVec v[40];
    make_star(v, COUNT_OF(v), 1, 5, &random);
    for (int allowed = 0, left = -1; left < 0; allowed++) {
        const PhysimAllocator allocator = {allocate_a_few, release, &left};
        OutlinePieces pieces = {0};
        left = allowed;
        const bool ok = outline_split(&allocator, v, COUNT_OF(v), 8, &pieces);
        assert_int_equal(ok, left >= 0);
        outline_pieces_free(&allocator, &pieces);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grid_outlines_agree_with_brute_force),
        cmocka_unit_test(stars_are_tiled),
        cmocka_unit_test(plain_shapes_get_few_fat_pieces),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(every_allocation_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
