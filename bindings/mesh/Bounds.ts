import { object, putBox, putSphere, wholeNumbers } from '../arguments.js';
import type { Engine, Scratch } from '../engine/Engine.js';
import { wrongType } from '../engine/errors.js';
import { myr_box, myr_sphere } from '../generated/abi.js';
import { sphereOf } from '../geometry/nativeGeometry.js';
import type { Box, Sphere, Vector3 } from '../shapes.js';
import type { MeshState } from './MeshState.js';
import { syncShape } from './sync.js';

/** How one kind of bounds passes through the scratch space. */
interface Kind<T> {
  name: 'box' | 'sphere';
  doubles: number;
  compute(engine: Engine, mesh: number): number;
  put(method: string, scratch: Scratch, subject: string, value: T): number;
  take(scratch: Scratch, value: T): void;
}

function takeVector(scratch: Scratch, vector: Vector3, offset: number): void {
  vector.x = scratch.doubles[offset / 8];
  vector.y = scratch.doubles[offset / 8 + 1];
  vector.z = scratch.doubles[offset / 8 + 2];
}

const BOX: Kind<Box> = {
  name: 'box',
  doubles: myr_box.sizeof / 8,
  compute: ({ c, scratch }, mesh) => c._myr_mesh_bounding_box(mesh, scratch.pointer),
  put: putBox,
  take(scratch, box) {
    takeVector(scratch, box.min, myr_box.min);
    takeVector(scratch, box.max, myr_box.max);
  },
};

const SPHERE: Kind<Sphere> = {
  name: 'sphere',
  doubles: myr_sphere.sizeof / 8,
  compute: ({ c, scratch }, mesh) => c._myr_mesh_bounding_sphere(mesh, scratch.pointer),
  put: putSphere,
  take(scratch, sphere) {
    takeVector(scratch, sphere.center, myr_sphere.center);
    sphere.radius = scratch.doubles[myr_sphere.radius / 8];
  },
};

const NO_NUMBERS: readonly number[] = [];

/** One of a mesh's bounds: computed on each read, unless the caller has assigned it or changed it in place. */
class Bound<T extends Box | Sphere> {
  readonly #state: MeshState;
  readonly #kind: Kind<T>;
  #value: T | undefined;
  #assigned = false;
  /** What was last written into the value. */
  #written: number[] | undefined;

  constructor(state: MeshState, kind: Kind<T>) {
    this.#state = state;
    this.#kind = kind;
  }

