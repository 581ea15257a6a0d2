// What the adapters in JavaScript share: options, events, timing and the trace. They read a flat
// scenario as `physim expand` prints it. docs/engines.md describes the protocol.
import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";

export class Refusal extends Error {}

let engine = "";

export function refuse(what) {
  throw new Refusal(`${engine} cannot express ${what}`);
}

export function refuseKeys(def, keys) {
  keys.filter((key) => def[key]).forEach((key) => refuse(`"${key}"`));
}

const isDue = ({ step = 0, every }, now) => every ? now >= step && (now - step) % every === 0 : now === step;

const HEADERS = { 2: "x,y,angle,vx,vy,omega", 3: "x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz" };

export const isDynamic = (def) => (def.type ?? "dynamic") === "dynamic";

// A motion is a velocity's parts and then an angular velocity's. An adapter supplies:
//   createBody(def)          an entry with `def` and `state`, which is a row of the trace
//   createJoint(def), removeJoint(joint), setGravity(gravity), step(), read(entry)
//   motionOf(entry), putMotion(entry, motion)
//   turnTo(entry, move)      the parts of the turn that a `move_to` asks for, or nulls
//   actions(entry, event)    a function for each other key of a body's event
//   createSoftBody(def)      if it can: a particle's entry for each, with read() and apply(event)
export class Adapter {
  constructor(scenario, dimensions) {
    if ((scenario.dimensions ?? 2) !== dimensions) {
      refuse(`a scenario whose "dimensions" is not ${dimensions}`);
    }
    scenario.events?.forEach((event) => refuseKeys(event, ["when", "explosion"]));
    if (scenario.soft_bodies?.length && !this.createSoftBody) {
      refuse("a soft body");
    }
    Object.assign(this, { scenario, dimensions, dt: 1 / (scenario.hz ?? 60), steered: new Set() });
  }

  populate() {
    const { bodies = [], soft_bodies: softBodies = [] } = this.scenario;
    if (softBodies.some((def) => !def.lattice)) {
      throw new Refusal('a soft body has no "lattice": use physim expand --lattice');
    }
    this.bodies = [
      ...bodies.map((def) => ({ ...this.createBody(def), enabled: def.enabled ?? true, row: "", arrivals: [] })),
      ...softBodies.flatMap((def) => this.createSoftBody(def))
        .map((particle) => Object.assign(particle, { isParticle: true, enabled: true })),
    ];
    this.ground = this.createBody({ type: "static" });
    this.joints = (this.scenario.joints ?? []).map((def) => ({ def, joint: this.createJoint(def) }));
  }

  find(list, key) {
    return typeof key === "number" ? list[key] : list.find(({ def }) => def.name === key);
  }

  endsOf(joint) {
    const ends = ["a" in joint ? this.find(this.bodies, joint.a) : this.ground, this.find(this.bodies, joint.b)];
    return ends.some((end) => end.isParticle) ? refuse("a joint to a particle") : ends;
  }

  // Sets the parts that are given, which are stopped at the step `arrival`.
  setMotion(entry, parts, arrival = null) {
    const now = this.motionOf(entry);
    this.putMotion(entry, now.map((part, i) => parts[i] ?? part));
    entry.arrivals = now.map((_, i) => (parts[i] ?? null) === null ? entry.arrivals[i] : arrival);
  }

  moveTo(entry, move, step) {
    const shift = entry.state.slice(0, this.dimensions).map((from, i) => move.position ? move.position[i] - from : null);
    const way = [...shift, ...this.turnTo(entry, move)];
    this.setMotion(entry, way.map((part) => part === null ? null : part / (move.steps * this.dt)), step + move.steps);
    this.steered.add(entry);
  }

  stopArrivals(step) {
    [...this.steered].filter(({ arrivals }) => arrivals.includes(step)).forEach((entry) =>
      this.setMotion(entry, entry.arrivals.map((arrival) => arrival === step ? 0 : null)));
  }

