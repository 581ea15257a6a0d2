// The functions of referee.h and survey.h, as the referee of one dimension has them.
#pragma once

#include "tool/referee/referee.h"
#include "tool/referee/survey.h"

typedef struct Rules {
    bool (*create)(const Scenario *scenario, Pool *pool, Referee **referee, Error *error);
    void (*destroy)(Referee *referee);
    bool (*step)(Referee *referee, const Frame *frame, Verdict *verdict, Error *error);
    Metrics (*totals)(const Referee *referee);
    Metrics (*latest)(const Referee *referee);
    bool (*save)(Referee *referee, uint8_t **bytes, size_t *size, Error *error);
    bool (*resume)(Referee *referee, const Frame *frame, const uint8_t *bytes, size_t size,
                   Error *error);

    bool (*survey)(const Scenario *scenario, Survey *survey);
} Rules;

extern const Rules referee_rules, referee_rules3;
