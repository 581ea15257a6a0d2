#!/usr/bin/env node
// Rapier 2D.
import RAPIER from "@dimforge/rapier2d-compat";
import { isDynamic, refuse } from "./adapter.js";
import { RapierAdapter, runRapier, vec } from "./rapier_adapter.js";

const minus = (a, b) => ({ x: a.x - b.x, y: a.y - b.y });
const flatten = (points) => new Float32Array(points.flatMap((p) => [p.x, p.y]));

function turned({ x, y }, angle) {
  const [c, s] = [Math.cos(angle), Math.sin(angle)];
  return { x: c * x - s * y, y: s * x + c * y };
}

function isConvex(points) {
  const turns = points.map((p, i) => {
    const a = minus(points.at(i - 1), points.at(i - 2));
    const b = minus(p, points.at(i - 1));
    return a.x * b.y - a.y * b.x;
  });
  return turns.every((turn) => turn >= 0) || turns.every((turn) => turn <= 0);
}

function links(count, loop) {
  return Uint32Array.from({ length: 2 * (count - !loop) }, (_, i) => ((i + 1) >> 1) % count);
}

// Its joints have no reference angle, so every body starts unturned, with its first angle built
// into its shapes and anchors. `local` does that to a point of the scenario's.
function describeShape(shape, local, firstAngle) {
  const { ColliderDesc } = RAPIER;
  const points = (shape.vertices ?? []).map(local);
  const center = local(shape.center);
  const radius = shape.radius ?? 0;
  switch (shape.type) {
    case "circle":
      return ColliderDesc.ball(radius).setTranslation(center.x, center.y);
    case "box": {
      const [x, y] = shape.size.map((side) => side / 2);
      return (radius ? ColliderDesc.roundCuboid(x, y, radius) : ColliderDesc.cuboid(x, y))
        .setTranslation(center.x, center.y)
        .setRotation(firstAngle + (shape.angle ?? 0));
    }
    case "capsule": {
      const a = local(shape.a);
      const along = minus(local(shape.b), a);
      return ColliderDesc.capsule(Math.hypot(along.x, along.y) / 2, radius)
        .setTranslation(a.x + along.x / 2, a.y + along.y / 2)
        .setRotation(Math.atan2(-along.x, along.y));
    }
    case "polygon":
      if (!isConvex(points)) {
        return radius
          ? refuse("a rounded concave polygon")
          : ColliderDesc.convexDecomposition(flatten(points), links(points.length, true));
      }
      return radius
        ? ColliderDesc.roundConvexHull(flatten(points), radius)
        : ColliderDesc.convexHull(flatten(points));
    case "segment":
      return ColliderDesc.segment(local(shape.a), local(shape.b));
    case "chain":
      return ColliderDesc.polyline(flatten(points), links(points.length, shape.loop),
        shape.one_sided ? RAPIER.PolylineFlags.ORIENTED : undefined);
    case "heightfield": {
      const [x, y] = shape.origin ?? [0, 0];
      const line = shape.heights.map((height, i) => local([x + i * shape.spacing, y + height]));
      return ColliderDesc.polyline(flatten(line), links(line.length, false));
    }
    default:
      return ColliderDesc.trimesh(flatten(points), new Uint32Array(shape.triangles.flat()));
  }
}

// Each end is a body and its anchor.
function measureSpring(...ends) {
  const [from, to] = ends.map(([{ position }, { x, y }]) => ({ x: position.x + x, y: position.y + y }));
  const span = minus(to, from);
  const distance = Math.hypot(span.x, span.y);
  const [inverseA, inverseB] = ends.map(([{ body }, anchor]) => {
    const arm = minus(anchor, body.localCom());
    const lever = distance && (arm.x * span.y - arm.y * span.x) / distance;
    return body.isDynamic() ? body.invMass() + lever ** 2 * body.effectiveWorldInvInertia() : 0;
  });
  return { inverseMass: inverseA + inverseB, distance };
}

