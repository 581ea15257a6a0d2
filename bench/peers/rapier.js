#!/usr/bin/env node
// Rapier 2D, with its default solver settings. It reads a flat scenario as `physim expand` prints
// it. docs/engines.md describes the protocol.
import RAPIER from "@dimforge/rapier2d-compat";
import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { parseArgs } from "node:util";

class Refusal extends Error {}

function refuse(what) {
  throw new Refusal(`Rapier cannot express ${what}`);
}

// Its JavaScript API can neither change a contact nor read a joint's impulse.
function refuseKeys(def, keys) {
  keys.filter((key) => def[key]).forEach((key) => refuse(`"${key}"`));
}

const isDue = ({ step = 0, every }, now) => every ? now >= step && (now - step) % every === 0 : now === step;

const SPEED_CAP = 400; // length units a second, which its JavaScript API cannot change

const vec = ([x, y] = [0, 0]) => ({ x, y });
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

// Its spring takes a stiffness, so the frequency is turned into one for the mass that the joint
// feels at the start. Each end is a body and its anchor.
function describeSpring({ spring, length }, ...ends) {
  const [from, to] = ends.map(([{ position }, { x, y }]) => ({ x: position.x + x, y: position.y + y }));
  const span = minus(to, from);
  const distance = Math.hypot(span.x, span.y);
  const [inverseA, inverseB] = ends.map(([{ body }, anchor]) => {
    const arm = minus(anchor, body.localCom());
    const lever = distance && (arm.x * span.y - arm.y * span.x) / distance;
    return body.isDynamic() ? body.invMass() + lever ** 2 * body.effectiveWorldInvInertia() : 0;
  });
  const mass = 1 / (inverseA + inverseB || 1);
  const rate = 2 * Math.PI * spring.hz;
  return RAPIER.JointData.spring(spring.target ?? length ?? distance, mass * rate * rate,
    2 * mass * (spring.damping ?? 0) * rate, ends[0][1], ends[1][1]);
}

function filtersAgree(a, b) {
  if (a.group && a.group === b.group) {
    return a.group > 0;
  }
  return ((a.category ?? 1) & (b.mask ?? -1)) !== 0 && ((b.category ?? 1) & (a.mask ?? -1)) !== 0;
}

class Simulation {
  constructor(scenario, options) {
    scenario.events?.forEach((event) => refuseKeys(event, ["when", "explosion"]));
    this.scenario = scenario;
    this.steered = new Set();
    this.allBullets = options["all-bullets"];
    this.dt = 1 / (scenario.hz ?? 60);
    this.world = new RAPIER.World(vec(scenario.gravity ?? [0, -10]));
    this.world.timestep = this.dt;
    this.world.maxCcdSubsteps = options["no-ccd"] ? 0 : 1;
    this.useLengthUnit(Number(options["length-unit"] ?? 1));
    this.softCcd = options["soft-ccd"] ? SPEED_CAP * this.world.lengthUnit * this.dt : 0;
    this.shapes = new Map();
    // Its own filter has 16 bits and no groups; beyond that it takes a callback, which is slow.
    this.hooked = scenario.bodies.some((body) =>
      body.shapes?.some((shape) => shape.group || shape.category > 0xffff));
    this.bodies = scenario.bodies.map((def) => this.createBody(def));
    this.ground = this.createBody({ type: "static" });
    this.joints = (scenario.joints ?? []).map((def) => ({ def, joint: this.createJoint(def) }));
  }

  // A longer unit lifts the cap on speed. The two tolerances that can be set stay as they were.
  useLengthUnit(unit) {
    if (!(unit > 0)) {
      throw new Refusal("--length-unit takes a number above 0");
    }
    const parameters = this.world.integrationParameters;
    parameters.lengthUnit = unit;
    parameters.normalizedAllowedLinearError /= unit;
    parameters.normalizedPredictionDistance /= unit;
  }

  find(list, key) {
    return typeof key === "number" ? list[key] : list.find(({ def }) => def.name === key);
  }

  createBody(def) {
    const makers = { static: "fixed", kinematic: "kinematicVelocityBased", dynamic: "dynamic" };
    const type = def.type ?? "dynamic";
    const dynamic = type === "dynamic";
    const [position, velocity, angle] = [vec(def.position), vec(def.velocity), def.angle ?? 0];
    const desc = RAPIER.RigidBodyDesc[makers[type]]()
      .setTranslation(position.x, position.y)
      .setLinvel(velocity.x, velocity.y)
      .setAngvel(def.angular_velocity ?? 0)
      .setLinearDamping(dynamic ? def.linear_damping ?? 0 : 0)
      .setAngularDamping(dynamic ? def.angular_damping ?? 0 : 0)
      .setGravityScale(def.gravity_scale ?? 1)
      .setCanSleep((this.scenario.sleep ?? true) && (def.can_sleep ?? true))
      .setSleeping(def.awake === false)
      .setCcdEnabled(dynamic && Boolean(def.bullet || this.allBullets))
      .setSoftCcdPrediction(dynamic ? this.softCcd : 0)
      .setEnabled(def.enabled ?? true);
    const body = this.world.createRigidBody(def.fixed_rotation ? desc.lockRotations() : desc);
    const local = (point) => turned(vec(point), angle);
    const colliders = (def.shapes ?? []).map((shape) =>
      this.createCollider(shape, describeShape(shape, local, angle), body));
    if (dynamic) {
      this.overrideMass(def, body, colliders, local);
    } else if (type === "kinematic") {
      this.overrideMass({ mass: 1, center: [0, 0] }, body, colliders, local); // it turns about its origin
    }
    const state = [position.x, position.y, angle, velocity.x, velocity.y, def.angular_velocity ?? 0];
    return { def, body, local, position, firstAngle: angle, state, row: "", arrivals: [] };
  }

