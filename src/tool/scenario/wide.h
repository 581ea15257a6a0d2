// Definitions in one form for both dimensions: 3D's, and beside it what only 2D has. Reading,
// writing and fingerprints work on these. A 2D spin or inertia is the one about z.
#pragma once

#include "tool/scenario/placement.h"

typedef struct WideBody {
    Physim3BodyDef def;
    double angle;
} WideBody;

// In 2D the heights are one row, and the spacing and the surface speed are along x.
typedef struct WideShape {
    Physim3ShapeDef def;
    int type; // of its own dimension, in place of the definition's
    double angle;
    bool loop;
    const PhysimVec2 *points; // in place of the vertices
} WideShape;

typedef struct WideSoft {
    Physim3SoftDef def;
    double angle;
    const PhysimVec2 *points, *pins; // in place of `vertices` and `pinned`
} WideSoft;

typedef struct WideJoint {
    Physim3JointDef def;
    double angular_offset;
} WideJoint;

WideBody wide_body_default(void);
WideShape wide_shape_default(int type);
WideSoft wide_soft_default(PhysimSoftType type);
WideJoint wide_joint_default(uint32_t dimensions, PhysimJointType type);

WideBody body_widen(const Scenario *scenario, const ScenarioBody *body);
WideShape shape_widen(const Scenario *scenario, const ScenarioShape *shape);
WideSoft soft_widen(const Scenario *scenario, const ScenarioSoft *soft);
WideJoint joint_widen(const Scenario *scenario, const ScenarioJoint *joint);

// Each sets the definition of the scenario's dimension.
void body_define(const Scenario *scenario, ScenarioBody *body, WideBody wide);
void shape_define(const Scenario *scenario, ScenarioShape *shape, WideShape wide);
void soft_define(const Scenario *scenario, ScenarioSoft *soft, WideSoft wide);
void joint_define(const Scenario *scenario, ScenarioJoint *joint, WideJoint wide);

static inline Placement soft_placement(const WideSoft *soft) {
    return (Placement){soft->def.position, soft->def.velocity,
                       .turn = {soft->angle, soft->def.rotation}};
}
