#include "tool/verify/verify.h"

#include "tool/verify/subject.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void report_orphan(const Verification *verification, Finding *finding) {
    if (!verification->options->prune) {
        finding->status = verification->options->update ? STATUS_SKIPPED : STATUS_ORPHANED;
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
    const VerifyOptions *options = verification->options;
    const GoldenStore *store = &verification->store;
    for (size_t i = 0; i < options->path_count; i++) {
        const char *folder = options->paths[i];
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
               ? verify_scenario(verification, verification->scenarios.at[index].path, findings)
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
    Finding *finding = findings_add(findings, verification->options->paths[0]);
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
    for (size_t i = 0; i < verification->options->contender_count; i++) {
        const Contender *contender = &verification->options->contenders[i];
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
    if (!verification->options->expect || more->count > 0 ||
        any_expectation_checked(pieces, count)) {
        return true;
    }
    Finding *finding = add_unchecked(verification, more);
    if (finding) {
        text_add(&finding->message, "--expect found no expectation that it could check");
    }
    return finding != NULL;
}

bool verify_goldens(const VerifyOptions *options, bool *passed, Error *error) {
    Verification verification = {.options = options};
    bool ok =
        path_find_scenarios(options->paths, options->path_count, &verification.scenarios, error) &&
        golden_store_open(options->golden, &verification.store, error);
    const Checks checks = {.name = "verify",
                           .count = verification.scenarios.count + 1,
                           .check = check,
                           .context = &verification,
                           .conclude = conclude,
                           .counts_expectations = true};
    ok = ok && checks_run(&checks, &options->checks, passed, error);
    golden_store_free(&verification.store);
    found_files_free(&verification.scenarios);
    return ok;
}
