// Each method is searched on its own. For each step rate and each level of effort, it tries the
// bodies' flags as written, then flags the bodies that caused incidents, then flags all. Whatever
// costs more than the best so far is abandoned. Last, it trims the best one's settings and flags.
#include "tool/batch/tune.h"

#include "engine/2d/math/dvec.h"
#include "tool/batch/jobs.h"
#include "tool/batch/tune_attempt.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    SUSPECT_ROUNDS = 6,
    TRIM_ATTEMPTS = 48, // for the flags
    TIMED_RUNS = 3,
};

static const double efforts[] = {0.125, 0.25, 0.5, 1, 2, 4}; // times the preset's iterations
static const char *const iteration_settings[] = {"velocity_iterations", "position_iterations",
                                                 "substeps"};

typedef struct Search {
    const Tuning *tuning;
    Scenario *scenario;           // the first case, as written
    const char *flag;             // the flag of a body that this method heeds, or NULL
    bool *flagged, *best_flagged; // for each body
    Tuned candidate, *best;
    Attempt attempt;
    Error *error;
    bool ok;
} Search;

// NULL if it has no effect, or the user has set it.
static uint32_t *free_count(Method *method, const char *name) {
    const MethodSetting *setting = method_find_setting(name);
    const bool given = method->given >> (setting - method_settings) & 1;
    return given || !method_setting_applies(method, setting)
               ? NULL
               : (uint32_t *)(void *)((char *)&method->settings + setting->offset);
}

static const char *flag_of(const PhysimMethod *method) {
    if (method->ccd == PHYSIM_CCD_TOI || method->ccd == PHYSIM_CCD_CLAMP) {
        return "bullet";
    }
    const bool tagged =
        method->ccd == PHYSIM_CCD_SPECULATIVE && method->welding == PHYSIM_WELDING_TAGGED;
    return tagged ? "welding" : NULL;
}

static bool can_flag(const Search *search, uint32_t body) {
    return search->flag && body < scenario_rigid_count(search->scenario) &&
           search->scenario->bodies.at[body].def.type == PHYSIM_BODY_DYNAMIC;
}

static bool flag_as_written(const Search *search, uint32_t body) {
    const Scenario *scenario = search->scenario;
    const ScenarioBody *written = &scenario->bodies.at[body];
    return can_flag(search, body) &&
           (strcmp(search->flag, "bullet") == 0 ? DEF_OF(scenario, written, bullet)
                                                : DEF_OF(scenario, written, welding));
}

// Whether it survives being pasted, and --set can only take it for this body's name.
static bool is_plain_name(const char *name) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-/ ";
    return name && isalpha((unsigned char)*name) && !name[strspn(name, plain)];
}

// Writes `flagged` as the changes from the file.
static void write_flags(Search *search) {
    const Scenario *scenario = search->scenario;
    Text *flags = &search->candidate.flags;
    text_cut(flags, 0);
    uint32_t changes = 0, states[2] = {0, 0};
    for (uint32_t i = 0; i < scenario->bodies.count; i++) {
        states[search->flagged[i]] += can_flag(search, i);
        if (search->flagged[i] != flag_as_written(search, i)) {
            const char *name = scenario->bodies.at[i].name;
            text_add(flags, is_plain_name(name) ? name : NUMBER(i));
            text_printf(flags, ".%s=%s%c", search->flag, search->flagged[i] ? "true" : "false", 0);
            changes++;
        }
    }
    if (changes > 1 && (states[0] == 0 || states[1] == 0)) {
        text_cut(flags, 0);
        text_printf(flags, "*.%s=%s%c", search->flag, states[0] == 0 ? "true" : "false", 0);
    }
}

// Of two that cost the same, the one that needs fewer changes to the file is the better.
static bool is_better(const Tuned *a, const Tuned *b) {
    if (a->holds != b->holds || !a->holds) {
        return a->holds;
    }
    return a->work != b->work ? a->work < b->work : a->flags.length < b->flags.length;
}