class Rapier2D extends RapierAdapter {
  createBody(def) {
    const [position, velocity, angle] = [vec(def.position), vec(def.velocity), def.angle ?? 0];
    const desc = this.describeBody(def).setAngvel(def.angular_velocity ?? 0);
    const body = this.world.createRigidBody(def.fixed_rotation ? desc.lockRotations() : desc);
    const local = (point) => turned(vec(point), angle);
    const colliders = (def.shapes ?? []).map((shape) =>
      this.createCollider(shape, describeShape(shape, local, angle), body));
    if (isDynamic(def)) {
      this.overrideMass(def, body, colliders, local);
    } else if (def.type === "kinematic") {
      this.overrideMass({ mass: 1, center: [0, 0] }, body, colliders, local); // it turns about its origin
    }
    const state = [position.x, position.y, angle, velocity.x, velocity.y, def.angular_velocity ?? 0];
    return { def, body, local, position, firstAngle: angle, state };
  }

  overrideMass(def, body, colliders, local) {
    body.recomputeMassPropertiesFromColliders();
    const own = body.mass();
    if (own > 0 && !("mass" in def || "inertia" in def || "center" in def)) {
      return;
    }
    const mass = def.mass ?? (own || 1);
    const inertia = def.inertia ?? (own && body.principalInertia() * mass / own);
    const center = def.center ? local(def.center) : body.localCom();
    colliders.forEach((collider) => collider.setDensity(0));
    body.setAdditionalMassProperties(mass, center, inertia, false);
    body.recomputeMassPropertiesFromColliders();
  }

  createJoint(def) {
    const { JointData } = RAPIER;
    this.checkJoint(def);
    const [a, b] = this.endsOf(def);
    const pinned = !("anchor_a" in def || "anchor_b" in def) && def.type !== "distance";
    const point = def.anchor ? vec(def.anchor) : pinned && b.position;
    const [onA, onB] = [[a, def.anchor_a], [b, def.anchor_b]].map(([end, anchor]) =>
      point ? minus(point, end.position) : end.local(anchor));
    const twist = (def.reference_angle ?? b.firstAngle - a.firstAngle) - b.firstAngle + a.firstAngle;
    let data;
    if (def.type === "revolute") {
      data = JointData.revolute(onA, onB);
    } else if (def.type === "prismatic") {
      data = Math.abs(twist) > 1e-9
        ? refuse("a prismatic joint that starts twisted")
        : JointData.prismatic(onA, onB, a.local(def.axis ?? [1, 0]));
    } else if (def.type === "weld") {
      data = def.spring ? JointData.revolute(onA, onB) : JointData.fixed(onA, twist, onB, 0);
    } else {
      data = this.describeDistance(def, onA, onB, () => measureSpring([a, onA], [b, onB]));
    }
    const joint = this.world.createImpulseJoint(data, a.body, b.body, false);
    joint.setContactsEnabled(def.collide ?? false);
    if (def.type === "revolute" || def.type === "prismatic" || (def.type === "weld" && def.spring)) {
      this.drive(def, joint, def.type === "prismatic" ? 0 : twist);
    }
    return joint;
  }

  motionOf({ body }) {
    return [body.linvel().x, body.linvel().y, body.angvel()];
  }

  putMotion({ body }, [x, y, spin]) {
    body.setLinvel({ x, y }, true);
    body.setAngvel(spin, true);
  }

  turnTo({ state }, { angle }) {
    return [angle === undefined ? null : angle - state[2]];
  }

  actions(entry, event) {
    const angle = (value) => entry.body.setRotation((entry.state[2] = value) - entry.firstAngle, true);
    return { ...super.actions(entry, event), angle };
  }

  applyToBody(event, entry, step) {
    super.applyToBody(event, entry, step);
    entry.state[5] = entry.body.angvel();
  }

  // It keeps no count of turns, so the spin has to tell.
  read({ body, state, firstAngle }) {
    const [position, velocity, spin] = [body.translation(), body.linvel(), body.angvel()];
    const angle = firstAngle + body.rotation();
    const turns = Math.round((state[2] + (state[5] + spin) / 2 * this.dt - angle) / (2 * Math.PI));
    state.splice(0, 6, position.x, position.y, angle + 2 * Math.PI * turns, velocity.x, velocity.y,
      spin);
  }
}

runRapier(RAPIER, (scenario, options) => new Rapier2D(RAPIER, 2, scenario, options));
