// The state of one pass over a source, which checks it, expands its shorthand and builds a
// scenario. A mistake is noted and the pass goes on, so that all of them can be listed.
#pragma once

#include "engine/2d/math/dvec.h"
#include "tool/scenario/document.h"
#include "tool/scenario/name_search.h"
#include "tool/scenario/placement.h"
#include "tool/scenario/source.h"
#include "tool/scenario/storage.h"
#include "tool/scenario/wide.h"

struct ScenarioSource {
    Document document;
    const char *name; // the default
    TextList warnings;
};

// What a repetition does to one copy: turns it about its own position, then moves it.
typedef struct Copy {
    PhysimVec3 offset;
    Turn turn;       // turns its velocity too
    Turn tilt;       // from jitter; does not
    uint32_t number; // counts over all of the entry's repeats; SCENARIO_NONE if it has none
} Copy;

#define NO_COPY ((Copy){.turn = NO_TURN, .tilt = NO_TURN, .number = SCENARIO_NONE})

// Where in the shorthand a value stands.
typedef struct Scope {
    struct Reader *reader;
    uint32_t first_variable; // those from here on are visible, and so are the file's parameters
    bool fills_names;        // whether {braces} in names are expressions
    uint64_t stream;         // seeds random(); each copy of each entry has its own
    double copies;           // how many times the enclosing repeats make what stands here
    Copy copy;
    const struct GroupUse *use; // NULL outside groups
} Scope;

typedef struct GroupUse {
    const char *prefix; // of the names in it, ending with "/"
    const struct GroupUse *outer;
    uint32_t first_body, first_joint;
    Placement placement; // in the world
} GroupUse;

// A body or joint as the file names it, until all are known.
typedef struct Reference {
    const cJSON *node; // NULL if it was left out
    const char *name;  // NULL for a bare index
    uint32_t index;
} Reference;

// The defaults of a joint depend on its bodies, which a group may name before they are read.
typedef struct JointLinks {
    const cJSON *node;
    const GroupUse *use;
    Reference a, b, joint_a, joint_b;
    PhysimVec3 anchor;
    WideJoint wide; // becomes the joint's definition
    bool has_anchor, has_anchor_a, has_anchor_b, has_reference_angle, has_length;
    bool has_spring_target, has_linear_offset, has_angular_offset;
    uint32_t first_copy, copy_count; // the further joints that NAME/* has made of it
} JointLinks;

// Where a soft body stands in the file.
typedef struct SoftEntry {
    const cJSON *node;
    bool named; // by the file
    bool sound; // it was read with no mistake
} SoftEntry;

typedef struct Variable {
    const char *name;
    const cJSON *definition; // NULL once `value` is known
    double value;
    bool in_progress;
} Variable;

typedef struct Group {
    const cJSON *node, *parameters, *bodies, *soft_bodies, *joints;
    double least_entries; // that one use makes
    bool in_progress, measured;
} Group;

// One --set.
typedef struct Change {
    const char *text;
    const char *key;    // all that precedes the "="
    const char *target; // the name or pattern that `key` starts with, for a key of named things
    const char *field;  // what follows it, less any component
    int component;      // from 0, for one part of a vector or of limits; otherwise -1
    const cJSON *value;
    bool found_target, used, failed;
} Change;

// A mesh file that has been read. Shapes that take it as it is share its arrays.
typedef struct LoadedMesh {
    const PhysimVec3 *vertices; // NULL if it could not be read
    const uint32_t *triangles;
    uint32_t vertex_count, triangle_count;
} LoadedMesh;

typedef struct Reader {
    const Document *document;
    Scenario *scenario;
    TextList mistakes;                     // in the scenario's storage
    uint32_t mistake_count, warning_count; // with the repeated ones, which are not listed
    bool stopped, out_of_memory;
    // A mistake kept some entries out, so a name that is missing is no news.
    bool incomplete, incomplete_joints;
    Arena scratch;
    ARRAY(Change) changes;
    ARRAY(Variable) variables; // a stack, with the file's parameters at the bottom
    uint32_t parameter_count;
    ARRAY(Group) groups;
    NameTable group_names;
    ARRAY(JointLinks) links; // of each joint
    ARRAY(SoftEntry) soft_entries;
    const char *draw_key; // with the scope's stream, picks what random() gives
    uint32_t draws;
    uint32_t depth, nesting; // of expressions, and of groups
    uint64_t work, points;
    ARRAY(LoadedMesh) meshes;
    NameTable mesh_names;
    ARRAY(PhysimVec3) vertices; // of the shape that is being read
    ARRAY(double) heights;
    IndexArray indices;                                  // its faces, or what a pattern matches
    NameSearch body_search, shape_search, sensor_search; // each is filled when first needed
} Reader;

