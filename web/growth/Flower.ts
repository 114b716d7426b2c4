import { DynamicInstancedMesh, Geometry, Material } from 'myriad-mesh';
import { clamp, GOLDEN_ANGLE, hash, linear, mixColors, smoothstep, type Triple } from '../shell/math.js';
import { Shape } from '../shell/Shape.js';

export const FIRST_SEEDS = 64;
export const MOST_SEEDS = 1_000_000;

const BANDS = [0xffd166, 0xff8a5b, 0xff4f8b, 0xb45cff, 0x4f8dff, 0x2de2c8].map(linear);
/** Beyond this many, a seed is a few pixels wide and four vertices do. */
const MOST_CRYSTALS = 20_000;

function crystal(): Geometry {
  const shape = new Shape();
  shape.color = ([, y]) => mixColors([0.04, 0.03, 0.12], [1.15, 1.15, 1.15], clamp(y / 1.7, 0, 1) ** 1.5);
  shape.lathe(6, [
    [0.45, 0],
    [0.78, 1.5],
    [0, 2.3],
  ]);
  return new Geometry(shape.data);
}

function spike(): Geometry {
  return new Geometry({
    positions: [0, 0, 1.7, 1.5, 0, -0.85, -1.5, 0, -0.85, 0, 2.3, 0],
    colors: [0.3, 0.3, 0.4, 0.3, 0.3, 0.4, 0.3, 0.3, 0.4, 1.4, 1.4, 1.4],
    indices: [0, 1, 3, 1, 2, 3, 2, 0, 3],
  });
}

/** Seeds lie as in a sunflower, on spiral petals that look the same at every scale. */
function describe(seed: number): { position: Triple; color: Triple } {
  // Seeds as small as pixels would make moiré in perfect rows.
  const disorder = 1.5 * smoothstep(MOST_CRYSTALS, 8 * MOST_CRYSTALS, seed);
  const radius = Math.sqrt(seed + 0.5) + disorder * hash(seed, 1);
  const angle = seed * GOLDEN_ANGLE + (disorder * hash(seed, 2)) / radius;
  const wave = 7 * angle + 9 * Math.log(radius);
  const doublings = Math.max(Math.log2((seed + 1) / FIRST_SEEDS) + 1, 0);
  const band = Math.floor(doublings);
  const hue = mixColors(BANDS[band % BANDS.length], BANDS[(band + 1) % BANDS.length], (doublings - band) * 0.55);
  const shine = (0.62 + 0.5 * Math.sin(wave + 0.6)) * (0.85 + 0.3 * hash(seed));
  return {
    position: [radius * Math.cos(angle), radius * (0.1 + 0.065 * Math.sin(wave)), radius * Math.sin(angle)],
    color: mixColors([0.01, 0.005, 0.04], hue, Math.min(shine + 6 / (radius + 6), 1.15)),
  };
}

export class Flower {
  readonly #crystal = crystal();
  readonly #spike = spike();
  readonly mesh = new DynamicInstancedMesh(this.#crystal, new Material({ vertexColors: true }));
  /** The handle of each seed from the centre out, or 0 where it has been plucked. */
  readonly #handles = new Uint32Array(MOST_SEEDS);
  #seeds = 0;

  get seeds(): number {
    return this.#seeds;
  }

  resize(seeds: number): void {
    if (seeds > this.#seeds) this.#plant(this.#where(this.#seeds, seeds, () => true));
    if (seeds < this.#seeds) this.#pluck(this.#where(seeds, this.#seeds, (handle) => handle !== 0));
    this.#seeds = seeds;
    this.mesh.geometry = seeds > MOST_CRYSTALS ? this.#spike : this.#crystal;
  }

  /** Removes every tenth of the seeds that are left. */
  thin(): void {
    let seen = 0;
    this.#pluck(this.#where(0, this.#seeds, (handle) => handle !== 0 && ++seen % 10 === 0));
  }

  refill(): void {
    this.#plant(this.#where(0, this.#seeds, (handle) => handle === 0));
  }

  #where(first: number, end: number, wanted: (handle: number) => boolean): number[] {
    const seeds = [];
    for (let seed = first; seed < end; seed++) if (wanted(this.#handles[seed])) seeds.push(seed);
    return seeds;
  }

  #plant(seeds: number[]): void {
    const positions = new Float32Array(seeds.length * 3);
    const colors = new Float32Array(seeds.length * 3);
    seeds.forEach((seed, i) => {
      const { position, color } = describe(seed);
      positions.set(position, i * 3);
      colors.set(color, i * 3);
    });
    this.mesh.addInstances({ positions, colors }).forEach((handle, i) => {
      this.#handles[seeds[i]] = handle;
    });
  }

  #pluck(seeds: number[]): void {
    this.mesh.removeInstances(seeds.map((seed) => this.#handles[seed]));
    for (const seed of seeds) this.#handles[seed] = 0;
  }
}
