/** Each engine's copy of each geometry, made when first needed and again when the geometry has changed. */

import { putBox, putSphere } from '../arguments.js';
import type { Engine } from '../engine/Engine.js';
import { wrongType } from '../engine/errors.js';
import { Owned } from '../engine/Owned.js';
import { myr_geometry_desc, myr_sphere } from '../generated/abi.js';
import type { Box, Sphere, Vector3, VectorLike } from '../shapes.js';
import { type BufferGeometryLike, pollChanges, readBufferGeometry, readVertices } from './bufferGeometry.js';
import type { Geometry } from './Geometry.js';

/** Ours, or a `THREE.BufferGeometry`. */
export type GeometryLike = Geometry | BufferGeometryLike;

export interface GeometryArrays {
  positions: Float32Array;
  normals?: Float32Array;
  uvs?: Float32Array;
  colors?: Float32Array;
  indices?: Uint32Array;
  /** The number, in the whole geometry, of the first triangle in its draw range. */
  firstTriangle?: number;
}

/** What is wanted of a geometry. Its bounds can often be had without reading it. */
export type GeometryNeed = 'sphere' | 'box' | 'triangles';

export interface NativeGeometry {
  owned: Owned;
  /** What it holds of the geometry as that is now. */
  holds: 'nothing' | 'vertices' | 'triangles';
  hasNormals: boolean;
  hasUvs: boolean;
  firstTriangle: number;
}

interface Entry {
  /** By the id of the engine. */
  natives: (NativeGeometry | undefined)[];
  /** Only for our own geometries. */
  arrays?: GeometryArrays;
  seen: unknown[];
  /** What three.js computes for a geometry that has no bounds of its own. */
  computed: { boundingSphere?: Sphere | null; boundingBox?: Box | null };
}

const entries = new WeakMap<object, Entry>();

/** Returns the address of a new `myr_geometry`. */
export function createGeometry(method: string, engine: Engine, arrays: GeometryArrays): number {
  const { scratch } = engine;
  const { positions, normals, uvs, colors, indices } = arrays;
  const vertexCount = positions.length / 3;
  const desc = myr_geometry_desc;
  const { words } = scratch;
  try {
    words[desc.vertex_count / 4] = vertexCount;
    words[desc.positions / 4] = engine.temporaryArray(method, Float32Array, positions);
    words[desc.normals / 4] = engine.temporaryArray(method, Float32Array, normals);
    words[desc.uvs / 4] = engine.temporaryArray(method, Float32Array, uvs);
    words[desc.colors / 4] = engine.temporaryArray(method, Float32Array, colors);
    words[desc.color_size / 4] = colors?.length === vertexCount * 4 ? 4 : 3;
    words[desc.index_count / 4] = indices?.length ?? 0;
    words[desc.indices / 4] = engine.temporaryArray(method, Uint32Array, indices);
    engine.check(method, engine.c._myr_geometry_create(scratch.pointer, engine.resultPointer));
  } finally {
    engine.freeTemporaries();
  }
  return engine.result();
}

function create(method: string, engine: Engine, owner: object, arrays: GeometryArrays): NativeGeometry {
  const { normals, uvs, firstTriangle = 0 } = arrays;
  return {
    owned: new Owned(owner, createGeometry(method, engine, arrays), engine.c._myr_geometry_destroy),
    holds: 'triangles',
    hasNormals: !!normals,
    hasUvs: !!uvs,
    firstTriangle,
  };
}

/** Registers one of our own geometries, and returns its bounding sphere. */
export function registerGeometry(method: string, engine: Engine, geometry: object, arrays: GeometryArrays): Sphere {
  const { scratch } = engine;
  const native = create(method, engine, geometry, arrays);
  const entry: Entry = { natives: [], arrays, seen: [], computed: {} };
  entry.natives[engine.id] = native;
  entries.set(geometry, entry);
  engine.c._myr_geometry_sphere(scratch.pointer, native.owned.pointer);
  const [x, y, z] = scratch.doubles.subarray(myr_sphere.center / 8);
  return { center: { x, y, z }, radius: scratch.doubles[myr_sphere.radius / 8] };
}

export function releaseGeometry(geometry: object): void {
  for (const native of entries.get(geometry)?.natives ?? []) native?.owned.free();
}

