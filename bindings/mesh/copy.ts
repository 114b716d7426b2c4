/** Gives a mesh the contents of another. All that can fail comes first, so that a refusal changes nothing. */
import { MYR_OK } from '../generated/abi.js';
import { setMaxDistance } from './levels.js';
import type { MeshState } from './MeshState.js';
import { createPool, type PoolOptions } from './options.js';
import { loadSnapshot, saveSnapshot } from './snapshots.js';

/** Gives the mesh's pool the contents that `fill` puts in a new one. Follow with the state's `replaced`. */
export function refill(method: string, state: MeshState, options: PoolOptions, fill: (pool: number) => void): void {
  const { engine } = state;
  const pool = state.currentPool(method);
  const replacement = createPool(method, engine, { ...options, count: 0 }).pool;
  try {
    fill(replacement);
  } catch (error) {
    engine.c._myr_pool_destroy(replacement);
    throw error;
  }
  engine.check(method, engine.c._myr_pool_replace(pool, replacement, MYR_OK));
}

function copyInstances(method: string, state: MeshState, source: MeshState): void {
  const { engine } = state;
  const [pool, original] = [state.currentPool(method), source.readLinks(method)];
  if (source.engine === engine) {
    engine.check(method, engine.c._myr_pool_copy(pool, original));
    return;
  }
  // The heaps are apart, so the instances go by way of a snapshot, which leaves out holes.
  const snapshot = saveSnapshot(method, source.engine, original);
  const options = { ...source.options, capacity: source.rows.capacity };
  refill(method, state, options, (replacement) => loadSnapshot(method, engine, replacement, snapshot));
}

/** `copyOwner` copies the part that is the class's own, and must not throw. */
export function copyMesh(method: string, state: MeshState, source: MeshState, copyOwner: () => void): void {
  const { box, sphere } = state.bounds;
  const [newBox, newSphere] = [box.copyOf(method, source.bounds.box), sphere.copyOf(method, source.bounds.sphere)];
  copyInstances(method, state, source);
  state.replaced(method, () => {
    state.options = source.options;
    state.attributes = source.attributes;
    state.changedAttributes = source.changedAttributes;
    state.levels = source.levels;
    // A mesh of the root entry casts no shadows, and could not be rid of it.
    state.shadowGeometry = source.engine === state.engine ? source.shadowGeometry : null;
    setMaxDistance(method, state, source.maxDistance);
    box.set(method, newBox);
    sphere.set(method, newSphere);
    copyOwner();
  });
}

/** A new mesh of the same class, filled by `copy`. If that is refused, nobody else could delete it. */
export function cloneMesh<Mesh extends { delete(): void }>(mesh: Mesh, copy: (clone: Mesh) => Mesh): Mesh {
  const clone = new (mesh.constructor as new () => Mesh)();
  try {
    return copy(clone);
  } catch (error) {
    clone.delete();
    throw error;
  }
}
