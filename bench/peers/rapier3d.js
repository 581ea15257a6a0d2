#!/usr/bin/env node
// Rapier 3D.
import RAPIER from "@dimforge/rapier3d-compat";
import { isDynamic, refuse } from "./adapter.js";
import { RapierAdapter, runRapier, vec } from "./rapier_adapter.js";
import * as space from "./space.js";

const quat = ([x, y, z, w]) => ({ x, y, z, w });
const parts = ({ x, y, z, w }) => w === undefined ? [x, y, z] : [x, y, z, w];

function describeShape(shape) {
  const { ColliderDesc, TriMeshFlags } = RAPIER;
  const { radius = 0, center = space.ZERO } = shape;
  switch (shape.type) {
    case "sphere":
      return ColliderDesc.ball(radius).setTranslation(...center);
    case "box": {
      const half = space.times(0.5, shape.size);
      return (radius ? ColliderDesc.roundCuboid(...half, radius) : ColliderDesc.cuboid(...half))
        .setTranslation(...center).setRotation(quat(space.rotationOf(shape.rotation)));
    }
    case "capsule": {
      const half = space.times(0.5, space.minus(shape.b, shape.a));
      return ColliderDesc.capsule(Math.hypot(...half), radius)
        .setTranslation(...space.plus(shape.a, half)).setRotation(quat(space.between([0, 1, 0], half)));
    }
    case "cylinder":
    case "hull": {
      const corners = new Float32Array(space.cornersOf(shape).flat());
      return radius && shape.type === "hull"
        ? ColliderDesc.roundConvexHull(corners, radius)
        : ColliderDesc.convexHull(corners);
    }
    default: {
      const { vertices, triangles } = space.surfaceOf(shape);
      return ColliderDesc.trimesh(vertices, triangles,
        shape.one_sided ? TriMeshFlags.FIX_INTERNAL_EDGES : TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED);
    }
  }
}

function measureSpring(ends, frames) {
  const span = space.spanOf(frames);
  const inverses = ends.map(({ body }, end) => {
    const { anchor, rotation } = frames[end];
    const turn = space.cross(space.minus(anchor, parts(body.localCom())),
      space.rotate(space.inverse(rotation), space.unit(span)));
    const lever = space.rotate(space.inverse(parts(body.principalInertiaLocalFrame())), turn);
    return body.isDynamic()
      ? body.invMass() + space.dot(lever.map((part) => part * part), parts(body.invPrincipalInertia()))
      : 0;
  });
  return { inverseMass: inverses[0] + inverses[1], distance: Math.hypot(...span) };
}

class Rapier3D extends RapierAdapter {
  createBody(def) {
    const fixed = def.fixed_rotation ?? false;
    const body = this.world.createRigidBody(this.describeBody(def)
      .setRotation(quat(space.rotationOf(def.rotation)))
      .setAngvel(vec(def.angular_velocity))
      .enabledRotations(...[0, 1, 2].map((axis) => !(fixed[axis] ?? fixed))));
    const colliders = (def.shapes ?? []).map((shape) => this.createCollider(shape, describeShape(shape), body));
    if (def.type !== "static") {
      // A kinematic body turns about its origin.
      this.overrideMass(isDynamic(def) ? def : { mass: 1, center: space.ZERO }, body, colliders);
    }
    return { def, body, state: space.firstState(def) };
  }

  overrideMass({ mass, inertia, center }, body, colliders) {
    body.recomputeMassPropertiesFromColliders();
    const own = body.mass();
    if (own > 0 && !(mass || inertia || center)) {
      return;
    }
    const total = mass ?? (own || 1);
    const [moments, frame] = inertia
      ? space.principalInertia(inertia)
      : [space.times(own && total / own, parts(body.principalInertia())), parts(body.principalInertiaLocalFrame())];
    const middle = center ? vec(center) : body.localCom();
    colliders.forEach((collider) => collider.setDensity(0));
    body.setAdditionalMassProperties(total, middle, vec(moments), quat(frame), false);
    body.recomputeMassPropertiesFromColliders();
  }

  createJoint(def) {
    const { JointData } = RAPIER;
    this.checkJoint(def, "spherical");
    const ends = this.endsOf(def);
    const frames = space.jointFrames(def, ends);
    const [onA, onB] = frames.map(({ anchor }) => vec(anchor));
    const slides = def.type === "revolute" || def.type === "prismatic";
    if (!slides && def.type !== "distance" && ("cone" in def || def.limits || def.spring)) {
      refuse(`a cone, limits or a spring on a ${def.type} joint`);
    }
    const data = {
      revolute: () => JointData.revolute(onA, onB, vec([1, 0, 0])),
      prismatic: () => JointData.prismatic(onA, onB, vec([1, 0, 0])),
      spherical: () => JointData.spherical(onA, onB),
      weld: () => JointData.fixed(onA, quat(space.UNTURNED), onB, quat(space.UNTURNED)),
      distance: () => this.describeDistance(def, onA, onB, () => measureSpring(ends, frames)),
    }[def.type]();
    const joint = this.world.createImpulseJoint(data, ends[0].body, ends[1].body, false);
    joint.setFrameX1(quat(frames[0].frame));
    joint.setFrameX2(quat(frames[1].frame));
    joint.setContactsEnabled(def.collide ?? false);
    if (slides) {
      this.drive(def, joint, def.reference_angle ?? 0);
    }
    return joint;
  }

  motionOf({ body }) {
    return [...parts(body.linvel()), ...parts(body.angvel())];
  }

  putMotion({ body }, motion) {
    body.setLinvel(vec(motion), true);
    body.setAngvel(vec(motion.slice(3)), true);
  }

  turnTo(entry, move) {
    return space.turnTo(entry, move);
  }

  actions(entry, event) {
    const rotation = (value) => {
      entry.state.splice(3, 4, ...space.rotationOf(value));
      entry.body.setRotation(quat(space.rotationOf(value)), true);
    };
    return { ...super.actions(entry, event), rotation };
  }

  read(entry) {
    entry.state = [...parts(entry.body.translation()), ...parts(entry.body.rotation()), ...this.motionOf(entry)];
  }
}

runRapier(RAPIER, (scenario, options) => new Rapier3D(RAPIER, 3, scenario, options));
