// From a scenario's names to ids, and back. Its world began empty, so all that it made is of the
// first generation, and a body, shape or soft body has the index that it has in the scenario.
#include "loader/loaded.h"
#include "tool/scenario/storage.h"
#include "tool/scenario/words.h"

enum {
    FIRST_GENERATION = 1,
};

static uint32_t find(const NameTable *table, const char *name) {
    return name ? names_find(table, name) : SCENARIO_NONE;
}

PhysimBodyId physim_scenario_body(const PhysimScenario *scenario, const char *name) {
    const uint32_t body = find(&scenario->scenario->storage->body_names, name);
    return body != SCENARIO_NONE ? scenario->built.bodies.at[body] : (PhysimBodyId){0};
}

PhysimShapeId physim_scenario_shape(const PhysimScenario *scenario, const char *name) {
    const uint32_t shape = find(&scenario->shape_names, name);
    return shape != SCENARIO_NONE ? (PhysimShapeId){shape, FIRST_GENERATION} : (PhysimShapeId){0};
}

PhysimJointId physim_scenario_joint(const PhysimScenario *scenario, const char *name) {
    const uint32_t joint = find(&scenario->scenario->storage->joint_names, name);
    return joint != SCENARIO_NONE ? scenario->built.joints.at[joint] : (PhysimJointId){0};
}

PhysimSoftId physim_scenario_soft(const PhysimScenario *scenario, const char *name) {
    const uint32_t soft = find(&scenario->scenario->storage->soft_names, name);
    return soft != SCENARIO_NONE ? scenario->built.soft_bodies.at[soft] : (PhysimSoftId){0};
}

size_t physim_scenario_bodies(const PhysimScenario *scenario, const char *pattern,
                              PhysimBodyId *bodies, size_t capacity) {
    size_t count = 0;
    for (uint32_t i = 0; i < scenario->built.bodies.count && (!bodies || count < capacity); i++) {
        const char *name = scenario->scenario->bodies.at[i].name;
        if (name && pattern && pattern_matches(pattern, name)) {
            if (bodies) {
                bodies[count] = scenario->built.bodies.at[i];
            }
            count++;
        }
    }
    return count;
}

static PhysimLabel label(const char *name, Annotation annotation) {
    return (PhysimLabel){name, annotation.color, annotation.user};
}

PhysimLabel physim_scenario_body_label(const PhysimScenario *scenario, PhysimBodyId body) {
    if (body.generation != FIRST_GENERATION || body.index >= scenario->scenario->bodies.count) {
        return (PhysimLabel){0};
    }
    const ScenarioBody *written = &scenario->scenario->bodies.at[body.index];
    return label(written->name, written->annotation);
}

PhysimLabel physim_scenario_shape_label(const PhysimScenario *scenario, PhysimShapeId shape) {
    if (shape.generation != FIRST_GENERATION || shape.index >= scenario->scenario->shapes.count) {
        return (PhysimLabel){0};
    }
    const ScenarioShape *written = &scenario->scenario->shapes.at[shape.index];
    return label(written->name, written->annotation);
}

PhysimLabel physim_scenario_joint_label(const PhysimScenario *scenario, PhysimJointId joint) {
    if (joint.generation != FIRST_GENERATION || joint.index >= scenario->joints.count) {
        return (PhysimLabel){0};
    }
    const ScenarioJoint *written = &scenario->scenario->joints.at[scenario->joints.at[joint.index]];
    return label(written->name, written->annotation);
}

PhysimLabel physim_scenario_soft_label(const PhysimScenario *scenario, PhysimSoftId soft) {
    if (soft.generation != FIRST_GENERATION ||
        soft.index >= scenario->scenario->soft_bodies.count) {
        return (PhysimLabel){0};
    }
    const ScenarioSoft *written = &scenario->scenario->soft_bodies.at[soft.index];
    return label(written->name, written->annotation);
}
