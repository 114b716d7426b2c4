/** A `THREE.BufferGeometry` as it is when a model is added. */
import { putSphere } from '../arguments.js';
import type { Engine } from '../engine/Engine.js';
import { outOfRange } from '../engine/errors.js';
import { MYR_MAX_VERTICES, myr_sphere } from '../generated/abi.js';
import { type AttributeLike, type BufferGeometryLike, readBufferGeometry } from '../geometry/bufferGeometry.js';
import { createGeometry, isUsable, type NativeGeometry } from '../geometry/nativeGeometry.js';
import type { Sphere } from '../shapes.js';

export interface GeometryCopy extends Pick<NativeGeometry, 'hasNormals' | 'hasUvs' | 'firstTriangle'> {
  /** The engine's geometry, which lasts as long as a model has it. */
  pointer: number;
  /** If it is in a shared buffer of the bindings: the number of that, and where its indices start. */
  buffer?: number;
  firstIndex?: number;
}

/** Callers enlarge a geometry's sphere for shaders that displace vertices. One that is stale must not cut any off. */
function growSphere(method: string, engine: Engine, pointer: number, { center, radius }: Sphere): void {
  const { scratch, c } = engine;
  c._myr_geometry_sphere(scratch.pointer, pointer);
  const { doubles } = scratch;
  const at = myr_sphere.center / 8;
  const own = [doubles[at], doubles[at + 1], doubles[at + 2]];
  const reach = Math.hypot(center.x - own[0], center.y - own[1], center.z - own[2]) + radius;
  if (reach > doubles[myr_sphere.radius / 8])
    c._myr_geometry_set_sphere(pointer, putSphere(method, scratch, 'sphere', { center: own, radius: reach }));
}

/** The caller has one reference to the engine's geometry. */
export function copyOfGeometry(method: string, engine: Engine, geometry: BufferGeometryLike) {
  const count = (geometry.attributes as { position?: AttributeLike }).position?.count ?? 0;
  if (count > MYR_MAX_VERTICES)
    throw outOfRange(method, "the number of a geometry's vertices", count, `at most ${MYR_MAX_VERTICES}`);
  const arrays = readBufferGeometry(method, geometry);
  const pointer = createGeometry(method, engine, arrays);
  try {
    const { boundingSphere } = geometry;
    if (boundingSphere && isUsable(boundingSphere)) growSphere(method, engine, pointer, boundingSphere);
  } catch (error) {
    engine.c._myr_geometry_release(pointer);
    throw error;
  }
  const { normals, uvs, firstTriangle } = arrays;
  const copy: GeometryCopy = { pointer, hasNormals: !!normals, hasUvs: !!uvs, firstTriangle };
  return { copy, arrays };
}
