#include "tool/verify/subject.h"

#include "engine/common/clock.h"
#include "tool/import/open.h"
#include "tool/run/describe.h"
#include "tool/support/escape.h"
#include "tool/support/output.h"
#include "tool/verify/mismatch.h"

#include <string.h>
#include <unistd.h>

typedef struct Subject {
    const Verification *verification;
    const char *path;
    ScenarioSource *source;
    Text key;
    Findings *findings;
} Subject;

// The golden file that is missing may be there under the name of an earlier method.
static void report_missing(const Subject *subject, Finding *finding) {
    const FoundFiles *files = &subject->verification->store.files;
    finding->status = STATUS_MISSING;
    for (uint32_t i = 0; i < files->count; i++) {
        Text method = {0};
        if (golden_is_of(&files->at[i], subject->key.at, &method)) {
            text_add(&finding->message,
                     finding->status == STATUS_MISSING
                         ? "the method changed, or is new: there is a golden file for "
                         : ", ");
            text_add(&finding->message, text_string(&method));
            finding->status = STATUS_METHOD_CHANGED;
        }
        text_free(&method);
    }
    text_printf(&finding->message, "%sthe golden file %s is missing; --update writes it",
                finding->status == STATUS_MISSING ? "" : ", but ", finding->golden.at);
}

static bool check_golden(const Subject *subject, GoldenComparison comparison, Finding *finding,
                         Error *error) {
    if (access(finding->golden.at, F_OK) != 0) {
        report_missing(subject, finding);
        return true;
    }
    Golden then;
    comparison.then = &then;
    bool ok = golden_read(finding->golden.at, &then, error);
    if (ok) {
        mismatch_classify(&comparison, finding);
        const bool same_inputs = finding->status >= STATUS_PHYSICS_CHANGED;
        ok = !same_inputs || finding->step == NO_STEP ||
             mismatch_investigate(&comparison, finding, error);
    }
    golden_free(&then);
    return ok;
}

static bool update_golden(GoldenComparison comparison, Finding *finding, Error *error) {
    const char *path = finding->golden.at;
    Golden then;
    Error unreadable;
    comparison.then = &then;
    Finding change = {.status = STATUS_MISSING};
    if (golden_read(path, &then, &unreadable)) {
        change.status = STATUS_OK;
        mismatch_classify(&comparison, &change);
    }
    const bool unchanged =
        change.status == STATUS_OK && then.physics == comparison.now->physics && then.inputs.known;
    finding->status = unchanged ? STATUS_OK : STATUS_WRITTEN;
    finding->message = change.message;
    finding->details = change.details;
    golden_free(&then);

    Output output;
    if (!output_make_folders(path, error) || !output_open(&output, path, error)) {
        return false;
    }
    golden_write(comparison.now, output.stream);
    return output_commit(&output, error);
}

// A mismatch with the golden file keeps its status, and gains the details.
static void report_unmet(const Scenario *scenario, const RunResult *result, Finding *finding) {
    const uint32_t failed = result->grades[GRADE_FAILED];
    if (failed > 0 && finding->status < STATUS_MISSING) {
        finding->status = STATUS_UNMET;
        text_printf(&finding->message, "%s%u of %u expectations failed",
                    finding->message.length > 0 ? "; " : "", failed, result->outcomes.count);
    }
    for (uint32_t i = 0; i < result->outcomes.count; i++) {
        if (result->outcomes.at[i].grade == GRADE_FAILED) {
            char words[FAILURE_SIZE];
            escape_add(&finding->details, ESCAPE_TERMINAL,
                       describe_failure(scenario, result, i, words));
            text_add_char(&finding->details, '\n');
        }
    }
}