  applyToBody(event, entry, step) {
    const actions = {
      ...this.actions(entry, event),
      velocity: (value) => this.setMotion(entry, value),
      angular_velocity: (value) => this.setMotion(entry, [...Array(this.dimensions), value].flatMap((part) => part)),
      move_to: (value) => this.moveTo(entry, value, step),
    };
    const apply = (keys) => keys.filter((key) => key in event).forEach((key) => actions[key](event[key]));
    apply(["position", "angle", "rotation"]);
    entry.state.splice(0, event.position?.length ?? 0, ...event.position ?? []);
    apply(["velocity", "angular_velocity", "move_to", "impulse", "angular_impulse", "enabled", "bullet",
      "force", "torque"]);
    entry.enabled = event.enabled ?? entry.enabled;
  }

  // Making the joint again serves every kind of change.
  applyToJoint(event, entry) {
    const enabled = event.enabled ?? entry.joint !== null;
    entry.def.limits = event.limits ?? entry.def.limits;
    if ("motor_speed" in event) {
      entry.def.motor.speed = event.motor_speed;
    }
    if (entry.joint) {
      this.removeJoint(entry.joint);
    }
    entry.joint = enabled ? this.createJoint(entry.def) : null;
  }

  apply(event, step) {
    const applyTo = (entry) => entry.isParticle ? entry.apply(event) : this.applyToBody(event, entry, step);
    if (event.body === "*" && !this.find(this.bodies, "*")) {
      this.bodies.filter(({ def, enabled }) => isDynamic(def) && (enabled || event.enabled)).forEach(applyTo);
    } else if ("body" in event) {
      applyTo(this.find(this.bodies, event.body));
    } else if ("joint" in event) {
      this.applyToJoint(event, this.find(this.joints, event.joint));
    } else if (event.gravity) {
      this.setGravity(event.gravity);
    }
  }

  write(trace, step) {
    const rows = this.bodies.flatMap((entry, index) => {
      const [before, row] = [entry.row, entry.state.join(",")];
      entry.row = row;
      return row !== before || index === 0 ? [`${step},${index},${row}\n`] : [];
    });
    writeSync(trace, (step === 0 ? `step,body,${HEADERS[this.dimensions]}\n` : "") + rows.join(""));
  }

  // Returns the milliseconds spent stepping.
  run(trace) {
    const { steps = 600, events = [] } = this.scenario;
    let spent = 0;
    for (let step = 0; ; step++) {
      if (trace !== null) {
        this.write(trace, step);
      }
      if (step === steps) {
        return spent;
      }
      this.stopArrivals(step);
      events.filter((event) => isDue(event, step)).forEach((event) => this.apply(event, step));
      const start = performance.now();
      this.step();
      spent += performance.now() - start;
      if (trace !== null || events.length > 0) {
        this.bodies.filter(({ def, enabled, isParticle }) => enabled && (isParticle || def.type !== "static"))
          .forEach((entry) => entry.isParticle ? entry.read() : this.read(entry));
      }
    }
  }
}

// `start` is given the scenario and the options, and gives an adapter with a `version`.
export async function main(name, options, start) {
  engine = name;
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    if (positionals.length < 1 || positionals.length > 2) {
      const flags = Object.entries(options).map(([key, { type }]) => `[--${key}${type === "string" ? " N" : ""}]`);
      throw new Refusal(["usage:", basename(process.argv[1]), ...flags, "FLAT.json [TRACE.csv]"].join(" "));
    }
    const adapter = await start(JSON.parse(readFileSync(positionals[0], "utf8")), values);
    adapter.populate();
    const trace = positionals.length === 2 ? openSync(positionals[1], "w") : null;
    const spent = adapter.run(trace);
    if (trace !== null) {
      closeSync(trace);
    }
    console.log(JSON.stringify({ engine: `${name} ${adapter.version}`, step_ms: spent }));
  } catch (error) {
    console.error(error.message);
    process.exitCode = error instanceof Refusal ? 2 : 3;
  }
}
