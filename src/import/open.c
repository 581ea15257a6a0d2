#include "import/open.h"

#include <string.h>

// Takes over the document.
static bool source_of(Document *document, ScenarioSource **source, Error *error) {
    return scenario_source_create(document, (TextList){0}, source, error);
}

bool scenario_source_open(const char *path, ScenarioSource **source, Error *error) {
    Document document;
    *source = NULL;
    return document_read(path, &document, error) && source_of(&document, source, error);
}

static bool create_once(ScenarioSource *source, const ScenarioOverrides *overrides,
                        Scenario **scenario, Error *error) {
    const bool created = scenario_create(source, overrides, scenario, error);
    scenario_source_destroy(source);
    return created;
}

bool scenario_open(const char *path, const ScenarioOverrides *overrides, Scenario **scenario,
                   Error *error) {
    ScenarioSource *source;
    *scenario = NULL;
    return scenario_source_open(path, &source, error) &&
           create_once(source, overrides, scenario, error);
}

bool scenario_from_text(const char *path, const char *text, const ScenarioOverrides *overrides,
                        Scenario **scenario, Error *error) {
    Document document;
    ScenarioSource *source;
    *scenario = NULL;
    return document_parse(path, text, strlen(text), &document, error) &&
           source_of(&document, &source, error) && create_once(source, overrides, scenario, error);
}
