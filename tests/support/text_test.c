// Escaping, tables, JSON and spelling.
#include "support/check.h"
#include "tool/support/escape.h"
#include "tool/support/spelling.h"
#include "tool/support/table.h"

#include <math.h>
#include <stdlib.h>

TEST(users_text_stays_text) {
    static const struct {
        Escape escape;
        const char *text, *escaped;
    } cases[] = {
        {ESCAPE_TERMINAL, "é\033[2J\n\xc2\x9b\xe2\x80\xa8", "é\\x1b[2J\\n\\x9b\\u2028"},
        {ESCAPE_TERMINAL, "a\x9b\xc0\x80\xe2\x82", "a\ufffd\ufffd\ufffd\ufffd\ufffd"},
        {ESCAPE_JSON, "</script>\"\\\x01", "\"\\u003c/script>\\\"\\\\\\u0001\""},
        {ESCAPE_CSV, "a,\"b\"\n", "\"a,\"\"b\"\"\\n\""},
        {ESCAPE_CSV, " =1+1", "\"' =1+1\""},
        {ESCAPE_CSV, "", "\"\""},
        {ESCAPE_MARKDOWN, "_a_b|[c]<i>", "\\_a_b\\|\\[c\\]&lt;i&gt;"},
        {ESCAPE_XML, "<a b='\"'>&\x02", "&lt;a b=&#39;&quot;&#39;&gt;&amp;\\x02"},
        {ESCAPE_SHELL, "ball.bullet=true", "ball.bullet=true"},
        {ESCAPE_SHELL, "it's *", "'it'\\''s *'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = {0};
        escape_add(&text, cases[i].escape, cases[i].text);
        assert_string_equal(text_string(&text), cases[i].escaped);
        text_free(&text);
    }
}

static void check_table(TableFormat format, const char *expected) {
    Table table = {0};
    table_column(&table, "name");
    table_column(&table, "size");
    table_column(&table, "ok");
    table_text(&table, "箱é");
    table_number(&table, 1.23456);
    table_bool(&table, true);
    table_printf(&table, "=%d|2", 1);
    table_number(&table, NAN);
    table_bool(&table, false);
    table_colour(&table, COLOUR_RED);

    char *printed;
    size_t length;
    FILE *stream = open_memstream(&printed, &length);
    Error error;
    assert_true(table_print(&table, format, stream, &error));
    fclose(stream);
    assert_string_equal(printed, expected);
    free(printed);
    table_free(&table);
}

TEST(prints_a_table_in_every_format) {
    check_table(TABLE_TEXT, "name   size  ok\n"
                            "箱é   1.235  yes\n"
                            "=1|2      -  no\n");
    check_table(TABLE_MARKDOWN, "| name  |  size | ok  |\n"
                                "| ----- | ----: | --- |\n"
                                "| 箱é   | 1.235 | yes |\n"
                                "| =1\\|2 |     - | no  |\n");
    check_table(TABLE_CSV, "name,size,ok\n\"箱é\",1.23456,true\n\"'=1|2\",,false\n");
    check_table(TABLE_JSON, "[\n  {\"name\": \"箱é\", \"size\": 1.23456, \"ok\": true},\n"
                            "  {\"name\": \"=1|2\", \"size\": null, \"ok\": false}\n]\n");
    check_table(TABLE_JSON_LINES, "{\"name\":\"箱é\",\"size\":1.23456,\"ok\":true}\n"
                                  "{\"name\":\"=1|2\",\"size\":null,\"ok\":false}\n");
}

TEST(suggests_only_near_words) {
    static const char *const known[] = {"hz", "steps", "velocity", "angular_velocity", NULL};
    assert_string_equal(spelling_nearest("setps", known), "steps");
    assert_string_equal(spelling_nearest("angularVelocity", known), "angular_velocity");
    assert_string_equal(spelling_nearest("vel", known), "velocity");
    assert_string_equal(spelling_nearest("Hz", known), "hz");
    assert_null(spelling_nearest("x", known));
    assert_null(spelling_nearest("colour", known));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(users_text_stays_text),
        cmocka_unit_test(prints_a_table_in_every_format),
        cmocka_unit_test(suggests_only_near_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