// Both name the place of `node`. The first returns false.
__attribute__((format(printf, 3, 4))) bool mistake(Reader *reader, const cJSON *node,
                                                   const char *format, ...);
__attribute__((format(printf, 3, 4))) void caution(Reader *reader, const cJSON *node,
                                                   const char *format, ...);
// "expected ..., found ...".
bool unexpected(Reader *reader, const cJSON *node, const char *expected);

// For what would be right in the other dimension; `what` names it. `expected` may be NULL.
bool wrong_dimension(Reader *reader, const cJSON *node, const char *what, const char *expected);

static inline uint32_t reader_dimensions(const Reader *reader) {
    return reader->scenario->dimensions;
}

static inline uint32_t other_dimensions(const Reader *reader) {
    return reader_dimensions(reader) == 2 ? 3 : 2;
}

// Passes `succeeded` on, and stops the reader if it is false.
bool allocated(Reader *reader, bool succeeded);
#define READER_PUSH(reader, array, ...)                                                            \
    allocated(reader, ARRAY_PUSH(&default_allocator, array, __VA_ARGS__))

// Both stop the reader when they fail. A unit of work is a few nanoseconds, counted and never
// timed, and bounds what a short file can cost.
bool within_limit(Reader *reader, const cJSON *node, double count, double limit, const char *what);
bool spend(Reader *reader, const cJSON *node, uint64_t work);

// For numbers that were worked out from others.
bool check_magnitudes(Reader *reader, const cJSON *node, const double *numbers, size_t count);
#define CHECK_MAGNITUDES(reader, node, ...)                                                        \
    check_magnitudes(reader, node, (const double[]){__VA_ARGS__},                                  \
                     COUNT_OF(((const double[]){__VA_ARGS__})))

// The member with that key, for a message to point at; failing that, the object itself.
const cJSON *node_of(const cJSON *object, const char *key);

// The parts of a scenario. Each takes a list, or NULL.
void read_groups(const Scope *scope, const cJSON *groups);
void read_bodies(const Scope *scope, const cJSON *list);
void read_shapes(const Scope *scope, const cJSON *list, const ScenarioBody *body);
void read_soft_bodies(const Scope *scope, const cJSON *list);
void read_joints(const Scope *scope, const cJSON *list);
void read_events(const Scope *scope, const cJSON *list);
void read_expectations(const Scope *scope, const cJSON *list, uint32_t last_step);
void use_group(const Scope *scope, const cJSON *entry);
// Names the soft bodies, and appends their particles to the bodies.
void make_particles(Reader *reader);
// Stops the reader if the soft bodies are sure to have too many.
void refuse_excess_particles(Reader *reader);
// Settles the joints that name a soft body, or all of its particles.
void join_particles(Reader *reader);
void link_joints(Reader *reader);
void joint_fill_defaults(const Scenario *scenario, const ScenarioJoint *joint, JointLinks *links);
void read_method(const Scope *scope, const Method *outside);

// These look in the enclosing groups first. They give SCENARIO_NONE, and all but the first report
// it, if there is no such thing.
uint32_t find_body(const Reader *reader, const GroupUse *use, const Reference *reference);
uint32_t resolve_body(Reader *reader, const GroupUse *use, const Reference *reference);
uint32_t resolve_joint(Reader *reader, const GroupUse *use, const Reference *reference);

// A reference to a joint that NAME/* has multiplied means them all. `first` is what it resolves to.
// SCENARIO_NONE after the last.
uint32_t next_joint_meant(const Reader *reader, const Reference *reference, uint32_t first,
                          uint32_t last);

typedef struct SoftReference {
    const ScenarioSoft *soft; // NULL if it is to no soft body, or to one with a mistake
    bool each;                // it is NAME/*, and not NAME
} SoftReference;

SoftReference find_soft_body(const Reader *reader, const GroupUse *use, const Reference *reference);

// Enters a new body's or joint's name, which may be NULL, and reports one that is taken.
void register_name(Reader *reader, NameTable *table, const cJSON *entry, const char *name,
                   uint32_t index);
