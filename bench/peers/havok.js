#!/usr/bin/env node
// Havok, as Babylon.js ships it, with its caps on speed lifted. It has no setting for bullets.
import HavokPhysics from "@babylonjs/havok";
import { readFileSync } from "node:fs";
import { Adapter, isDynamic, main, refuse, refuseKeys } from "./adapter.js";
import * as space from "./space.js";

const { ZERO, UNTURNED } = space;
const UNLIMITED_SPEED = 1e6;
const packageFile = (name) => readFileSync(new URL(`node_modules/@babylonjs/havok/${name}`, import.meta.url));

// These two can report a failure, and still take effect.
const UNCHECKED = ["HP_Constraint_SetAxisMode", "HP_Constraint_SetAxisMotorPositionTarget"];

// Its functions without their prefix. Each gives its value alone, or throws.
function bind(library) {
  const checked = (name) => (...values) => {
    const [result, value] = [library[name](...values)].flat();
    if (result !== library.Result.RESULT_OK && !UNCHECKED.includes(name)) {
      throw new Error(`${name} failed`);
    }
    return value;
  };
  const names = Object.keys(library).filter((name) => name.startsWith("HP_"));
  return Object.fromEntries(names.map((name) => [name.slice(3), checked(name)]));
}

// Its filter has no groups, so each negative group takes a bit of the mask.
function filtersOf(scenario) {
  const shapes = scenario.bodies.flatMap((body) => body.shapes ?? []);
  const groups = [...new Set(shapes.map((shape) => shape.group ?? 0))].filter(Boolean);
  if (groups.length === 0) {
    return ({ category = 1, mask = -1 }) => [category >>> 0, mask >>> 0];
  }
  if (groups.length > 31 || shapes.some((shape) => shape.group > 0 || "category" in shape || "mask" in shape)) {
    refuse("more than 31 groups, positive ones, or groups beside masks");
  }
  return ({ group }) => {
    const bit = 1 << groups.indexOf(group) + 1;
    return [bit >>> 0, (group ? ~bit : -1) >>> 0];
  };
}

class Havok extends Adapter {
  constructor(library, scenario) {
    super(scenario, 3);
    const hk = bind(library);
    Object.assign(this, { library, hk, world: hk.World_Create(), filterOf: filtersOf(scenario), pushed: new Set() });
    this.version = JSON.parse(packageFile("package.json")).version;
    hk.World_SetGravity(this.world, scenario.gravity ?? [0, -10, 0]);
    hk.World_SetIdealStepTime(this.world, this.dt);
    hk.World_SetSpeedLimit(this.world, UNLIMITED_SPEED, UNLIMITED_SPEED);
  }

  // Returns its address.
  copyIn(array) {
    const address = this.library._malloc(array.byteLength);
    this.library.HEAPU8.set(new Uint8Array(array.buffer), address);
    return address;
  }

  createGeometry(shape) {
    const { hk } = this;
    const { type, radius, center = ZERO } = shape;
    if (radius && (type === "box" || type === "hull")) {
      refuse(`a rounded ${type}`);
    }
    switch (type) {
      case "sphere":
        return hk.Shape_CreateSphere(center, radius);
      case "box":
        return hk.Shape_CreateBox(center, space.rotationOf(shape.rotation), shape.size);
      case "capsule":
        return hk.Shape_CreateCapsule(shape.a, shape.b, radius);
      case "cylinder":
      case "hull": {
        const corners = space.cornersOf(shape);
        return hk.Shape_CreateConvexHull(this.copyIn(new Float32Array(corners.flat())), corners.length);
      }
      default: {
        const { vertices, triangles } = space.surfaceOf(shape);
        return hk.Shape_CreateMesh(this.copyIn(vertices), vertices.length / 3, this.copyIn(triangles),
          triangles.length / 3);
      }
    }
  }

  createShape(def) {
    const { hk, library: { MaterialCombine } } = this;
    refuseKeys(def, ["one_way", "surface_speed", "rolling_resistance"]);
    const shape = this.createGeometry(def);
    const { friction = 0.6, restitution = 0, density = 1, sensor = false } = def;
    hk.Shape_SetMaterial(shape,
      [friction, friction, restitution, MaterialCombine.GEOMETRIC_MEAN, MaterialCombine.MAXIMUM]);
    hk.Shape_SetDensity(shape, density);
    hk.Shape_SetFilterInfo(shape, this.filterOf(def));
    hk.Shape_SetTrigger(shape, sensor);
    return shape;
  }

  createCompound(defs = []) {
    const shapes = defs.map((def) => this.createShape(def));
    if (shapes.length <= 1) {
      return shapes[0];
    }
    const container = this.hk.Shape_CreateContainer();
    shapes.forEach((shape) => this.hk.Shape_AddChild(container, shape, [ZERO, UNTURNED, [1, 1, 1]]));
    return container;
  }