static bool run_and_compare(const Subject *subject, const Contender *contender,
                            const Scenario *scenario, Finding *finding, Error *error) {
    const Verification *verification = subject->verification;
    golden_path(&finding->golden, verification->store.folder, subject->key.at, finding->method.at,
                GOLDEN_EXTENSION);
    if (!text_check(&finding->golden, error)) {
        return false;
    }
    RunOptions options = verification->options->run;
    options.engine = contender->engine;
    options.keep_hashes = true;
    RunResult result;
    bool ok = finding->ran = run_scenario(scenario, &options, &result, error);
    if (ok) {
        finding->hash = result.hash;
        memcpy(finding->expectations, result.grades, sizeof result.grades);
        Golden now = golden_of_run(scenario, contender->engine ? contender->name : NULL, &result);
        const GoldenComparison comparison = {verification->options, scenario, &options,
                                             subject->key.at,       NULL,     &now};
        ok = verification->options->update ? update_golden(comparison, finding, error)
                                           : check_golden(subject, comparison, finding, error);
        golden_free(&now);
        if (verification->options->expect) {
            report_unmet(scenario, &result, finding);
        }
    } else if (result.refused && access(finding->golden.at, F_OK) != 0) {
        finding->status = STATUS_SKIPPED;
        finding->refused = true;
        text_add(&finding->message, error->message);
        ok = true;
    }
    run_result_free(&result);
    return ok;
}

static bool is_done(const Subject *subject, const char *method) {
    for (uint32_t i = 0; i < subject->findings->count; i++) {
        if (strcmp(text_string(&subject->findings->at[i].method), method) == 0) {
            return true;
        }
    }
    return false;
}

// Two ways to write one method are checked once.
static bool check_contender(const Subject *subject, const Contender *contender) {
    const double start = clock_seconds();
    ScenarioOverrides overrides = subject->verification->options->overrides;
    overrides.method = contender->method;
    Scenario *scenario = NULL;
    Error error;
    bool ok = scenario_create(subject->source, &overrides, &scenario, &error);
    char text[METHOD_TEXT_SIZE];
    const char *given = contender->name ? contender->name : "";
    const char *name = ok && !contender->engine ? method_name(&scenario->method, text) : given;
    Finding *finding = NULL;
    const bool done = is_done(subject, name);
    if (!done && (finding = findings_add(subject->findings, subject->path))) {
        if (ok && subject->findings->count == 1) {
            subject->verification->options->checks.print_warnings(scenario);
        }
        text_add(&finding->method, name);
        if (!ok || !text_check(&finding->method, &error) ||
            !run_and_compare(subject, contender, scenario, finding, &error)) {
            finding_set_error(finding, &error);
        }
        finding->seconds = clock_seconds() - start;
    }
    scenario_destroy(scenario);
    return done || finding;
}

// A golden file of an engine that this command line does not define cannot be checked.
static bool check_stored_method(const Subject *subject, const FoundFile *file, const char *name) {
    Contender contender;
    Error error;
    if (contender_find(subject->verification->options->engines, name, &contender, &error)) {
        return check_contender(subject, &contender);
    }
    Finding *finding = findings_add(subject->findings, subject->path);
    if (finding) {
        finding->status = STATUS_SKIPPED;
        text_add(&finding->method, name);
        text_add(&finding->golden, file->path);
        text_printf(&finding->message, "give --engine %s=COMMAND to check it", name);
    }
    return finding != NULL;
}

static bool check_methods(const Subject *subject) {
    const Verification *verification = subject->verification;
    bool ok = true;
    for (size_t i = 0; ok && i < verification->options->contender_count; i++) {
        ok = check_contender(subject, &verification->options->contenders[i]);
    }
    // With no method named, the first is the scenario's own, and stored ones are checked too.
    const bool all = !verification->options->contenders[0].name && ok &&
                     subject->findings->at[0].golden.length > 0;
    for (uint32_t i = 0; all && ok && i < verification->store.files.count; i++) {
        const FoundFile *file = &verification->store.files.at[i];
        Text name = {0};
        if (golden_is_of(file, subject->key.at, &name) && !is_done(subject, text_string(&name))) {
            ok = !name.failed && check_stored_method(subject, file, text_string(&name));
        }
        text_free(&name);
    }
    return ok;
}

bool verify_scenario(const Verification *verification, const char *path, Findings *findings) {
    Subject subject = {.verification = verification, .path = path, .findings = findings};
    golden_key(&verification->store, path, &subject.key);
    Error error;
    bool ok = false;
    if (text_check(&subject.key, &error) && scenario_source_open(path, &subject.source, &error)) {
        ok = check_methods(&subject);
    } else if (findings_add(findings, path)) {
        finding_set_error(&findings->at[0], &error);
        ok = true;
    }
    scenario_source_destroy(subject.source);
    text_free(&subject.key);
    return ok;
}
