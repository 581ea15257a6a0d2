#include "engine/common/random.h"
#include "engine/common/trig.h"
#include "support/check.h"
#include "tool/import/open.h"
#include "tool/support/text.h"
#include "tool/trace/reader.h"
#include "tool/trace/writer.h"

#include <stdlib.h>
#include <string.h>

#define HEADER "step,body,x,y,angle,vx,vy,omega\n"

static const char scene[] = "{\"hz\": 10, \"steps\": 2, \"bodies\": [{\"type\": \"static\"}, "
                            "{\"name\": \"b\xc3\xa4ll, \\\"a\\\"\"}]}";

static Error error;

// The second body's last state. `error` says whether the whole trace was read.
static PhysimBodyState read_bytes(const char *bytes, size_t size, const char *scenario_text) {
    Scenario *scenario = NULL;
    TraceReader *reader = NULL;
    PhysimBodyState state = {0};
    Frame frame;
    error = (Error){0};
    assert_true(!scenario_text ||
                scenario_from_text("test", scenario_text, NULL, &scenario, &error));
    FILE *stream = fmemopen((void *)bytes, size, "r");
    if (trace_open_stream(stream, "t.csv", scenario, &reader, &error)) {
        while (trace_next(reader, &frame, &error) == TRACE_FRAME) {
            state = frame.body_count > 1 ? frame.states[1] : state;
        }
    }
    trace_close(reader);
    fclose(stream);
    scenario_destroy(scenario);
    return state;
}

static PhysimBodyState read_text(const char *text) {
    return read_bytes(text, strlen(text), scene);
}

TEST(what_is_written_reads_back_exactly) {
    enum {
        STEPS = 2000
    };
    static PhysimBodyState states[STEPS][2];
    Random random = {1};
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    const uint32_t changed[] = {1, 0};
    for (uint32_t step = 0; step < STEPS; step++) {
        states[step][1].position.x = random_between(&random, -1e5, 1e5);
        states[step][1].angular_velocity = random_between(&random, -1e-9, 1e-9);
        const FrameWaypoint waypoint = {1, step % 2 ? 0.25 : 1e-30, {states[step][1]}};
        const Frame frame = {step,      2,        {states[step]}, changed, step ? 1 : 2,
                             &waypoint, step > 0, NULL,           2};
        assert_true(trace_write(stream, &frame, &error));
    }
    fclose(stream);
    stream = fmemopen(text, size, "r");
    TraceReader *reader = NULL;
    Frame frame;
    assert_true(trace_open_stream(stream, "t.csv", NULL, &reader, &error));
    for (uint32_t step = 0; step < STEPS; step++) {
        assert_int_equal(trace_next(reader, &frame, &error), TRACE_FRAME);
        assert_memory_equal(frame.states, states[step], sizeof states[step]);
        assert_int_equal(frame.changed_count, step ? 1 : 2);
        assert_int_equal(frame.waypoint_count, step > 0);
        assert_true(step % 2 == 0 || frame.waypoints[0].fraction == 0.25);
    }
    assert_int_equal(trace_next(reader, &frame, &error), TRACE_END);
    assert_true(trace_has_waypoints(reader));
    trace_close(reader);
    fclose(stream);
    free(text);
}

TEST(every_way_to_save_it_reads_the_same) {
    const char *const forms[] = {
        HEADER "2,1,1.5,-2,0,0,0,0",
        "```\n" HEADER "2,1,\"1,5\",-2.0,0,0,0,0\n```\n",
        "\xef\xbb\xbf" HEADER "\r\n2.0,1.0,1.5,-2,0,0,0,0\r\n,,,\r\n",
        "A 5\" title\r\rSTEP, Body ,X,Y,angle,vx,vy,omega\r 2 , 1 , 15e-1 ,\xe2\x88\x92"
        "2,0,0,0,0\r",
        "sep=;\nstep;body;x;y;angle;vx;vy;omega\n2;1;1,5;-2;0;0;0;0;\n",
        "y\tnote\tx\tomega\tvy\tvx\tangle\tbody\tstep\n-2\t\"a\nb\"\t1.5\t0\t0\t0\t0\t1\t2\n",
        HEADER "# a remark\n" HEADER "\"2\",\"b\xc3\xa4ll, \"\"a\"\"\",\"1,5\",-2,0,0,0,0\n",
        HEADER "2,\"b\xe4ll, \"\"a\"\"\",1.5,-2,0,0,0,0\n3,1,9,9,0,0,0,0\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const PhysimBodyState state = read_text(forms[i]);
        assert_string_equal(error.message, "");
        assert_near(state.position.x, 1.5, 0);
        assert_near(state.position.y, -2, 0);
    }
}

