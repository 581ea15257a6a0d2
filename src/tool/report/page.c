#include "tool/report/page.h"

#include "physim/physim.h"
#include "tool/support/escape.h"
#include "tool/support/path.h"

#include <string.h>

enum {
    DATA_BUDGET = 12000000, // with the artwork, plots and incidents, under 20 MB
};

static bool write_data(const Replay *replay, const char *table, FILE *stream, Error *error) {
    const size_t budget = replay && table ? DATA_BUDGET / 2 : DATA_BUDGET;
    Json json = json_start(stream, 0);
    json_object(&json, NULL);
    json_string(&json, "version", physim_version());
    json_array(&json, "colours");
    for (uint32_t i = 0; i < MOST_REPLAYED; i++) {
        json_string(&json, NULL, replay_colour(i));
    }
    json_end(&json);
    if ((replay && !page_write_replay(replay, budget, &json, error)) ||
        (table &&
         !page_write_sweep(table, replay ? replay->scenario->name : NULL, budget, &json, error))) {
        return false;
    }
    json_end(&json);
    return true;
}

static bool takes(const char **cursor, const char *slot) {
    const bool found = strncmp(*cursor, slot, strlen(slot)) == 0;
    *cursor += found ? strlen(slot) : 0;
    return found;
}

bool page_write(const Replay *replay, const char *table, FILE *stream, Error *error) {
    bool ok = true;
    for (const char *at = (const char *)page_html; ok && *at;) {
        if (takes(&at, "{{title}}")) {
            escape_print(stream, ESCAPE_XML, replay ? replay->scenario->name : path_base(table));
        } else if (takes(&at, "{{style}}")) {
            fputs((const char *)page_style, stream);
        } else if (takes(&at, "{{script}}")) {
            fputs((const char *)page_script, stream);
        } else if (takes(&at, "{{library}}")) {
            fputs(replay && replay->artwork.dimensions == 3 ? (const char *)page_library : "",
                  stream);
        } else if (takes(&at, "{{data}}")) {
            ok = write_data(replay, table, stream, error);
        } else {
            fputc(*at++, stream);
        }
    }
    return ok;
}
