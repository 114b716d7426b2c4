/** Passes a mesh's properties on to the engine's mesh, which does the queries and the culling. */
import { putMatrix } from '../arguments.js';
import { MYR_CULL_BLOCKS, MYR_CULL_INSTANCES, MYR_SORT_INSTANCES, myr_level } from '../generated/abi.js';
import { type GeometryNeed, nativeGeometry } from '../geometry/nativeGeometry.js';
import type { Level } from './levels.js';
import type { MeshState } from './MeshState.js';
import type { Use } from './PendingUpdate.js';

/** Makes `levels` the levels of detail, or throws and keeps the old ones. */
export function setLevels(
  method: string,
  state: MeshState,
  levels: readonly Level[],
  need: GeometryNeed = 'sphere',
): void {
  const { engine } = state;
  const { scratch } = engine;
  state.currentPool(method);
  const geometries = levels.map(({ geometry }) => nativeGeometry(method, engine, geometry, need));
  // One more than the limit fits the scratch space, which is enough for C to refuse.
  levels.forEach(({ distance, hysteresis }, i) => {
    const at = scratch.pointer + i * myr_level.sizeof;
    engine.heap().setUint32(at + myr_level.geometry, geometries[i].owned.pointer, true);
    engine.heap().setFloat64(at + myr_level.distance, distance, true);
    engine.heap().setFloat64(at + myr_level.hysteresis, hysteresis, true);
  });
  engine.check(method, engine.c._myr_mesh_set_levels(state.mesh(method), scratch.pointer, levels.length));
  state.levels = state.sentLevels = levels;
  state.sentGeometries = geometries;
  state.revise();
}

/** Culling goes by spheres, which must hold these too. */
function sendShadowGeometries(method: string, state: MeshState): void {
  const { engine, levels } = state;
  engine.c._myr_mesh_add_shadow_geometry(state.mesh(method), 0);
  state.sentShadowGeometry = false;
  for (let i = 0; i <= levels.length; i++) {
    const { shadowGeometry } = levels[i] ?? state;
    if (!shadowGeometry) continue;
    const { owned } = nativeGeometry(method, engine, shadowGeometry, 'sphere');
    engine.c._myr_mesh_add_shadow_geometry(state.mesh(method), owned.pointer);
    state.sentShadowGeometry = true;
  }
}

/** Passes on the instances and geometries as they are now: all that bounds depend on. */
export function syncShape(method: string, state: MeshState, use: Use, need: GeometryNeed): void {
  const { engine, ownGeometry, levels } = state;
  state.currentPool(method);
  for (let i = 0; i < state.views.length; i++) state.views[i].flush(method, use);
  state.geometry = ownGeometry ? nativeGeometry(method, engine, ownGeometry, need) : undefined;
  engine.c._myr_mesh_set_geometry(state.mesh(method), state.geometry?.owned.pointer ?? 0);
  // Rays meet the first level only.
  const ofLevels = need === 'triangles' && use === 'query' ? 'sphere' : need;
  let current = levels === state.sentLevels;
  for (let i = 0; i < levels.length; i++)
    current &&= nativeGeometry(method, engine, levels[i].geometry, ofLevels) === state.sentGeometries[i];
  if (!current) setLevels(method, state, levels, ofLevels);
  if (state.hasOtherShapes || state.sentShadowGeometry) sendShadowGeometries(method, state);
}

/** Passes on all of the owner's properties, for a query or a draw. */
export function syncMesh(method: string, state: MeshState, use: Use, need: GeometryNeed = 'sphere'): void {
  const { engine, owner } = state;
  const { scratch } = engine;
  state.beforeFrame?.();
  if (state.hasStorageMatrices) {
    throw new TypeError(
      `${method}: instanceMatrix is a storage attribute, so only the GPU knows where the instances are; read it back with renderer.getArrayBufferAsync() and assign an InstancedBufferAttribute.`,
    );
  }
  const { frustumCulled, perObjectFrustumCulled, sortObjects } = owner;
  syncShape(method, state, use, need);
  putMatrix(method, 'matrixWorld', owner.matrixWorld, scratch.doubles);
  const mesh = state.mesh(method);
  engine.check(method, engine.c._myr_mesh_set_world(mesh, scratch.pointer));
  const culling = (frustumCulled ? MYR_CULL_BLOCKS : 0) | (perObjectFrustumCulled ? MYR_CULL_INSTANCES : 0);
  engine.c._myr_mesh_set_flags(mesh, culling | (sortObjects ? MYR_SORT_INSTANCES : 0));
  const sphere = state.bounds.putAssignedSphere(method);
  engine.c._myr_mesh_assign_sphere(state.mesh(method), sphere);
}

export function releaseCaches(method: string, state: MeshState): void {
  const { engine } = state;
  state.currentPool(method);
  engine.c._myr_mesh_release_caches(state.mesh(method));
  engine.c._myr_mesh_set_geometry(state.mesh(method), 0);
  engine.c._myr_mesh_set_levels(state.mesh(method), 0, 0);
  state.sentLevels = undefined;
  state.revise();
}
