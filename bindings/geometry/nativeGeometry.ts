/** Each engine's copy of each geometry, made when first needed and again when the geometry has changed. */

import { putBox, putSphere } from '../arguments.js';
import type { Engine } from '../engine/Engine.js';
import { wrongType } from '../engine/errors.js';
import { Owned } from '../engine/Owned.js';
import { myr_geometry_desc, myr_sphere } from '../generated/abi.js';
import type { Sphere } from '../shapes.js';
import { type BufferGeometryLike, hasChanged, readBufferGeometry } from './bufferGeometry.js';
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

export interface NativeGeometry {
  owned: Owned;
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
}

const entries = new WeakMap<object, Entry>();

function create(method: string, engine: Engine, owner: object, arrays: GeometryArrays): NativeGeometry {
  const { scratch } = engine;
  const { positions, normals, uvs, colors, indices, firstTriangle = 0 } = arrays;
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
  return {
    owned: new Owned(owner, engine.result(), engine.c._myr_geometry_destroy),
    hasNormals: !!normals,
    hasUvs: !!uvs,
    firstTriangle,
  };
}

/** Registers one of our own geometries, and returns its bounding sphere. */
export function takeGeometry(method: string, engine: Engine, geometry: object, arrays: GeometryArrays): Sphere {
  const { scratch } = engine;
  const native = create(method, engine, geometry, arrays);
  const entry: Entry = { natives: [], arrays, seen: [] };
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

export function checkGeometry<T>(method: string, geometry: T): T {
  if (entries.has(geometry as object) || (geometry as BufferGeometryLike | undefined)?.attributes) return geometry;
  throw wrongType(method, 'geometry', geometry, 'a Geometry or a THREE.BufferGeometry');
}

/** The geometry as it is now, with the bounds that the caller gave it, if any. */
export function nativeGeometry(method: string, engine: Engine, geometry: GeometryLike): NativeGeometry {
  const { scratch } = engine;
  const source = checkGeometry(method, geometry) as BufferGeometryLike;
  let entry = entries.get(source);
  if (!entry) {
    entry = { natives: [], seen: [] };
    entries.set(source, entry);
    source.addEventListener?.('dispose', onDispose);
  }
  if (!entry.arrays && hasChanged(source, entry.seen)) releaseGeometry(source);
  let native = entry.natives[engine.id];
  if (!native?.owned.pointer) {
    native = create(method, engine, source, entry.arrays ?? readBufferGeometry(method, source));
    entry.natives[engine.id] = native;
  }
  const { pointer } = native.owned;
  const { boundingSphere, boundingBox } = source;
  if (boundingSphere)
    engine.check(
      method,
      engine.c._myr_geometry_set_sphere(pointer, putSphere(method, scratch, 'geometry.boundingSphere', boundingSphere)),
    );
  if (boundingBox)
    engine.check(
      method,
      engine.c._myr_geometry_set_box(pointer, putBox(method, scratch, 'geometry.boundingBox', boundingBox)),
    );
  return native;
}
