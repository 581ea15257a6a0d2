#include "tool/verify/findings.h"

#include "tool/batch/jobs.h"
#include "tool/run/golden.h"
#include "tool/support/escape.h"
#include "tool/support/json.h"
#include "tool/support/number.h"
#include "tool/support/output.h"
#include "tool/support/path.h"

#include <stdlib.h>
#include <string.h>

static const char *const status_names[STATUS_COUNT] = {
    [STATUS_OK] = "ok",
    [STATUS_WRITTEN] = "written",
    [STATUS_REMOVED] = "removed",
    [STATUS_SKIPPED] = "skipped",
    [STATUS_MISSING] = "missing",
    [STATUS_ORPHANED] = "orphaned",
    [STATUS_UNMET] = "expectation_failed",
    [STATUS_UNCHECKED] = "nothing_checked",
    [STATUS_SCENARIO_CHANGED] = "scenario_changed",
    [STATUS_METHOD_CHANGED] = "method_changed",
    [STATUS_PHYSICS_CHANGED] = "physics_changed",
    [STATUS_METRICS_CHANGED] = "metrics_changed",
    [STATUS_FAULT] = "determinism_fault",
    [STATUS_ERROR] = "error",
};

typedef struct Session {
    const Checks *checks;
    Findings *pieces; // for each piece of work, and then for the conclusion
    FILE *text;       // where to print findings as they come, or NULL
    Progress progress;
    uint32_t totals[GRADE_COUNT];
    uint32_t expectations[GRADE_COUNT];
    uint32_t errors;
    ErrorKind worst;
} Session;

Finding *findings_add(Findings *findings, const char *path) {
    const bool added =
        ARRAY_PUSH(&default_allocator, *findings, (Finding){.path = path, .step = NO_STEP});
    return added ? &findings->at[findings->count - 1] : NULL;
}

void finding_set_error(Finding *finding, const Error *error) {
    finding->status = STATUS_ERROR;
    finding->error = error->kind;
    text_cut(&finding->message, 0);
    text_add(&finding->message, error->message);
}

static void findings_free(Findings *findings) {
    for (uint32_t i = 0; i < findings->count; i++) {
        text_free(&findings->at[i].method);
        text_free(&findings->at[i].golden);
        text_free(&findings->at[i].message);
        text_free(&findings->at[i].details);
    }
    ARRAY_FREE(&default_allocator, *findings);
}

static Grade grade_of(const Finding *finding) {
    if (finding->status == STATUS_SKIPPED) {
        return GRADE_SKIPPED;
    }
    return finding->status >= STATUS_MISSING ? GRADE_FAILED : GRADE_PASSED;
}

static void print_finding(const Finding *finding, FILE *stream) {
    static const Colour colours[GRADE_COUNT] = {COLOUR_GREEN, COLOUR_RED, COLOUR_YELLOW};
    const Grade grade = grade_of(finding);
    const char *failure = finding->status == STATUS_ERROR ? "ERROR" : "FAILED";
    fprintf(stream, "%s%-7s%s ", terminal_colour(stream, colours[grade]),
            grade == GRADE_FAILED ? failure : status_names[finding->status],
            terminal_colour(stream, COLOUR_NONE));
    escape_print(stream, ESCAPE_TERMINAL, finding->path);
    fputs(finding->method.length > 0 ? " " : "", stream);
    escape_print(stream, ESCAPE_TERMINAL, text_string(&finding->method));
    fputs(finding->message.length > 0 ? ": " : "", stream);
    escape_print(stream, ESCAPE_TERMINAL, text_string(&finding->message));
    fputc('\n', stream);
    for (const char *line = text_string(&finding->details); *line;) {
        const int length = (int)strcspn(line, "\n") + 1;
        fprintf(stream, "        %.*s", length, line);
        line += length;
    }
}

static void work(void *context, uint64_t index, void *result) {
    const Session *session = context;
    *(bool *)result =
        session->checks->check(session->checks->context, index, &session->pieces[index]);
}

static bool deliver(void *context, uint64_t index, const void *result, Error *error) {
    Session *session = context;
    const Findings *findings = &session->pieces[index];
    progress_clear(&session->progress);
    for (uint32_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->at[i];
        if (finding->method.failed || finding->golden.failed || finding->message.failed ||
            finding->details.failed) {
            return error_no_memory(error);
        }
        session->totals[grade_of(finding)]++;
        for (int grade = 0; grade < GRADE_COUNT; grade++) {
            session->expectations[grade] += finding->expectations[grade];
        }
        if (finding->status == STATUS_ERROR) {
            session->errors++;
            session->worst = finding->error > session->worst ? finding->error : session->worst;
            terminal_note(COLOUR_RED, "error", "%s", text_string(&finding->message));
        }
        if (session->text) {
            print_finding(finding, session->text);
        }
    }
    const bool ok = (*(const bool *)result || error_no_memory(error)) &&
                    (!session->text || output_flush(session->text, "-", error));
    progress_update(&session->progress, index + 1);
    return ok;
}

static void add_text(Json *json, const char *key, const Text *text) {
    json_string(json, key, text->length > 0 ? text->at : NULL);
}

static void add_finding(Json *json, const Finding *finding) {
    json_object(json, NULL);
    json_string(json, "path", finding->path);
    add_text(json, "method", &finding->method);
    json_string(json, "status", status_names[finding->status]);
    if (finding->step != NO_STEP) {
        json_integer(json, "step", finding->step);
    }
    if (finding->ran) {
        json_hash(json, "hash", finding->hash);
    }
    if (finding->golden.length > 0) {
        add_text(json, "golden", &finding->golden);
        json_integer(json, "failed_expectations", finding->expectations[GRADE_FAILED]);
    }
    add_text(json, "message", &finding->message);
    add_text(json, "details", &finding->details);
    json_end(json);
}

