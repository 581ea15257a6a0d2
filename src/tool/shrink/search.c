#include "tool/shrink/search.h"

#include "tool/batch/jobs.h"
#include "tool/support/interrupt.h"

enum {
    LEAST_SLACK = 8, // steps
    COARSE_PARTS = 8,
};

// A fault that may come at any step needs the run to go on only a little past it: it may come later
// in a smaller scene, and the control must not merely fail a step later.
static uint32_t horizon(const Fault *fault, const Candidate *candidate) {
    const uint32_t steps = candidate->scenario->steps, step = candidate->sighting.step;
    const uint32_t enough = step + step / 2 + LEAST_SLACK;
    const bool at_any_step = fault->figure || !expectation_sums(candidate_expectation(candidate));
    return at_any_step && enough < steps ? enough : steps;
}

bool search_adopt(Search *search, Candidate *candidate, Error *error) {
    Best *best = &search->best;
    Document document;
    end_run_at(candidate->scenario, horizon(&best->fault, candidate));
    if (!candidate_set(candidate, candidate->scenario, error) ||
        !document_parse("the shrunk scenario", candidate->text.at, candidate->text.length,
                        &document, error)) {
        return false;
    }
    candidate_free(&best->candidate);
    document_free(&best->document);
    best->candidate = *candidate;
    best->document = document;
    *candidate = (Candidate){0};
    return true;
}

void search_free(Search *search) {
    progress_clear(&search->progress);
    candidate_free(&search->best.candidate);
    document_free(&search->best.document);
}

typedef struct Span {
    uint32_t first, count;
} Span;

// One reduction at work.
typedef struct Pass {
    Search *search;
    const Reduction *reduction;
    IndexArray items;
    ARRAY(Span) spans; // to try, in order
    bool found;
    Span winner;
    Sighting sighting;
} Pass;

typedef struct Attempt {
    bool counts; // there was such a scenario, and it was run
    Sighting sighting;
    Error error; // ERROR_NONE, unless the search cannot go on
} Attempt;

static bool make_candidate(const Pass *pass, Span span, Candidate *candidate, Error *error) {
    const Best *best = &pass->search->best;
    const Reduction *reduction = pass->reduction;
    const Items items = {pass->items.at + span.first, span.count};
    const bool later = reduction == &start_later;
    *candidate = (Candidate){.start = best->candidate.start + (later ? items.at[0] : 0)};
    Scenario *scenario = NULL;
    const bool made = reduction->apply(reduction, best, items, &scenario, error) &&
                      candidate_set(candidate, scenario, error);
    scenario_destroy(scenario);
    return made &&
           (reduction->gain == GAIN_ANY || candidate->text.length < best->candidate.text.length ||
            error_set(error, ERROR_INPUT, "it is no shorter"));
}

static void attempt(void *context, uint64_t index, void *result) {
    const Pass *pass = context;
    const Best *best = &pass->search->best;
    Attempt *own = result;
    Candidate candidate;
    Error error;
    own->counts = make_candidate(pass, pass->spans.at[index], &candidate, &error);
    const bool ok = own->counts ? fault_test(&best->fault, &best->candidate, &candidate, &error)
                                : error.kind == ERROR_INPUT;
    own->sighting = candidate.sighting;
    own->sighting.seen &= pass->reduction->gain != GAIN_NEATER ||
                          candidate.sighting.step <= best->candidate.sighting.step;
    own->error = ok ? (Error){ERROR_NONE, ""} : error;
    candidate_free(&candidate);
}

static void show_progress(Pass *pass, Span span) {
    Search *search = pass->search;
    const Candidate *best = &search->best.candidate;
    char words[128];
    snprintf(words, sizeof words, "%u bodies, %u steps; try %u, %s", candidate_body_count(best),
             best->sighting.step, search->tries, pass->reduction->activity);
    progress_show(&search->progress, (double)(span.first + span.count) / pass->items.count, words);
}

static bool consider(void *context, uint64_t index, const void *result, Error *error) {
    Pass *pass = context;
    Search *search = pass->search;
    const Attempt *own = result;
    if (own->error.kind != ERROR_NONE || interrupt_pending()) {
        *error = own->error;
        return false;
    }
    search->tries += own->counts;
    if (search->tries >= search->most_tries) {
        search->ending = SHRINK_OUT_OF_TRIES;
    }
    pass->found = own->sighting.seen;
    pass->winner = pass->spans.at[index];
    pass->sighting = own->sighting;
    show_progress(pass, pass->winner);
    return !pass->found && search->ending == SHRINK_FINISHED;
}

