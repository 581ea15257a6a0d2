#include "figures.h"

#include "check.h"
#include "tool/import/open.h"
#include "tool/support/text.h"
#include "tool/trace/reader.h"

#include <stdlib.h>
#include <string.h>

Incident last_incident;

static char *replaced(char *text, char old, char new) {
    for (char *at = text; (at = strchr(at, old)); at++) {
        *at = new;
    }
    return text;
}

Scenario *scenario_of(uint32_t steps, const char *keys) {
    Text text = {0};
    Scenario *scenario = NULL;
    Error error = {0};
    const char *world = strstr(keys, "'dimensions': 3") ? "'hz': 10, 'gravity': [0, 0, 0],"
                                                        : "'hz': 10, 'gravity': [0, 0],";
    text_printf(&text, "{'steps': %u, %s %s}", steps, strstr(keys, "'hz'") == keys ? "" : world,
                keys);
    scenario_from_text("test", replaced(text.at, '\'', '"'), NULL, &scenario, &error);
    assert_string_equal(error.message, "");
    text_free(&text);
    return scenario;
}

void hand_over(const Scenario *scenario, const Frame *frame, Referee **referee) {
    uint8_t *bytes = NULL;
    size_t size = 0;
    Error error = {0};
    assert_true(referee_save(*referee, &bytes, &size, &error));
    referee_destroy(*referee);
    assert_true(referee_create(scenario, NULL, referee, &error));
    assert_true(referee_resume(*referee, frame, bytes, size, &error));
    free(bytes);
}

static double judge(Metric metric, uint32_t steps, const char *keys, const char *rows,
                    bool resumes) {
    Scenario *scenario = scenario_of(steps, keys);
    Text text = {0};
    text_printf(&text, "step,body,%s;%s",
                scenario->dimensions == 3 ? "x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz"
                                          : "x,y,angle,vx,vy,omega",
                rows);
    FILE *stream = fmemopen(replaced(text.at, ';', '\n'), text.length, "r");
    TraceReader *reader = NULL;
    Referee *referee = NULL;
    Error error = {0};
    Frame frame;
    Verdict verdict;
    assert_true(trace_open_stream(stream, "test", scenario, &reader, &error));
    assert_true(referee_create(scenario, NULL, &referee, &error));
    while (trace_next(reader, &frame, &error) == TRACE_FRAME) {
        assert_true(referee_step(referee, &frame, &verdict, &error));
        last_incident = verdict.incident_count ? verdict.incidents[0] : last_incident;
        if (resumes) {
            hand_over(scenario, &frame, &referee);
        }
    }
    assert_string_equal(error.message, "");
    const Metrics totals = referee_totals(referee);
    referee_destroy(referee);
    trace_close(reader);
    fclose(stream);
    text_free(&text);
    scenario_destroy(scenario);
    return totals.values[metric];
}

double figure(Metric metric, uint32_t steps, const char *keys, const char *rows) {
    return judge(metric, steps, keys, rows, false);
}

double resumed_figure(Metric metric, uint32_t steps, const char *keys, const char *rows) {
    return judge(metric, steps, keys, rows, true);
}

double faults_in(uint32_t steps, const char *keys, const char *rows) {
    double faults = 0;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        faults += metric_is_fault(metric) ? figure(metric, steps, keys, rows) : 0;
    }
    return faults;
}
