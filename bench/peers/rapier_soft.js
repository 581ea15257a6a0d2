// Soft bodies in Rapier, on the particles and the surface that physim gives them.
import { refuse } from "./adapter.js";
import { cellsOf } from "./cells.js";

const RIGID = { naturalFrequency: 1e6, dampingRatio: 1 };

// Each pair of corners of the facets or cells, once.
function edgesOf(elements) {
  const pairs = elements.flatMap((corners) =>
    corners.flatMap((a) => corners.filter((b) => a < b).map((b) => [a, b])));
  return [...new Map(pairs.map((pair) => [pair.join(), pair])).values()];
}

// All but its collider.
export function describeSoftBody(RAPIER, def) {
  const { positions, masses, pinned = [], facets } = def.lattice;
  const softness = (hz) => hz ? { naturalFrequency: hz, dampingRatio: def.damping ?? 0 } : RIGID;
  const material = Object.assign(new RAPIER.SoftBodyMaterial(), {
    edgeSoftness: softness(def.hz),
    volumeSoftness: softness(def.type === "balloon" ? def.pressure_hz : def.hz),
  });
  const cells = def.type === "jelly" ? cellsOf(def.lattice, def.spacing ?? 0.25) : [];
  const desc = new RAPIER.SoftBodyDesc(positions.flat())
    .setMaterial(material)
    .setMasses(masses.map((mass) => mass || (def.mass ?? 1) / masses.length))
    .setPinnedParticles(pinned)
    .setParticleRadius(def.radius ?? 0.02)
    .setEdges(edgesOf([...facets, ...cells]).flat())
    .setSelfContacts(def.self_collide ?? false);
  if (def.type === "jelly") {
    desc.setCells(cells.flat()).setCellModel(RAPIER.SoftBodyCellModel.Volume);
  } else if (def.type === "balloon") {
    desc.setVolumePreservation(true).setOriented(false); // a skin, which may hold bodies
  }
  return facets[0].length < positions[0].length ? desc.setWire(facets.flat()) : desc.setSurface(facets.flat());
}

const vec = ([x, y, z]) => ({ x, y, z });

// An entry of the adapter's bodies.
export class Particle {
  constructor(soft, def, index, pinned) {
    const position = def.lattice.positions[index];
    Object.assign(this, { soft, index, dimensions: position.length });
    this.def = { name: `${def.name}/${index}`, type: pinned ? "static" : "dynamic" };
    const velocity = (!pinned && def.velocity) || position.map(() => 0);
    soft.setParticleVelocity(index, vec(velocity));
    this.state = this.stateOf(position, velocity);
  }

  partsOf({ x, y, z }) {
    return [x, y, z].slice(0, this.dimensions);
  }

  stateOf(position, velocity) {
    return this.dimensions === 3 ? [...position, 0, 0, 0, 1, ...velocity, 0, 0, 0] : [...position, 0, ...velocity, 0];
  }

  read() {
    const { soft, index } = this;
    this.state = this.stateOf(this.partsOf(soft.particlePosition(index)), this.partsOf(soft.particleVelocity(index)));
  }

  apply(event) {
    const { soft, index } = this;
    ["enabled", "force"].filter((key) => key in event).forEach((key) => refuse(`"${key}" for a particle`));
    if (event.position) {
      soft.setParticlePosition(index, vec(event.position));
    }
    if (event.velocity && this.def.type === "dynamic") {
      const now = this.partsOf(soft.particleVelocity(index));
      soft.setParticleVelocity(index, vec(now.map((part, axis) => event.velocity[axis] ?? part)));
    }
    if (event.impulse) {
      soft.applyParticleImpulse(index, vec(event.impulse), true);
    }
    soft.wakeUp();
  }
}