static bool list_items(Pass *pass, Error *error) {
    pass->items.count = 0;
    return pass->reduction->list(pass->reduction, &pass->search->best, &pass->items, error);
}

// Tries the spans and forgets them. If one is found, the best and the items are new.
static bool try_spans(Pass *pass, Error *error) {
    Search *search = pass->search;
    const Jobs jobs = {pass->spans.count, search->jobs, sizeof(Attempt), attempt, consider, pass};
    pass->found = false;
    error->kind = ERROR_NONE;
    const bool ok = search->ending != SHRINK_FINISHED || jobs_run(&jobs, error) ||
                    (error->kind == ERROR_NONE && !interrupt_pending());
    pass->spans.count = 0;
    if (!ok || !pass->found) {
        return ok;
    }
    // A job's result can own nothing, so the winner is made again.
    Candidate candidate;
    bool adopted = make_candidate(pass, pass->winner, &candidate, error);
    candidate.sighting = pass->sighting;
    adopted = adopted && search_adopt(search, &candidate, error);
    candidate_free(&candidate);
    search->successes += adopted;
    return adopted && list_items(pass, error);
}

static bool plan(Pass *pass, uint32_t first, uint32_t count, Error *error) {
    return ARRAY_PUSH(&default_allocator, pass->spans, (Span){first, count}) ||
           error_no_memory(error);
}

// A small scene is quick to try, and most faults need only their nearest neighbours.
static bool keep_the_last(Pass *pass, Error *error) {
    const uint32_t count = pass->items.count;
    bool ok = true;
    for (uint32_t kept = 0; ok && 2 * kept < count; kept += 1 + kept / 3) {
        ok = plan(pass, 0, count - kept, error);
    }
    return ok && try_spans(pass, error);
}

// After a success it goes on from the same place in the shorter list.
static bool try_each_span(Pass *pass, uint32_t size, Error *error) {
    uint32_t from = 0;
    do {
        const uint32_t count = pass->items.count;
        for (uint32_t first = from; first < count; first += size) {
            if (!plan(pass, first, count - first < size ? count - first : size, error)) {
                return false;
            }
        }
        if (!try_spans(pass, error)) {
            return false;
        }
        from = pass->reduction->schedule == SCHEDULE_SINGLY ? 0 : pass->winner.first;
    } while (pass->found);
    return true;
}

// A fault that needs a whole crowd is not worth picking at while a lenient search may find an
// easier.
static bool is_fine_enough(const Pass *pass, uint32_t size) {
    return pass->reduction->schedule == SCHEDULE_RANKED && !pass->search->best.fault.lenient &&
           size <= pass->items.count / COARSE_PARTS;
}

static bool follow_schedule(Pass *pass, Error *error) {
    const Schedule schedule = pass->reduction->schedule;
    if (!list_items(pass, error) || (schedule == SCHEDULE_RANKED && !keep_the_last(pass, error))) {
        return false;
    }
    const uint32_t count = pass->items.count;
    uint32_t size = schedule == SCHEDULE_SINGLY   ? 1
                    : schedule == SCHEDULE_RANKED ? (count + 1) / 2
                                                  : count;
    while (size > 0 && try_each_span(pass, size, error)) {
        size = size < pass->items.count ? size : pass->items.count;
        size = size > 1 && !is_fine_enough(pass, size) ? (size + 1) / 2 : 0;
    }
    return size == 0;
}

bool search_reduce(Search *search, const Reduction *reduction, Error *error) {
    if (search->ending != SHRINK_FINISHED) {
        return true;
    }
    Pass pass = {.search = search, .reduction = reduction};
    const bool ok = follow_schedule(&pass, error);
    ARRAY_FREE(&default_allocator, pass.items);
    ARRAY_FREE(&default_allocator, pass.spans);
    if (interrupt_pending()) {
        search->ending = SHRINK_INTERRUPTED;
    }
    return ok || search->ending == SHRINK_INTERRUPTED;
}