TEST(long_utf16_reads_in_either_order) {
    Text narrow = {0};
    text_add(&narrow, HEADER);
    for (int step = 0; step <= 5000; step++) {
        text_printf(&narrow, "%d,rock,0,0,0,0,0,0\r\n%d,b\xe4ll,%d,0,0,0,0,0\r\n", step, step,
                    step);
    }
    for (size_t low = 0; low < 2; low++) {
        char *wide = calloc(narrow.length + 1, 2);
        wide[low] = '\xff';
        wide[1 - low] = '\xfe';
        for (size_t i = 0; i < narrow.length; i++) {
            wide[2 + 2 * i + low] = narrow.at[i];
        }
        assert_near(read_bytes(wide, 2 + 2 * narrow.length, NULL).position.x, 5000, 0);
        assert_near(read_bytes(wide + 2, 2 * narrow.length, NULL).position.x, 5000, 0);
        free(wide);
    }
    text_free(&narrow);
}

TEST(mistakes_name_their_place_and_cause) {
    const char *const cases[][2] = {
        {"hello\n", "t.csv: not a trace"},
        {HEADER, "no rows"},
        {"step,body,x,y,angle,vx,vy\n", "t.csv:1: the header has no column \"omega\""},
        {"x," HEADER, "two columns named \"x\""},
        {HEADER "0,1,0,0,0,0,0\n", "t.csv:2: the row has no omega"},
        {HEADER "0,1,1,5,0,0,0,0,0\n", "9 fields"},
        {HEADER "0,1,nan,0,0,0,0,0\n", "x: expected a finite number, not \"nan\""},
        {HEADER "0,1,0.5,\"1,234\",0,0,0,0\n", "ambiguous"},
        {HEADER "0,2,0,0,0,0,0,0\n", "no body \"2\""},
        {HEADER "-0.5,1,0,0,0,0,0,0\n", "out of order"},
        {HEADER "2,1,0,0,0,0,0,0\n1,0,0,0,0,0,0,0\n", "t.csv:3: step 1 is out of order"},
        {HEADER "1,1,0,0,0,0,0,0\n0.5,1,0,0,0,0,0,0\n", "already has a row at step 1"},
        {HEADER "1e12,1,0,0,0,0,0,0\n", "past the limit"},
        {HEADER "1,1,0,0,0,3,0,0\n", "ends early, at step 1 of 2"},
        {HEADER "1,1,0,0,3,0,0,30\n2,1,0,0,-3,0,0,90\n", "looks wrapped"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        read_text(cases[i][0]);
        assert_int_equal(error.kind, ERROR_INPUT);
        if (!strstr(error.message, cases[i][1])) {
            fail_msg("\"%s\" is not in: %s", cases[i][1], error.message);
        }
    }
}

TEST(wrapped_angles_are_unwrapped_and_others_left_alone) {
    const double turn = 2 * TRIG_PI;
    assert_near(read_text(HEADER "1,1,0,0,3,0,0,30\n2,1,0,0,-3,0,0,1\n").angle, turn - 3, 1e-12);
    assert_near(read_text(HEADER "1,1,0,0,6.2,0,0,-1\n2,1,0,0,6.1,0,0,-1\n").angle, 6.1 - turn,
                1e-12);
    assert_near(
        read_text(HEADER "0,1,0,0,0,0,0,70\n1,1,0,0,0.717,0,0,70\n2,1,0,0,1.434,0,0,70\n").angle,
        14, 1e-3);
    assert_near(read_text(HEADER "1,1,0,0,3,0,0,30\n2,1,0,0,-3,0,0,-70\n").angle, -3, 0);
    assert_near(read_text(HEADER "1,1,0,0,9,0,0,0\n2,1,0,0,2.72,0,0,0\n").angle, 2.72, 0);
    assert_near(read_text(HEADER "1,1,0,0,6.2,0,0,-1\n2,0,0,0,7,0,0,0\n").angle, 6.2, 0);
    assert_string_equal(error.message, "");
}

TEST(a_static_body_follows_its_events_without_rows) {
    const char text[] = HEADER "0,0,0,0,0,0,0,0\n";
    const char moved[] = "{\"steps\": 3, \"bodies\": [{}, {\"type\": \"static\"}], \"events\": "
                         "[{\"step\": 1, \"body\": 1, \"position\": [4, 0]}]}";
    assert_near(read_bytes(text, strlen(text), moved).position.x, 4, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_reads_back_exactly),
        cmocka_unit_test(every_way_to_save_it_reads_the_same),
        cmocka_unit_test(long_utf16_reads_in_either_order),
        cmocka_unit_test(mistakes_name_their_place_and_cause),
        cmocka_unit_test(wrapped_angles_are_unwrapped_and_others_left_alone),
        cmocka_unit_test(a_static_body_follows_its_events_without_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