function onDispose({ target }: { target: object }): void {
  releaseGeometry(target);
}

export function checkGeometry<T>(method: string, geometry: T, subject = 'geometry'): T {
  if (entries.has(geometry as object) || (geometry as BufferGeometryLike | undefined)?.attributes) return geometry;
  throw wrongType(method, subject, geometry, 'a Geometry or a THREE.BufferGeometry');
}

function isPlaced(point: VectorLike | undefined): boolean {
  const { x = 0, y = 0, z = 0 } = (point ?? {}) as Partial<Vector3>;
  return Number.isFinite(x + y + z);
}

/** three.js gives NaN bounds to a geometry with one NaN vertex, and still draws the rest of it. */
export function isUsable(bounds: Sphere | Box): boolean {
  if ('radius' in bounds) return !Number.isNaN(bounds.radius) && isPlaced(bounds.center);
  return isPlaced(bounds.min) && isPlaced(bounds.max);
}

/** The geometry's own bounds, or else those that three.js would give it, which cover its morph targets. */
function boundsOf<Key extends keyof Entry['computed']>(source: BufferGeometryLike, entry: Entry, key: Key) {
  const compute = key === 'boundingBox' ? source.computeBoundingBox : source.computeBoundingSphere;
  if (source[key] === null && compute && entry.computed[key] === undefined) {
    // Not on the geometry itself, whose bounds would then miss the caller's later edits.
    const derived = Object.create(source, { [key]: { value: null, writable: true } });
    compute.call(derived);
    entry.computed[key] = derived[key];
  }
  const bounds = (source[key] ?? entry.computed[key]) as Entry['computed'][Key];
  return bounds && isUsable(bounds) ? bounds : undefined;
}

function entryOf(source: BufferGeometryLike): Entry {
  let entry = entries.get(source);
  if (!entry) {
    entry = { natives: [], seen: [], computed: {} };
    entries.set(source, entry);
    source.addEventListener?.('dispose', onDispose);
  }
  if (!entry.arrays && pollChanges(source, entry.seen)) {
    entry.computed = {};
    for (const native of entry.natives) if (native) native.holds = 'nothing';
  }
  return entry;
}

/** The geometry's own sphere, or else, once the geometry has been read, the one that three.js would give it. */
export function sphereOf(geometry: GeometryLike): Sphere | undefined {
  const source = geometry as BufferGeometryLike;
  if (source.boundingSphere) return source.boundingSphere;
  return entries.has(source) ? boundsOf(source, entryOf(source), 'boundingSphere') : undefined;
}

const NO_VERTICES: GeometryArrays = { positions: new Float32Array() };

/** The geometry as it is now, as far as `need` goes, with the bounds that the caller gave it, if any. */
export function nativeGeometry(
  method: string,
  engine: Engine,
  geometry: GeometryLike,
  need: GeometryNeed,
): NativeGeometry {
  const { scratch } = engine;
  const source = checkGeometry(method, geometry) as BufferGeometryLike;
  const entry = entryOf(source);
  const sphere = boundsOf(source, entry, 'boundingSphere');
  const box = need === 'box' ? boundsOf(source, entry, 'boundingBox') : undefined;
  const bounded = sphere && (box || need === 'sphere');
  const holds = need === 'triangles' || entry.arrays ? 'triangles' : bounded ? 'nothing' : 'vertices';
  let native = entry.natives[engine.id];
  if (!native?.owned.pointer || !(holds === 'nothing' || native.holds === holds || native.holds === 'triangles')) {
    const read = holds === 'triangles' ? readBufferGeometry : holds === 'vertices' ? readVertices : undefined;
    native?.owned.free();
    native = { ...create(method, engine, source, entry.arrays ?? read?.(method, source) ?? NO_VERTICES), holds };
    entry.natives[engine.id] = native;
  }
  const { c } = engine;
  const { pointer } = native.owned;
  if (sphere)
    engine.check(
      method,
      c._myr_geometry_set_sphere(pointer, putSphere(method, scratch, 'geometry.boundingSphere', sphere)),
    );
  if (box) engine.check(method, c._myr_geometry_set_box(pointer, putBox(method, scratch, 'geometry.boundingBox', box)));
  return native;
}
