/** Rays and volume queries: arguments into the scratch space, and results out of the heap. */

import { boolean, number, object, options, putVector } from '../arguments.js';
import type { Scratch } from '../engine/Engine.js';
import { wrongType } from '../engine/errors.js';
import { MYR_SCRATCH_BYTES, myr_found, myr_hit, myr_hits, myr_ray } from '../generated/abi.js';
import { hasTriangle } from '../geometry/bufferGeometry.js';
import { type NativeGeometry, releaseGeometry } from '../geometry/nativeGeometry.js';
import { vectorAt } from '../plain.js';
import type { RaycasterLike, Vector2, Vector3 } from '../shapes.js';
import { type MeshState, STATE } from './MeshState.js';
import { syncMesh } from './sync.js';

/** A hit, with the fields of three.js's. */
export interface Intersection<Mesh = unknown> {
  distance: number;
  /** In world space. */
  point: Vector3;
  object: Mesh;
  handle: number;
  /** The instance's index. Only a dynamic mesh gives one. */
  instanceId?: number;
  faceIndex: number;
  /** Its normal is in the geometry's space. */
  face: { a: number; b: number; c: number; normal: Vector3; materialIndex: number };
  barycoord: Vector3;
  /** If the geometry has them. */
  uv?: Vector2;
  normal?: Vector3;
}

/** A hit on a batched mesh. */
export interface BatchedIntersection<Mesh = unknown> extends Intersection<Mesh> {
  model: number;
  /** The part's position in the model's shape. */
  part: number;
}

/** Where in the scratch space a query leaves its list, clear of its arguments. */
const LIST = MYR_SCRATCH_BYTES / 2;
const KEYS = ['exact'];

export interface QueryOptions {
  /** Goes by the triangles of the mesh's geometry, and not by bounding spheres. */
  exact?: boolean;
}

type Query = (mesh: number, shape: number, found: number) => number;

/** The queries are the engine's, and `put` leaves their argument in the scratch space. */
export function findHandles(
  method: string,
  state: MeshState,
  chosen: QueryOptions | undefined,
  bySpheres: Query,
  byTriangles: Query,
  put: (scratch: Scratch) => number,
): Uint32Array {
  const { engine } = state;
  const { scratch } = engine;
  // `boxes.map(mesh.queryBox, mesh)` passes an index.
  const given =
    chosen === undefined || typeof chosen === 'number' ? undefined : options(method, 'options', chosen, KEYS);
  const exact = boolean(method, 'exact', given?.exact ?? false);
  syncMesh(method, state, 'query', exact ? 'triangles' : 'sphere');
  const query = exact ? byTriangles : bySpheres;
  const shape = put(scratch);
  engine.check(method, query(state.mesh(method), shape, scratch.pointer + LIST));
  return engine.readWords(scratch.words[(LIST + myr_found.handles) / 4], scratch.words[(LIST + myr_found.count) / 4]);
}

type Mesh = { [STATE]: () => MeshState };

function readHit(mesh: Mesh, data: DataView, at: number): Intersection {
  const state = mesh[STATE]();
  const { factory } = state;
  const model = data.getUint32(at + myr_hit.model, true);
  const part = state.models?.partOf(model, data.getUint32(at + myr_hit.part, true));
  const geometry = part?.geometry ?? (state.geometry as NativeGeometry);
  const corners = at + myr_hit.vertices;
  const hit: Intersection = {
    distance: data.getFloat64(at + myr_hit.distance, true),
    point: vectorAt(data, at + myr_hit.point, factory),
    object: mesh,
    handle: data.getUint32(at + myr_hit.handle, true),
    faceIndex: data.getUint32(at + myr_hit.triangle, true) + geometry.firstTriangle,
    face: {
      a: data.getUint32(corners, true),
      b: data.getUint32(corners + 4, true),
      c: data.getUint32(corners + 8, true),
      normal: vectorAt(data, at + myr_hit.face_normal, factory),
      materialIndex: part?.materialIndex ?? 0,
    },
    barycoord: vectorAt(data, at + myr_hit.barycentric, factory),
  };
  if (!state.chunked && !part) hit.instanceId = data.getUint32(at + myr_hit.index, true);
  if (geometry.hasUvs)
    hit.uv = factory.vector2(data.getFloat64(at + myr_hit.uv, true), data.getFloat64(at + myr_hit.uv + 8, true));
  if (geometry.hasNormals) hit.normal = vectorAt(data, at + myr_hit.normal, factory);
  if (part) state.models?.completeHit(Object.assign(hit, { model, part: part.position }), part);
  return hit;
}

function cast(method: string, owner: Mesh, raycaster: RaycasterLike, side: number, firstOnly: boolean): Intersection[] {
  const state = owner[STATE]();
  const { engine } = state;
  const { scratch } = engine;
  const wanted = 'a raycaster: {ray: {origin, direction}, near, far}';
  const { ray, near = 0, far = Infinity } = object(method, 'raycaster', raycaster, wanted);
  syncMesh(method, state, 'query', 'triangles');
  state.models?.sendSides(method, raycaster);
  const { doubles, words } = scratch;
  putVector(method, 'ray.origin', object(method, 'raycaster.ray', ray, wanted).origin, doubles, myr_ray.origin / 8);
  putVector(method, 'ray.direction', ray.direction, doubles, myr_ray.direction / 8);
  doubles[myr_ray.near_distance / 8] = number(method, 'near', near);
  doubles[myr_ray.far_distance / 8] = number(method, 'far', far);
  const search = firstOnly ? engine.c._myr_mesh_raycast_first : engine.c._myr_mesh_raycast;
  engine.check(method, search(state.mesh(method), scratch.pointer, side, scratch.pointer + LIST));

  const data = engine.heap();
  const first = words[(LIST + myr_hits.items) / 4];
  const count = words[(LIST + myr_hits.count) / 4];
  const hits: Intersection[] = [];
  for (let i = 0; i < count; i++) hits.push(readHit(owner, data, first + i * myr_hit.sizeof));
  return hits;
}

/** Appends the hits on the given `myr_side` of the triangles. */
export function raycast(
  method: string,
  mesh: Mesh,
  raycaster: RaycasterLike,
  side: number,
  intersects: Intersection[],
  firstOnly = raycaster?.firstHitOnly === true,
): void {
  if (!Array.isArray(intersects)) throw wrongType(method, 'intersects', intersects, 'an array');
  let hits = cast(method, mesh, raycaster, side, firstOnly);
  const geometry = mesh[STATE]().ownGeometry;
  // Tools such as three-mesh-bvh reorder the index and do not flag it. The same triangles are hit, under old numbers.
  if (geometry && !hits.every(({ faceIndex, face }) => hasTriangle(geometry, faceIndex, face))) {
    releaseGeometry(geometry);
    hits = cast(method, mesh, raycaster, side, firstOnly);
  }
  for (const hit of hits) intersects.push(hit);
}
