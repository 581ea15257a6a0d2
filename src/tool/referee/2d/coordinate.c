#include "tool/referee/generic/state.h"

double joint_coordinate(const Scenario *scenario, uint32_t joint, const PhysimBodyState *states) {
    const ScenarioJoint *own = &scenario->joints.at[joint];
    return joint_coordinate_at(scenario, own, own->a == SCENARIO_NONE ? NULL : &states[own->a],
                               own->b == SCENARIO_NONE ? NULL : &states[own->b]);
}