// Tries the candidate with `flagged`. True if it is the new best.
static bool try_candidate(Search *search) {
    Tuned *candidate = &search->candidate, *best = search->best;
    write_flags(search);
    search->attempt.budget = best->holds ? best->work : INFINITY;
    search->ok =
        search->ok && tune_attempt(search->tuning, candidate, &search->attempt, search->error);
    candidate->holds = search->ok && search->attempt.end == ATTEMPT_HOLDS;
    if (best->holds && !is_better(candidate, best)) {
        return false;
    }
    const Text spare = best->flags;
    *best = *candidate;
    candidate->flags = spare;
    memcpy(search->best_flagged, search->flagged, search->scenario->bodies.count);
    return best->holds;
}

static bool fails(Search *search) {
    try_candidate(search);
    return search->ok && search->attempt.end == ATTEMPT_FAILS;
}

// Flags one body of each incident, the smaller first. False if that changes nothing.
static bool flag_suspects(Search *search) {
    const IndexArray *suspects = &search->attempt.suspects;
    bool changed = false;
    for (uint32_t side = 0; side < 2 && !changed; side++) {
        for (uint32_t i = side; i < suspects->count; i += 2) {
            if (can_flag(search, suspects->at[i]) && !search->flagged[suspects->at[i]]) {
                search->flagged[suspects->at[i]] = changed = true;
            }
        }
    }
    return changed;
}

typedef enum Flagging {
    FLAG_AS_WRITTEN,
    FLAG_NONE,
    FLAG_ALL,
} Flagging;

// Returns whether the flags then differ from the file's.
static bool set_flags(Search *search, Flagging flagging) {
    bool differ = false;
    for (uint32_t i = 0; i < search->scenario->bodies.count; i++) {
        const bool written = flag_as_written(search, i);
        search->flagged[i] =
            flagging == FLAG_AS_WRITTEN ? written : flagging == FLAG_ALL && can_flag(search, i);
        differ |= search->flagged[i] != written;
    }
    return differ;
}

static bool fails_with_suspects(Search *search) {
    for (int round = 0; fails(search); round++) {
        if (round == SUSPECT_ROUNDS || !flag_suspects(search)) {
            return true;
        }
    }
    return false;
}

// The file's own flags may be the trouble, since under `clamp` two bullets ignore each other.
static void try_flags(Search *search) {
    set_flags(search, FLAG_AS_WRITTEN);
    if (fails_with_suspects(search) &&
        (!set_flags(search, FLAG_NONE) || fails_with_suspects(search)) &&
        set_flags(search, FLAG_ALL)) {
        try_candidate(search);
    }
}

static void try_efforts(Search *search) {
    Method *method = &search->candidate.method;
    uint32_t tried[COUNT_OF(iteration_settings)] = {0};
    for (size_t i = 0; i < COUNT_OF(efforts) && search->ok; i++) {
        *method = search->scenario->method;
        bool is_new = i == 0;
        for (size_t j = 0; j < COUNT_OF(iteration_settings); j++) {
            uint32_t *count = free_count(method, iteration_settings[j]);
            if (count) {
                *count = (uint32_t)dmax(1, round(*count * efforts[i]));
                is_new |= *count != tried[j];
                tried[j] = *count;
            }
        }
        if (!is_new) {
            continue;
        }
        try_flags(search);
        uint32_t *impacts = free_count(method, "ccd_substeps");
        if (impacts && search->attempt.end == ATTEMPT_FAILS) {
            *impacts *= 8;
            try_flags(search);
        }
    }
}

static void return_to_best(Search *search) {
    search->candidate.method = search->best->method;
    search->candidate.hz = search->best->hz;
    memcpy(search->flagged, search->best_flagged, search->scenario->bodies.count);
}

static void trim_setting(Search *search, const char *name) {
    for (bool better = true; better;) {
        return_to_best(search);
        uint32_t *count = free_count(&search->candidate.method, name);
        better = count && *count > 1;
        if (better) {
            --*count;
            better = try_candidate(search);
        }
    }
}