  createCollider(shape, desc, body) {
    refuseKeys(shape, ["one_way", "surface_speed", "rolling_resistance"]);
    const { Multiply, Max } = RAPIER.CoefficientCombineRule;
    (desc ?? refuse("a polygon so thin"))
      .setDensity(shape.density ?? 1)
      .setFriction(Math.sqrt(shape.friction ?? 0.6)) // the product is then the geometric mean
      .setFrictionCombineRule(Multiply)
      .setRestitution(shape.restitution ?? 0)
      .setRestitutionCombineRule(Max)
      .setSensor(shape.sensor ?? false);
    if (this.hooked) {
      desc.setActiveHooks(RAPIER.ActiveHooks.FILTER_CONTACT_PAIRS);
    } else {
      desc.setCollisionGroups(((shape.category ?? 1) << 16 | (shape.mask ?? -1) & 0xffff) >>> 0);
    }
    const collider = this.world.createCollider(desc, body);
    this.shapes.set(collider.handle, shape);
    return collider;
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
    refuseKeys(def, ["break_force", "break_torque"]);
    if (!["revolute", "prismatic", "weld", "distance"].includes(def.type)) {
      refuse(`a ${def.type} joint`);
    }
    const a = "a" in def ? this.find(this.bodies, def.a) : this.ground;
    const b = this.find(this.bodies, def.b);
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
    } else if (def.spring) {
      data = def.limits ? refuse("a distance spring with limits") : describeSpring(def, [a, onA], [b, onB]);
    } else {
      data = def.limits?.[0] <= 0
        ? JointData.rope(def.limits[1], onA, onB)
        : refuse("a rod, or a rope with a least length");
    }
    const joint = this.world.createImpulseJoint(data, a.body, b.body, false);
    joint.setContactsEnabled(def.collide ?? false);
    if (def.type === "revolute" || def.type === "prismatic" || (def.type === "weld" && def.spring)) {
      this.drive(def, joint, def.type === "prismatic" ? 0 : twist);
    }
    return joint;
  }

  drive({ type, limits, spring, motor }, joint, zero) {
    if (limits && type === "revolute" && limits.some((end) => Math.abs(end + zero) >= Math.PI)) {
      refuse("a limit beyond half a turn");
    }
    if (limits) {
      joint.setLimits(limits[0] + zero, limits[1] + zero);
    }
    if (spring && motor) {
      refuse("a spring and a motor on one joint");
    } else if (spring) {
      const rate = 2 * Math.PI * spring.hz;
      joint.configureMotorPosition((spring.target ?? 0) + zero, rate * rate,
        2 * (spring.damping ?? 0) * rate);
    } else if (motor) {
      joint.configureMotorVelocity(motor.speed ?? 0, 1e9); // held back by its maximum alone
      joint.setMotorMaxForce(motor.max_torque ?? motor.max_force);
    }
  }

  // Sets the parts of [vx, vy, omega] that are not null, which are stopped at the step `arrival`.
  setVelocity(entry, parts, arrival = null) {
    const { body, arrivals } = entry;
    const now = [body.linvel().x, body.linvel().y, body.angvel()];
    const [x, y, spin] = now.map((part, i) => parts[i] ?? part);
    body.setLinvel({ x, y }, true);
    body.setAngvel(spin, true);
    entry.arrivals = now.map((_, i) => parts[i] === null ? arrivals[i] : arrival);
  }

  moveTo(entry, { position, angle, steps }, step) {
    const from = entry.body.translation();
    const way = [...(position ? [position[0] - from.x, position[1] - from.y] : [null, null]),
      angle === undefined ? null : angle - entry.state[2]];
    this.setVelocity(entry, way.map((part) => part === null ? null : part / (steps * this.dt)), step + steps);
    this.steered.add(entry);
  }

  stopArrivals(step) {
    [...this.steered].filter(({ arrivals }) => arrivals.includes(step)).forEach((entry) =>
      this.setVelocity(entry, entry.arrivals.map((arrival) => arrival === step ? 0 : null)));
  }

  applyToBody(event, entry, step) {
    const { body, state, firstAngle } = entry;
    const actions = {
      position: (value) => body.setTranslation(vec(value), true),
      angle: (value) => body.setRotation((state[2] = value) - firstAngle, true),
      velocity: (value) => this.setVelocity(entry, [...value, null]),
      angular_velocity: (value) => this.setVelocity(entry, [null, null, value]),
      move_to: (value) => this.moveTo(entry, value, step),
      impulse: (value) => event.point
        ? body.applyImpulseAtPoint(vec(value), vec(event.point), true)
        : body.applyImpulse(vec(value), true),
      angular_impulse: (value) => body.applyTorqueImpulse(value, true),
      enabled: (value) => body.setEnabled(value),
      bullet: (value) => body.enableCcd(Boolean(value || this.allBullets)),
      force: (value) => (body.resetForces(true), body.addForce(vec(value), true)),
      torque: (value) => (body.resetTorques(true), body.addTorque(value, true)),
    };
    Object.keys(actions).filter((key) => key in event).forEach((key) => actions[key](event[key]));
    state[5] = body.angvel();
  }

  // Making the joint again serves every kind of change.
  applyToJoint(event, entry) {
    const enabled = event.enabled ?? entry.joint !== null;
    entry.def.limits = event.limits ?? entry.def.limits;
    if ("motor_speed" in event) {
      entry.def.motor.speed = event.motor_speed;
    }
    if (entry.joint) {
      this.world.removeImpulseJoint(entry.joint, true);
    }
    entry.joint = enabled ? this.createJoint(entry.def) : null;
  }

  apply(event, step) {
    if (event.body === "*" && !this.find(this.bodies, "*")) {
      this.bodies.filter(({ body }) => body.isDynamic() && (body.isEnabled() || event.enabled))
        .forEach((entry) => this.applyToBody(event, entry, step));
    } else if ("body" in event) {
      this.applyToBody(event, this.find(this.bodies, event.body), step);
    } else if ("joint" in event) {
      this.applyToJoint(event, this.find(this.joints, event.joint));
    } else if (event.gravity) {
      this.world.gravity = vec(event.gravity);
      this.bodies.forEach(({ body }) => body.wakeUp());
    }
  }

  // It keeps no count of turns, so the spin has to tell.
  read({ body, state, firstAngle }) {
    if (body.isFixed() || !body.isEnabled()) {
      return;
    }
    const [position, velocity, spin] = [body.translation(), body.linvel(), body.angvel()];
    const angle = firstAngle + body.rotation();
    const turns = Math.round((state[2] + (state[5] + spin) / 2 * this.dt - angle) / (2 * Math.PI));
    state.splice(0, 6, position.x, position.y, angle + 2 * Math.PI * turns, velocity.x, velocity.y,
      spin);
  }

  write(trace, step) {
    const rows = this.bodies.flatMap((entry, index) => {
      const [before, row] = [entry.row, entry.state.join(",")];
      entry.row = row;
      return row !== before || index === 0 ? [`${step},${index},${row}\n`] : [];
    });
    writeSync(trace, (step === 0 ? "step,body,x,y,angle,vx,vy,omega\n" : "") + rows.join(""));
  }

  // Returns the milliseconds spent stepping.
  run(trace) {
    const queue = this.hooked ? new RAPIER.EventQueue(true) : undefined;
    const hooks = this.hooked ? {
      filterContactPair: (a, b) =>
        filtersAgree(this.shapes.get(a), this.shapes.get(b)) ? RAPIER.SolverFlags.COMPUTE_IMPULSE : null,
      filterIntersectionPair: () => true,
    } : undefined;
    let spent = 0;
    for (let step = 0; ; step++) {
      if (trace !== null) {
        this.write(trace, step);
      }
      if (step === (this.scenario.steps ?? 600)) {
        return spent;
      }
      this.stopArrivals(step);
      this.scenario.events?.filter((event) => isDue(event, step)).forEach((e) => this.apply(e, step));
      const start = performance.now();
      this.world.step(queue, hooks);
      spent += performance.now() - start;
      if (trace !== null) {
        this.bodies.forEach((entry) => this.read(entry));
      }
    }
  }
}

try {
  const options = {
    "all-bullets": { type: "boolean" },
    "no-ccd": { type: "boolean" },
    "soft-ccd": { type: "boolean" },
    "length-unit": { type: "string" },
  };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (positionals.length < 1 || positionals.length > 2) {
    throw new Refusal(
      "usage: rapier.js [--all-bullets] [--no-ccd] [--soft-ccd] [--length-unit N] FLAT.json [TRACE.csv]");
  }
  await RAPIER.init();
  const simulation = new Simulation(JSON.parse(readFileSync(positionals[0], "utf8")), values);
  const trace = positionals.length === 2 ? openSync(positionals[1], "w") : null;
  const spent = simulation.run(trace);
  if (trace !== null) {
    closeSync(trace);
  }
  console.log(JSON.stringify({ engine: `Rapier ${RAPIER.version()}`, step_ms: spent }));
} catch (error) {
  console.error(error.message);
  process.exitCode = error instanceof Refusal ? 2 : 3;
}
