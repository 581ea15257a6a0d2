#include "tool/run/engine.h"

#include "tool/run/engine_process.h"
#include "tool/scenario/document.h"
#include "tool/scenario/write.h"
#include "tool/support/number.h"
#include "tool/support/utf8.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum {
    EXIT_REFUSED = 2,
    EXIT_CANNOT_EXECUTE = 126,
    EXIT_NOT_FOUND = 127,
};

// A row of a trace takes at most about 170 bytes, or twice that in 3D,
// so the disk has room for waypoints too.
static EngineLimits with_defaults(EngineLimits limits, const Scenario *scenario) {
    const double rows =
        (double)scenario->bodies.count * (scenario->steps + 1.0) * (scenario->dimensions - 1);
    return (EngineLimits){limits.seconds > 0 ? limits.seconds : 3600,
                          limits.megabytes > 0 ? limits.megabytes : 256 + rows / 1000};
}

static bool write_scenario(const char *path, const Scenario *scenario, Error *error) {
    FILE *stream = fopen(path, "we");
    bool written = false;
    if (stream) {
        scenario_write_with_lattices(scenario, stream);
        written = !ferror(stream);
        written &= fclose(stream) == 0;
    }
    return written || error_set(error, ERROR_RUN, "cannot write %s: %s", path, strerror(errno));
}

// The last line that is not blank, or nothing.
static void read_last_line(const char *path, char *line, int size) {
    *line = '\0';
    FILE *stream = fopen(path, "re");
    if (!stream) {
        return;
    }
    char next[512];
    while (fgets(next, sizeof next, stream)) {
        next[strcspn(next, "\r\n")] = '\0';
        if (next[strspn(next, " \t")]) {
            snprintf(line, (size_t)size, "%s", next);
        }
    }
    fclose(stream);
}

static bool check_limits(const char *command, const Scenario *scenario, EngineLimits limits,
                         Ending ending, Error *error) {
    if (ending == ENDING_TOO_LONG) {
        return error_set(error, ERROR_RUN,
                         "%s: the engine `%s` was stopped after %s s; --engine-timeout allows more",
                         scenario->name, command, NUMBER(limits.seconds));
    }
    return ending == ENDING_OWN ||
           error_set(error, ERROR_RUN,
                     "%s: the engine `%s` wrote more than %s MB; --engine-disk allows more",
                     scenario->name, command, BRIEF(limits.megabytes, 4));
}

static bool check_status(const char *command, const Scenario *scenario, const Exchange *exchange,
                         int code, Error *error) {
    if (code == 0) {
        return true;
    }
    char said[512];
    read_last_line(exchange->paths[EXCHANGE_ERRORS], said, sizeof said);
    if (!*said) {
        read_last_line(exchange->paths[EXCHANGE_OUTPUT], said, sizeof said);
    }
    if (code == EXIT_REFUSED) {
        return error_set(error, ERROR_INPUT, "%s: the engine cannot run it: %s", scenario->name,
                         *said ? said : "it ended with status 2, and gave no reason");
    }
    const bool misnamed = code == EXIT_CANNOT_EXECUTE || code == EXIT_NOT_FOUND;
    return error_set(error, misnamed ? ERROR_INPUT : ERROR_RUN,
                     "%s: the engine `%s` ended with status %d%s%s", scenario->name, command, code,
                     *said ? ": " : "", said);
}

// The report is optional: an engine that prints anything else has no name and no time.
static void read_report(const char *path, RunResult *result) {
    Document report;
    Error ignored;
    if (!document_read(path, &report, &ignored)) {
        return;
    }
    const cJSON *name = json_member(report.root, "engine");
    if (cJSON_IsString(name)) {
        snprintf(result->engine, sizeof result->engine, "%s", name->valuestring);
        utf8_mend_cut(result->engine);
    }
    const cJSON *time = json_member(report.root, "step_ms");
    if (cJSON_IsNumber(time) && isfinite(time->valuedouble) && time->valuedouble >= 0) {
        result->timing.step_ms = time->valuedouble;
    }
    document_free(&report);
}

bool engine_run(const char *command, EngineLimits limits, const Scenario *scenario, FILE **trace,
                RunResult *result, Error *error) {
    Exchange exchange;
    if (!exchange_create(&exchange, error)) {
        return false;
    }
    limits = with_defaults(limits, scenario);
    EngineExit exit = {ENDING_OWN, 0};
    bool ok =
        write_scenario(exchange.paths[EXCHANGE_SCENARIO], scenario, error) &&
        exchange_call(&exchange, command, limits.seconds, 1e6 * limits.megabytes, &exit, error) &&
        check_limits(command, scenario, limits, exit.ending, error) &&
        check_status(command, scenario, &exchange, exit.status, error);
    result->refused = exit.ending == ENDING_OWN && exit.status == EXIT_REFUSED;
    if (ok) {
        read_report(exchange.paths[EXCHANGE_OUTPUT], result);
        *trace = fopen(exchange.paths[EXCHANGE_TRACE], "re");
        ok = *trace || error_set(error, ERROR_RUN, "%s: the engine `%s` wrote no trace",
                                 scenario->name, command);
    }
    exchange_remove(&exchange);
    return ok;
}