// Clears the flags of ever smaller blocks of bodies, and keeps each clearing that is a gain.
static void trim_flags(Search *search) {
    const uint32_t count = search->scenario->bodies.count;
    int attempts = TRIM_ATTEMPTS;
    for (uint32_t size = count; size > 0; size = size > 1 ? (size + 1) / 2 : 0) {
        for (uint32_t first = 0; first < count && attempts > 0; first += size) {
            const size_t length = size < count - first ? size : count - first;
            if (memchr(search->best_flagged + first, true, length)) {
                return_to_best(search);
                memset(search->flagged + first, false, length);
                try_candidate(search);
                attempts--;
            }
        }
    }
}

static void explore(Search *search) {
    const Tuning *tuning = search->tuning;
    search->flag = flag_of(&search->scenario->method.settings);
    for (size_t i = 0; i < tuning->rate_count && search->ok; i++) {
        search->candidate.hz = tuning->rates[i];
        try_efforts(search);
    }
    if (search->best->holds) {
        trim_flags(search);
        for (size_t i = 0; i < COUNT_OF(iteration_settings); i++) {
            trim_setting(search, iteration_settings[i]);
        }
    }
    search->best->runs = search->candidate.runs;
}

typedef struct Searches {
    const Tuning *tuning;
    Tuned *results;
    Progress progress;
} Searches;

// Its result is an Error, of no kind if all went well.
static void search_method(void *context, uint64_t index, void *result) {
    const Searches *searches = context;
    const Tuning *tuning = searches->tuning;
    Search search = {.tuning = tuning,
                     .candidate.trial = &tuning->trials[index],
                     .best = &searches->results[index],
                     .error = result};
    search.error->kind = ERROR_NONE;
    Text settings = {0};
    grid_add_settings(tuning->cases, 0, NULL, &settings);
    if (trial_scenario(search.candidate.trial, tuning->source, &settings, &search.scenario,
                       result)) {
        const size_t count = search.scenario->bodies.count;
        search.flagged = calloc(2 * count + 1, sizeof *search.flagged);
        search.ok = search.flagged || error_no_memory(result);
        if (search.flagged) {
            search.best_flagged = search.flagged + count;
            explore(&search);
        }
    }
    free(search.flagged);
    text_free(&settings);
    text_free(&search.candidate.flags);
    ARRAY_FREE(&default_allocator, search.attempt.suspects);
    scenario_destroy(search.scenario);
}

static bool finish_method(void *context, uint64_t index, const void *result, Error *error) {
    progress_update(&((Searches *)context)->progress, index + 1);
    *error = *(const Error *)result;
    return error->kind == ERROR_NONE;
}

static bool time_cases(const Tuning *tuning, Tuned *tuned, Error *error) {
    bool ok = true;
    tuned->step_ms = 0;
    for (uint64_t point = 0; ok && point < grid_size(tuning->cases); point++) {
        Scenario *scenario;
        Spread step_ms = {0};
        ok = tuned_scenario(tuning, tuned, point, &scenario, error) &&
             trial_time(scenario, &tuned->trial->options, TIMED_RUNS, &step_ms, error);
        tuned->step_ms += step_ms.median;
        scenario_destroy(scenario);
    }
    return ok;
}

static int compare_results(const void *first, const void *second) {
    const Tuned *a = first, *b = second;
    return is_better(a, b)   ? -1
           : is_better(b, a) ? 1
                             : (a->trial > b->trial) - (a->trial < b->trial);
}

bool tune_search(const Tuning *tuning, Tuned *results, Error *error) {
    Searches searches = {tuning, results, progress_start("methods", 0, tuning->trial_count)};
    const Jobs jobs = {tuning->trial_count, tuning->jobs,  sizeof(Error),
                       search_method,       finish_method, &searches};
    bool ok = jobs_run(&jobs, error);
    progress_clear(&searches.progress);
    if (ok) {
        qsort(results, tuning->trial_count, sizeof *results, compare_results);
    }
    for (size_t i = 0; ok && i < tuning->trial_count && results[i].holds; i++) {
        ok = time_cases(tuning, &results[i], error);
    }
    return ok;
}
