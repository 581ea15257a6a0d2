// What Rapier's adapters for 2D and 3D share. It keeps its default solver settings.
import { Adapter, Refusal, isDynamic, main, refuse, refuseKeys } from "./adapter.js";
import { Particle, describeSoftBody } from "./rapier_soft.js";

const SPEED_CAP = 400; // length units a second, which its JavaScript API cannot change

export const vec = ([x, y, z] = [0, 0, 0]) => ({ x, y, z });

function filtersAgree(a, b) {
  if (a.group && a.group === b.group) {
    return a.group > 0;
  }
  return ((a.category ?? 1) & (b.mask ?? -1)) !== 0 && ((b.category ?? 1) & (a.mask ?? -1)) !== 0;
}

export class RapierAdapter extends Adapter {
  constructor(RAPIER, dimensions, scenario, options) {
    super(scenario, dimensions);
    Object.assign(this, { RAPIER, version: RAPIER.version(), shapes: new Map() });
    this.allBullets = options["all-bullets"];
    this.world = new RAPIER.World(vec(scenario.gravity ?? [0, -10, 0]));
    this.world.timestep = this.dt;
    this.world.maxCcdSubsteps = options["no-ccd"] ? 0 : 1;
    this.useLengthUnit(Number(options["length-unit"] ?? 1));
    this.softCcd = options["soft-ccd"] ? SPEED_CAP * this.world.lengthUnit * this.dt : 0;
    // Its own filter has 16 bits and no groups; beyond that it takes a callback, which is slow.
    const filters = [...(scenario.bodies ?? []).flatMap((body) => body.shapes ?? []), ...scenario.soft_bodies ?? []];
    if (filters.some((filter) => filter.group || filter.category > 0xffff)) {
      this.queue = new RAPIER.EventQueue(true);
      this.hooks = {
        filterContactPair: (a, b) =>
          filtersAgree(this.shapes.get(a), this.shapes.get(b)) ? RAPIER.SolverFlags.COMPUTE_IMPULSE : null,
        filterIntersectionPair: () => true,
      };
    }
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

  // All but its turning.
  describeBody(def) {
    const makers = { static: "fixed", kinematic: "kinematicVelocityBased", dynamic: "dynamic" };
    const dynamic = isDynamic(def);
    return this.RAPIER.RigidBodyDesc[makers[def.type ?? "dynamic"]]()
      .setTranslation(...def.position ?? [0, 0, 0])
      .setLinvel(...def.velocity ?? [0, 0, 0])
      .setLinearDamping(dynamic ? def.linear_damping ?? 0 : 0)
      .setAngularDamping(dynamic ? def.angular_damping ?? 0 : 0)
      .setGravityScale(def.gravity_scale ?? 1)
      .setCanSleep((this.scenario.sleep ?? true) && (def.can_sleep ?? true))
      .setSleeping(def.awake === false)
      .setCcdEnabled(dynamic && Boolean(def.bullet || this.allBullets))
      .setSoftCcdPrediction(dynamic ? this.softCcd : 0)
      .setEnabled(def.enabled ?? true);
  }

  // Its JavaScript API cannot change a contact.
  describeSurface(shape, desc) {
    refuseKeys(shape, ["one_way", "surface_speed", "rolling_resistance"]);
    const { CoefficientCombineRule: { Multiply, Max }, ActiveHooks } = this.RAPIER;
    (desc ?? refuse("a shape so thin"))
      .setDensity(shape.density ?? 1)
      .setFriction(Math.sqrt(shape.friction ?? 0.6)) // the product is then the geometric mean
      .setFrictionCombineRule(Multiply)
      .setRestitution(shape.restitution ?? 0)
      .setRestitutionCombineRule(Max)
      .setSensor(shape.sensor ?? false);
    if (this.hooks) {
      desc.setActiveHooks(ActiveHooks.FILTER_CONTACT_PAIRS);
    } else {
      desc.setCollisionGroups(((shape.category ?? 1) << 16 | (shape.mask ?? -1) & 0xffff) >>> 0);
    }
    return desc;
  }

  createCollider(shape, desc, body) {
    const collider = this.world.createCollider(this.describeSurface(shape, desc), body);
    this.shapes.set(collider.handle, shape);
    return collider;
  }

  createSoftBody(def) {
    const soft = this.world.createSoftBody(describeSoftBody(this.RAPIER, def)
      .setCanSleep(this.scenario.sleep ?? true)
      .setSurfaceCollider(this.describeSurface(def, this.RAPIER.ColliderDesc.ball(1))));
    for (let mesh = 0; mesh < soft.numMeshes(); mesh++) {
      this.shapes.set(soft.meshCollider(mesh).handle, def);
    }
    return def.lattice.positions.map((_, index) => new Particle(soft, def, index, soft.isParticlePinned(index)));
  }

  // Its JavaScript API cannot read a joint's impulse.
  checkJoint(def, ...moreTypes) {
    refuseKeys(def, ["break_force", "break_torque"]);
    if (!["revolute", "prismatic", "weld", "distance", ...moreTypes].includes(def.type)) {
      refuse(`a ${def.type} joint`);
    }
  }

  // Its spring takes a stiffness, so the frequency is turned into one for the mass that the joint
  // feels at the start. `measure` gives the inverse of that, and the length there.
  describeDistance({ spring, length, limits }, onA, onB, measure) {
    const { JointData } = this.RAPIER;
    if (!spring) {
      return limits?.[0] <= 0 ? JointData.rope(limits[1], onA, onB) : refuse("a rod, or a rope with a least length");
    }
    if (limits) {
      refuse("a distance spring with limits");
    }
    const { inverseMass, distance } = measure();
    const [mass, rate] = [1 / (inverseMass || 1), 2 * Math.PI * spring.hz];
    return JointData.spring(spring.target ?? length ?? distance, mass * rate * rate,
      2 * mass * (spring.damping ?? 0) * rate, onA, onB);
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

  removeJoint(joint) {
    this.world.removeImpulseJoint(joint, true);
  }

  setGravity(gravity) {
    this.world.gravity = vec(gravity);
    this.bodies.forEach(({ body, soft }) => (body ?? soft).wakeUp());
  }

  actions({ body }, event) {
    const spin = (value) => Array.isArray(value) ? vec(value) : value;
    return {
      position: (value) => body.setTranslation(vec(value), true),
      impulse: (value) => event.point
        ? body.applyImpulseAtPoint(vec(value), vec(event.point), true)
        : body.applyImpulse(vec(value), true),
      angular_impulse: (value) => body.applyTorqueImpulse(spin(value), true),
      enabled: (value) => body.setEnabled(value),
      bullet: (value) => body.enableCcd(Boolean(value || this.allBullets)),
      force: (value) => (body.resetForces(true), body.addForce(vec(value), true)),
      torque: (value) => (body.resetTorques(true), body.addTorque(spin(value), true)),
    };
  }

  step() {
    this.world.step(this.queue, this.hooks);
  }
}

export function runRapier(RAPIER, create) {
  const flag = { type: "boolean" };
  const options = { "all-bullets": flag, "no-ccd": flag, "soft-ccd": flag, "length-unit": { type: "string" } };
  return main("Rapier", options, async (scenario, values) => {
    await RAPIER.init();
    return create(scenario, values);
  });
}