  /** The caller's own value, if there is one. It is then also in the scratch space. */
  assigned(method: string): T | undefined {
    const { scratch } = this.#state.engine;
    if (!this.#value) return undefined;
    this.#kind.put(method, scratch, `the bounding ${this.#kind.name}`, this.#value);
    for (let i = 0; i < this.#kind.doubles; i++) this.#assigned ||= !Object.is(scratch.doubles[i], this.#written?.[i]);
    return this.#assigned ? this.#value : undefined;
  }

  get(method: string): T {
    this.#state.currentPool(method);
    return this.assigned(method) ?? this.#refresh(method);
  }

  set(method: string, value: T | null): void {
    const { scratch } = this.#state.engine;
    this.#state.currentPool(method);
    if (value !== null) this.#kind.put(method, scratch, 'the value', value);
    // Writing back what was read, as code that saves and restores it does, assigns nothing.
    if (value === this.#value) return;
    this.#value = value ?? undefined;
    this.#assigned = value !== null;
  }

  /** As the stock class does, this sees direct writes that no `needsUpdate` has flagged. */
  compute(method: string): void {
    this.#state.currentPool(method);
    for (const view of this.#state.views) view.rereadMatrices(method);
    this.#refresh(method);
  }

  #refresh(method: string): T {
    const { engine } = this.#state;
    const { scratch } = engine;
    const kind = this.#kind;
    syncShape(method, this.#state, 'bounds', kind.name);
    engine.check(method, kind.compute(engine, this.#state.mesh(method)));
    // Renderers cull by the sphere, and the GPU may put an instance anywhere.
    if (kind.name === 'sphere' && this.#state.hasStorageMatrices) scratch.doubles[myr_sphere.radius / 8] = Infinity;
    this.#value ??= this.#state.factory[kind.name]() as T;
    kind.take(scratch, this.#value);
    this.#written ??= Array(kind.doubles);
    for (let i = 0; i < kind.doubles; i++) this.#written[i] = scratch.doubles[i];
    this.#assigned = false;
    return this.#value;
  }

  /** A value of this mesh's own with what the caller assigned to `source`, if anything. */
  copyOf(method: string, source: Bound<T>): T | null {
    const value = source.assigned(method) && (this.#state.factory[this.#kind.name]() as T);
    if (value) this.#kind.take(source.#state.engine.scratch, value);
    return value ?? null;
  }
}

function numbersOf({ center: a, radius: first }: Sphere, { center: b, radius: second }: Sphere): number[] {
  return [a.x, a.y, a.z, first, b.x, b.y, b.z, second];
}

function isAt({ center, radius }: Sphere, values: readonly number[], first: number): boolean {
  const sameCenter = center?.x === values[first] && center.y === values[first + 1] && center.z === values[first + 2];
  return sameCenter && radius === values[first + 3];
}

/** three.js reads the sphere about six times a pass, so this answers from what it noted while nothing changes. */
class SphereBound extends Bound<Sphere> {
  readonly #state: MeshState;
  #sphere: Sphere | undefined;
  #geometry: unknown;
  #version = 0;
  /** Noted only if no direct write could be waiting. */
  #activity = -1;
  /** The sphere, and the geometry's own sphere. */
  #noted: readonly number[] = NO_NUMBERS;

  constructor(state: MeshState) {
    super(state, SPHERE);
    this.#state = state;
  }

  override get(method: string): Sphere {
    const state = this.#state;
    if (state.activity !== this.#activity) this.#flush(method);
    const known = this.#sphere;
    const geometry = state.ownGeometry;
    const ofGeometry = geometry && sphereOf(geometry);
    const same = known && ofGeometry && geometry === this.#geometry && state.rows.version === this.#version;
    return same && isAt(known, this.#noted, 0) && isAt(ofGeometry, this.#noted, 4) ? known : this.#note(method);
  }

  #flush(method: string): void {
    const state = this.#state;
    state.currentPool(method);
    if (state.hasOtherShapes) this.#sphere = undefined;
    let isClean = !state.linked;
    for (const view of state.views) {
      view.flush(method, 'bounds');
      isClean &&= !view.pending.isOpen || view.rows.reads === 0;
    }
    if (isClean) this.#activity = state.activity;
  }

  #note(method: string): Sphere {
    const state = this.#state;
    const sphere = super.get(method);
    const geometry = state.ownGeometry;
    const ofGeometry = !state.hasOtherShapes && geometry && sphereOf(geometry);
    this.#sphere = ofGeometry ? sphere : undefined;
    this.#geometry = geometry;
    this.#version = state.rows.version;
    if (ofGeometry) this.#noted = numbersOf(sphere, ofGeometry);
    return sphere;
  }

  override set(method: string, value: Sphere | null): void {
    super.set(method, value);
    this.#sphere = undefined;
  }
}

/** The box around some of the instances. */
export function boundsOf(method: string, state: MeshState, handles: ArrayLike<number>, target?: Box): Box {
  const { engine } = state;
  const listed = wholeNumbers(method, 'handles', handles);
  const box = target === undefined ? state.factory.box() : target;
  const wanted = 'a box to fill: {min, max}, each {x, y, z}';
  for (const corner of ['min', 'max'] as const) {
    const vector = object(method, 'target', box, wanted)[corner];
    if (typeof vector?.x !== 'number') throw wrongType(method, `target.${corner}`, vector, wanted);
  }
  syncShape(method, state, 'query', 'box');
  try {
    const pointer = engine.temporaryArray(method, Uint32Array, listed);
    const { scratch } = engine;
    engine.check(method, engine.c._myr_mesh_bounds_of(state.mesh(method), pointer, listed.length, scratch.pointer));
  } finally {
    engine.freeTemporaries();
  }
  BOX.take(engine.scratch, box);
  return box;
}

export class Bounds {
  readonly box: Bound<Box>;
  readonly sphere: Bound<Sphere>;
  readonly #scratch: Scratch;

  constructor(state: MeshState) {
    this.box = new Bound(state, BOX);
    this.sphere = new SphereBound(state);
    this.#scratch = state.engine.scratch;
  }

  /** The address of the sphere that culling must go by, or the null pointer. */
  putAssignedSphere(method: string): number {
    return this.sphere.assigned(method) ? this.#scratch.pointer : 0;
  }
}