  // Its moments are for a mass of 1, and one of 0 locks that axis.
  massOf(def, shape) {
    const [center, own, moments, frame] = shape ? this.hk.Shape_BuildMassProperties(shape) : [ZERO, 0, ZERO, UNTURNED];
    const mass = def.mass ?? (own || 1);
    const locks = [0, 1, 2].filter((axis) => def.fixed_rotation?.[axis] ?? def.fixed_rotation).length;
    if (locks % 3) {
      refuse("a lock on only some of the world's axes");
    }
    const [given, axes] = def.inertia ? space.principalInertia(def.inertia) : [space.times(mass, moments), frame];
    return [def.center ?? center, mass, locks ? ZERO : space.times(1 / mass, given), axes];
  }

  createBody(def) {
    const { hk, library: { MotionType, ActivationControl } } = this;
    const [body, shape, state] = [hk.Body_Create(), this.createCompound(def.shapes), space.firstState(def)];
    const dynamic = isDynamic(def);
    const mass = dynamic ? this.massOf(def, shape) : [ZERO, 1, [1, 1, 1], UNTURNED];
    hk.Body_SetShape(body, shape ?? hk.Shape_CreateContainer());
    hk.Body_SetMotionType(body, MotionType[(def.type ?? "dynamic").toUpperCase()]);
    hk.Body_SetQTransform(body, [state.slice(0, 3), state.slice(3, 7)]);
    if (def.enabled ?? true) {
      hk.World_AddBody(this.world, body, def.awake === false);
    }
    if (def.type !== "static") {
      hk.Body_SetMassProperties(body, mass);
      hk.Body_SetLinearDamping(body, dynamic ? def.linear_damping ?? 0 : 0);
      hk.Body_SetAngularDamping(body, dynamic ? def.angular_damping ?? 0 : 0);
      hk.Body_SetGravityFactor(body, def.gravity_scale ?? 1);
      this.putMotion({ body }, state.slice(7));
      if (!((this.scenario.sleep ?? true) && (def.can_sleep ?? true))) {
        hk.Body_SetActivationControl(body, ActivationControl.ALWAYS_ACTIVE);
      }
    }
    return { def, body, state, center: mass[0] };
  }

  // Each of its axes is free unless it is named here: with its limits, or null to lock it.
  axesOf(def, frames) {
    const lock = (...names) => Object.fromEntries(names.map((name) => [name, null]));
    const limit = (name, limits, zero = 0) => limits ? { [name]: limits.map((end) => end + zero) } : {};
    const pin = lock("LINEAR_X", "LINEAR_Y", "LINEAR_Z");
    const cone = "cone" in def && [-def.cone, def.cone];
    const length = def.length ?? Math.hypot(...space.spanOf(frames));
    return {
      revolute: { ...pin, ...lock("ANGULAR_Y", "ANGULAR_Z"), ...limit("ANGULAR_X", def.limits, def.reference_angle) },
      prismatic: {
        ...lock("LINEAR_Y", "LINEAR_Z", "ANGULAR_X", "ANGULAR_Y", "ANGULAR_Z"), ...limit("LINEAR_X", def.limits),
      },
      wheel: { ...lock("LINEAR_Y", "LINEAR_Z", "ANGULAR_X", "ANGULAR_Y"), ...limit("LINEAR_X", def.limits) },
      spherical: { ...pin, ...limit("ANGULAR_X", def.limits), ...limit("ANGULAR_Y", cone), ...limit("ANGULAR_Z", cone) },
      weld: { ...pin, ...lock("ANGULAR_X", "ANGULAR_Y", "ANGULAR_Z") },
      distance: limit("LINEAR_DISTANCE", def.limits ?? [length, length]),
    }[def.type] ?? refuse(`a ${def.type} joint`);
  }

  drive({ type, spring, motor, reference_angle: zero = 0 }, joint) {
    const { hk, library: { ConstraintAxis: { LINEAR_X, ANGULAR_X, ANGULAR_Z }, ConstraintMotorType } } = this;
    const sprung = { revolute: ANGULAR_X, prismatic: LINEAR_X, wheel: LINEAR_X }[type];
    const driven = type === "wheel" ? ANGULAR_Z : sprung;
    if (spring && (!sprung || (motor && driven === sprung))) {
      refuse(`a spring ${sprung ? "and a motor " : ""}on a ${type} joint`);
    }
    if (spring) {
      const rate = 2 * Math.PI * spring.hz;
      hk.Constraint_SetAxisMotorType(joint, sprung, ConstraintMotorType.SPRING_ACCELERATION);
      hk.Constraint_SetAxisMotorPositionTarget(joint, sprung, (spring.target ?? 0) + zero);
      hk.Constraint_SetAxisMotorStiffness(joint, sprung, rate * rate);
      hk.Constraint_SetAxisMotorDamping(joint, sprung, 2 * (spring.damping ?? 0) * rate);
      hk.Constraint_SetAxisMotorMaxForce(joint, sprung, 1e30);
    }
    if (motor) {
      hk.Constraint_SetAxisMotorType(joint, driven, ConstraintMotorType.VELOCITY);
      hk.Constraint_SetAxisMotorTarget(joint, driven, motor.speed ?? 0);
      hk.Constraint_SetAxisMotorMaxForce(joint, driven, motor.max_torque ?? motor.max_force);
    }
  }

