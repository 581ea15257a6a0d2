// What the parts of Box3D's adapter share.
#pragma once

#include "engine/common/vec3.h"
#include "peer.h"

#include <box3d/box3d.h>

typedef struct Stage {
    PeerSetup setup;
    b3WorldId world;
    b3BodyId ground;
    b3BodyId *bodies;
    b3JointId *joints;
    ARRAY(void *) meshes; // b3MeshData, which its shapes do not copy
    bool stepped;
} Stage;

extern Stage stage;

static inline b3Vec3 vec(PhysimVec3 v) {
    return (b3Vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline PhysimVec3 from_vec(b3Vec3 v) {
    return (PhysimVec3){v.x, v.y, v.z};
}

static inline b3Quat quat(PhysimQuat q) {
    return (b3Quat){vec(quat_vector(q)), (float)q.w};
}

static inline bool refuse(Error *error, const char *what) {
    return error_set(error, ERROR_INPUT, "Box3D cannot express %s", what);
}

bool add_shape(const ScenarioShape *shape, Error *error);