static void print_json(const Session *session, FILE *stream) {
    Json json = json_start(stream, 2);
    json_object(&json, NULL);
    json_integer(&json, "format", 1);
    json_integer(&json, "physics", physim_physics_revision());
    for (int i = 0; i < GRADE_COUNT; i++) {
        json_integer(&json, grade_names[i], session->totals[i]);
    }
    if (session->checks->counts_expectations) {
        json_object(&json, "expectations");
        for (int i = 0; i < GRADE_COUNT; i++) {
            json_integer(&json, grade_names[i], session->expectations[i]);
        }
        json_end(&json);
    }
    json_array(&json, "results");
    for (size_t i = 0; i <= session->checks->count; i++) {
        for (uint32_t k = 0; k < session->pieces[i].count; k++) {
            add_finding(&json, &session->pieces[i].at[k]);
        }
    }
    json_end(&json);
    json_end(&json);
}

static void print_attribute(FILE *stream, const char *name, const char *value) {
    fprintf(stream, " %s=\"", name);
    escape_print(stream, ESCAPE_XML, value);
    fputc('"', stream);
}

static void print_test_case(const Finding *finding, FILE *stream) {
    fputs("    <testcase", stream);
    print_attribute(stream, "classname", finding->path);
    print_attribute(stream, "name",
                    finding->method.length > 0 ? finding->method.at : path_base(finding->path));
    print_attribute(stream, "file", finding->path);
    fprintf(stream, " time=\"%.3f\"", finding->seconds);
    if (grade_of(finding) == GRADE_PASSED) {
        fputs("/>\n", stream);
        return;
    }
    const char *failure = finding->status == STATUS_ERROR ? "error" : "failure";
    const char *element = finding->status == STATUS_SKIPPED ? "skipped" : failure;
    fprintf(stream, ">\n      <%s", element);
    if (finding->status != STATUS_SKIPPED) {
        print_attribute(stream, "type", status_names[finding->status]);
    }
    print_attribute(stream, "message", text_string(&finding->message));
    fputc('>', stream);
    escape_print(stream, ESCAPE_XML, text_string(&finding->details));
    fprintf(stream, "</%s>\n    </testcase>\n", element);
}

static void print_junit(const Session *session, FILE *stream) {
    const uint32_t *totals = session->totals;
    char counts[128];
    snprintf(counts, sizeof counts, "tests=\"%u\" failures=\"%u\" errors=\"%u\"",
             totals[GRADE_PASSED] + totals[GRADE_FAILED] + totals[GRADE_SKIPPED],
             totals[GRADE_FAILED] - session->errors, session->errors);
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
            "  <testsuite name=\"physim %s\" %s skipped=\"%u\">\n",
            counts, session->checks->name, counts, totals[GRADE_SKIPPED]);
    for (size_t i = 0; i <= session->checks->count; i++) {
        for (uint32_t k = 0; k < session->pieces[i].count; k++) {
            print_test_case(&session->pieces[i].at[k], stream);
        }
    }
    fputs("  </testsuite>\n</testsuites>\n", stream);
}

static void print_totals(const char *label, const uint32_t totals[GRADE_COUNT], FILE *stream) {
    fprintf(stream, "%s%u passed, %u failed", label, totals[GRADE_PASSED], totals[GRADE_FAILED]);
    if (totals[GRADE_SKIPPED] > 0) {
        fprintf(stream, ", %u skipped", totals[GRADE_SKIPPED]);
    }
    fputc('\n', stream);
}

static bool conclude(Session *session, Error *error) {
    const Checks *checks = session->checks;
    const bool done = !checks->conclude || checks->conclude(checks->context, session->pieces,
                                                            &session->pieces[checks->count]);
    return deliver(session, checks->count, &done, error);
}

static bool run_session(Session *session, const CheckOptions *options, Output *junit,
                        Error *error) {
    FILE *stream = junit->stream == stdout ? stderr : stdout;
    session->text = options->json ? NULL : stream;
    session->progress = progress_start("scenarios", 0, session->checks->count + 1);
    const Jobs jobs = {session->checks->count, options->jobs, sizeof(bool), work, deliver, session};
    const bool ok = jobs_run(&jobs, error) && conclude(session, error);
    progress_clear(&session->progress);
    if (!ok) {
        return false;
    }
    if (!session->text) {
        print_json(session, stream);
    } else {
        if (session->checks->counts_expectations) {
            print_totals("expectations: ", session->expectations, stream);
        }
        print_totals("", session->totals, stream);
    }
    if (junit->stream) {
        print_junit(session, junit->stream);
    }
    // Each error has been printed already.
    return output_commit(junit, error) &&
           (session->errors == 0 || error_set(error, session->worst, "%s", ""));
}

bool checks_run(const Checks *checks, const CheckOptions *options, bool *passed, Error *error) {
    Session session = {.checks = checks, .pieces = calloc(checks->count + 1, sizeof(Findings))};
    if (!session.pieces) {
        return error_no_memory(error);
    }
    const char *path = options->junit;
    Output junit = {0};
    const bool ok =
        (!path || (output_make_folders(path, error) && output_open(&junit, path, error))) &&
        run_session(&session, options, &junit, error);
    *passed = session.totals[GRADE_FAILED] == 0;
    output_discard(&junit);
    for (size_t i = 0; i <= checks->count; i++) {
        findings_free(&session.pieces[i]);
    }
    free(session.pieces);
    return ok;
}