  createJoint(def) {
    const { hk, library: { ConstraintAxis, ConstraintAxisLimitMode: { LOCKED, LIMITED } } } = this;
    refuseKeys(def, ["break_force", "break_torque"]);
    if (def.type === "gear") {
      refuse("a gear joint");
    }
    const ends = this.endsOf(def);
    const frames = space.jointFrames(def, ends);
    const joint = hk.Constraint_Create();
    ["Parent", "Child"].forEach((role, end) => {
      const { anchor, frame } = frames[end];
      hk[`Constraint_Set${role}Body`](joint, ends[end].body);
      hk[`Constraint_SetAnchorIn${role}`](joint, anchor, space.rotate(frame, [1, 0, 0]), space.rotate(frame, [0, 1, 0]));
    });
    for (const [name, limits] of Object.entries(this.axesOf(def, frames))) {
      hk.Constraint_SetAxisMode(joint, ConstraintAxis[name], limits ? LIMITED : LOCKED);
      if (limits) {
        hk.Constraint_SetAxisMinLimit(joint, ConstraintAxis[name], limits[0]);
        hk.Constraint_SetAxisMaxLimit(joint, ConstraintAxis[name], limits[1]);
      }
    }
    this.drive(def, joint);
    hk.Constraint_SetCollisionsEnabled(joint, Number(def.collide ?? false));
    hk.Constraint_SetEnabled(joint, 1);
    return joint;
  }

  removeJoint(joint) {
    this.hk.Constraint_SetEnabled(joint, 0);
    this.hk.Constraint_Release(joint);
  }

  setGravity(gravity) {
    this.hk.World_SetGravity(this.world, gravity);
    this.bodies.filter(({ def, enabled }) => enabled && isDynamic(def))
      .forEach(({ body }) => this.hk.Body_SetActivationState(body, this.library.ActivationState.ACTIVE));
  }

  motionOf({ body }) {
    return [...this.hk.Body_GetLinearVelocity(body), ...this.hk.Body_GetAngularVelocity(body)];
  }

  putMotion({ body }, motion) {
    this.hk.Body_SetLinearVelocity(body, motion.slice(0, 3));
    this.hk.Body_SetAngularVelocity(body, motion.slice(3));
  }

  turnTo(entry, move) {
    return space.turnTo(entry, move);
  }

  strike({ body, center }, impulse, point) {
    const [position, rotation] = this.hk.Body_GetQTransform(body);
    this.hk.Body_ApplyImpulse(body, point ?? space.plus(position, space.rotate(rotation, center)), impulse);
  }

  actions(entry, event) {
    const { hk, world } = this;
    const { body } = entry;
    const hold = (key) => (value) => this.pushed.add(Object.assign(entry, { [key]: value }));
    return {
      position: (value) => hk.Body_SetPosition(body, value),
      rotation: (value) => {
        entry.state.splice(3, 4, ...space.rotationOf(value));
        hk.Body_SetOrientation(body, space.rotationOf(value));
      },
      impulse: (value) => this.strike(entry, value, event.point),
      angular_impulse: (value) => hk.Body_ApplyAngularImpulse(body, value),
      enabled: (value) => value === entry.enabled ||
        (value ? hk.World_AddBody(world, body, false) : hk.World_RemoveBody(world, body)),
      bullet: () => {},
      force: hold("force"),
      torque: hold("torque"),
    };
  }

  // It has no forces, so each is an impulse at each step.
  step() {
    for (const entry of [...this.pushed].filter(({ enabled }) => enabled)) {
      this.strike(entry, space.times(this.dt, entry.force ?? ZERO));
      this.hk.Body_ApplyAngularImpulse(entry.body, space.times(this.dt, entry.torque ?? ZERO));
    }
    this.hk.World_Step(this.world, this.dt);
  }

  read(entry) {
    entry.state = [...this.hk.Body_GetQTransform(entry.body).flat(), ...this.motionOf(entry)];
  }
}

main("Havok", {}, async (scenario) =>
  new Havok(await HavokPhysics({ wasmBinary: packageFile("lib/esm/HavokPhysics.wasm") }), scenario));
