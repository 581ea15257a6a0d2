#include "engine/common/clock.h"
#include "tool/cli/command.h"
#include "tool/cli/mismatch.h"
#include "tool/import/open.h"
#include "tool/run/describe.h"
#include "tool/run/golden_store.h"
#include "tool/support/escape.h"
#include "tool/support/output.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const Option option_golden = {
    .name = "golden",
    .kind = OPTION_FOLDER,
    .value = "DIR",
    .help = "the folder of golden files (default golden)",
};
static const Option option_update = {
    .name = "update",
    .help = "write the golden files instead of checking them",
};
static const Option option_prune = {
    .name = "prune",
    .help = "with --update, delete golden files whose scenario is gone",
};
static const Option option_expect = {
    .name = "expect",
    .help = "also fail when a scenario's expectation does",
};
static const Option option_expect_off = {
    .name = "no-expect",
    .help = "only count the expectations that fail, which is the default",
};

typedef struct Verification {
    const Arguments *arguments;
    RunOptions options;
    Contenders contenders;
    FoundFiles scenarios;
    GoldenStore store;
    bool update, expect;
} Verification;

// One scenario file, under each of its methods.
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

static bool check_golden(const Subject *subject, Comparison comparison, Finding *finding,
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

static bool update_golden(Comparison comparison, Finding *finding, Error *error) {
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
    RunOptions options = verification->options;
    options.engine = contender->engine;
    options.keep_hashes = true;
    RunResult result;
    bool ok = finding->ran = run_scenario(scenario, &options, &result, error);
    if (ok) {
        finding->hash = result.hash;
        memcpy(finding->expectations, result.grades, sizeof result.grades);
        Golden now = golden_of_run(scenario, contender->engine ? contender->name : NULL, &result);
        const Comparison comparison = {verification->arguments, scenario, &options,
                                       subject->key.at,         NULL,     &now};
        ok = verification->update ? update_golden(comparison, finding, error)
                                  : check_golden(subject, comparison, finding, error);
        golden_free(&now);
        if (verification->expect) {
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
    ScenarioOverrides overrides = cli_overrides(subject->verification->arguments);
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
            cli_print_warnings(scenario);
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
    if (cli_contender(subject->verification->arguments, name, &contender, &error)) {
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
    for (size_t i = 0; ok && i < verification->contenders.count; i++) {
        ok = check_contender(subject, &verification->contenders.at[i]);
    }
    // With no method named, the first is the scenario's own, and stored ones are checked too.
    const bool all =
        !verification->contenders.at[0].name && ok && subject->findings->at[0].golden.length > 0;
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

static bool check_scenario(const Verification *verification, const char *path, Findings *findings) {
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

static void report_orphan(const Verification *verification, Finding *finding) {
    if (!argument_given(verification->arguments, &option_prune)) {
        finding->status = verification->update ? STATUS_SKIPPED : STATUS_ORPHANED;
        text_add(&finding->message,
                 "an orphaned golden file: its scenario is gone; --update --prune deletes it");
    } else if (unlink(finding->path) == 0) {
        finding->status = STATUS_REMOVED;
    } else {
        Error error;
        error_set(&error, ERROR_RUN, "cannot delete %s: %s", finding->path, strerror(errno));
        finding_set_error(finding, &error);
    }
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool check_orphans(const Verification *verification, Findings *findings) {
    const Arguments *arguments = verification->arguments;
    const GoldenStore *store = &verification->store;
    for (size_t i = 0; i < arguments->operand_count; i++) {
        const char *folder = arguments->operands[i];
        const uint32_t count = is_folder(folder) ? store->files.count : 0;
        for (uint32_t k = 0; k < count; k++) {
            bool orphan = false;
            Error error;
            if (!golden_check_orphan(store, &store->files.at[k], folder, &orphan, &error) ||
                (orphan && !findings_add(findings, store->files.at[k].path))) {
                return false;
            }
            if (orphan) {
                report_orphan(verification, &findings->at[findings->count - 1]);
            }
        }
    }
    return true;
}

static bool check(const void *context, size_t index, Findings *findings) {
    const Verification *verification = context;
    return index < verification->scenarios.count
               ? check_scenario(verification, verification->scenarios.at[index].path, findings)
               : check_orphans(verification, findings);
}

// The first refusal of an engine that refused every scenario, or else NULL.
static const Finding *refused_throughout(const Findings *pieces, size_t count, const char *engine) {
    const Finding *first = NULL;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < pieces[i].count; k++) {
            const Finding *finding = &pieces[i].at[k];
            if (strcmp(text_string(&finding->method), engine) != 0) {
                continue;
            }
            if (!finding->refused) {
                return NULL;
            }
            first = first ? first : finding;
        }
    }
    return first;
}

static bool any_expectation_checked(const Findings *pieces, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < pieces[i].count; k++) {
            const uint32_t *grades = pieces[i].at[k].expectations;
            if (grades[GRADE_PASSED] + grades[GRADE_FAILED] > 0) {
                return true;
            }
        }
    }
    return false;
}

static Finding *add_unchecked(const Verification *verification, Findings *findings) {
    Finding *finding = findings_add(findings, verification->arguments->operands[0]);
    if (finding) {
        finding->status = STATUS_UNCHECKED;
    }
    return finding;
}

// A check that never ran must not pass. Many programs exit with a refusal's status when they
// cannot even start, as Python does without its script.
static bool conclude(const void *context, const Findings *pieces, Findings *more) {
    const Verification *verification = context;
    const size_t count = verification->scenarios.count;
    for (size_t i = 0; i < verification->contenders.count; i++) {
        const Contender *contender = &verification->contenders.at[i];
        const Finding *refusal =
            contender->engine ? refused_throughout(pieces, count, contender->name) : NULL;
        if (refusal) {
            Finding *finding = add_unchecked(verification, more);
            if (!finding) {
                return false;
            }
            text_add(&finding->method, contender->name);
            text_printf(&finding->message, "nothing ran: it refused every scenario, first %s",
                        text_string(&refusal->message));
        }
    }
    if (!verification->expect || more->count > 0 || any_expectation_checked(pieces, count)) {
        return true;
    }
    Finding *finding = add_unchecked(verification, more);
    if (finding) {
        text_add(&finding->message, "--expect found no expectation that it could check");
    }
    return finding != NULL;
}

static bool check_usage(const Arguments *arguments, bool update, Error *error) {
    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (strcmp(arguments->operands[i], "-") == 0) {
            return error_set(error, ERROR_INPUT,
                             "standard input has no path to name a golden file by");
        }
    }
    if (argument_given(arguments, &option_prune) && !update) {
        return error_set(error, ERROR_INPUT, "--prune needs --update");
    }
    const bool no_referee = argument_given(arguments, &option_no_referee);
    if (argument_given(arguments, &option_expect) &&
        (no_referee || argument_given(arguments, &option_expect_off))) {
        return error_set(error, ERROR_INPUT, "--expect cannot go with --%s",
                         no_referee ? option_no_referee.name : option_expect_off.name);
    }
    return !argument_given(arguments, &option_metric_tolerance) || !(update || no_referee) ||
           error_set(error, ERROR_INPUT, "--tolerance cannot go with --%s",
                     update ? option_update.name : option_no_referee.name);
}

static bool verify(const Arguments *arguments, bool *passed, Error *error) {
    Verification v = {.arguments = arguments,
                      .update = argument_given(arguments, &option_update),
                      .expect = argument_given(arguments, &option_expect)};
    bool ok =
        check_usage(arguments, v.update, error) && cli_run_options(arguments, &v.options, error) &&
        cli_contenders(arguments, NULL, &v.contenders, error) &&
        path_find_scenarios(arguments->operands, arguments->operand_count, &v.scenarios, error) &&
        golden_store_open(argument_text(arguments, &option_golden, "golden"), &v.store, error);
    const Checks checks = {.name = "verify",
                           .count = v.scenarios.count + 1,
                           .check = check,
                           .context = &v,
                           .conclude = conclude,
                           .counts_expectations = true};
    ok = ok && checks_run(&checks, arguments, passed, error);
    golden_store_free(&v.store);
    found_files_free(&v.scenarios);
    cli_contenders_free(&v.contenders);
    return ok;
}

const Command command_verify = {
    .name = "verify",
    .operands = "PATH...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "compare runs with their golden files, or write those",
    .about =
        "Runs scenarios, given as files or folders, and compares the hash of every step and "
        "the metrics with their golden files. On a mismatch it says what changed and from "
        "which step. It exits with 1 then, and also for a missing golden file or, under a "
        "folder, an orphaned one. A failed expectation is only counted, unless --expect is given.\n"
        "With no method named, it checks the scenario's own and every other that has a golden "
        "file.",
    .examples = "physim verify scenarios --update\n"
                "physim verify scenarios --expect --junit verify.xml --artifacts failures\n"
                "physim verify scenarios --tolerance 0.05",
    .options = (const Option *const[]){&option_golden, &option_update, &option_prune,
                                       &option_expect, &option_metric_tolerance, &option_junit,
                                       &option_artifacts, SCENARIO_OPTIONS, &option_methods,
                                       ENGINE_OPTIONS, MACHINE_OPTIONS, &option_jobs, &option_json,
                                       &option_no_referee, &option_expect_off, NULL},
    .run = verify,
};
