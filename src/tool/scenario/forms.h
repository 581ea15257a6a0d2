// Every key of the scenario format, and the drafts that they are read into.
#pragma once

#include "tool/scenario/field.h"

typedef struct BodyDraft {
    ScenarioBody body;
    WideBody wide;
    const cJSON *shapes;
} BodyDraft;

typedef struct ShapeDraft {
    ScenarioShape shape;
    WideShape wide;
    const cJSON *vertices, *heights, *triangles, *quads;
    const char *file;
    PhysimVec3 scale;
    bool has_one_way, has_scale;
} ShapeDraft;

typedef struct SoftDraft {
    ScenarioSoft soft;
    WideSoft wide;
    const cJSON *vertices, *triangles, *pinned, *lattice;
} SoftDraft;

typedef struct JointDraft {
    ScenarioJoint joint;
    JointLinks links;
} JointDraft;

typedef struct EventDraft {
    ScenarioEvent event;
    Reference target, touch[2];
    bool has_when;
} EventDraft;

typedef struct ExpectationDraft {
    Metric metric;
    Reference subject, other, touch[2];
    const cJSON *step;
    const char *why;
    Interval ranges[QUANTITY_COUNT];
    bool bounded[QUANTITY_COUNT];
    bool awake, broken;
} ExpectationDraft;

typedef struct EntryDraft {
    const cJSON *node; // the entry itself
    const cJSON *repeat, *let, *condition;
} EntryDraft;

typedef enum Layout {
    LAYOUT_ROW,
    LAYOUT_GRID,
    LAYOUT_PYRAMID,
    LAYOUT_RING,
} Layout;

typedef struct RepeatDraft {
    Layout layout;
    uint32_t count, seed;
    PhysimVec3 grid, spacing, align, jitter, axis;
    double radius, start, angle_jitter;
    bool turn, has_seed;
    const cJSON *as;
} RepeatDraft;

typedef struct UseDraft {
    const char *name;
    Placement placement;
    const cJSON *with;
} UseDraft;

extern const Form scenario_form; // reads into a Scenario
extern const Form body_form, shape_form, soft_form, joint_form;
extern const Form event_form;       // its types are the first three of EventTarget
extern const Form expectation_form; // its types are ExpectationKind's

// The shorthand's.
extern const Form entry_form, repeat_form, value_form, group_form, use_form;
