import { putMatrix } from '../arguments.js';
import type { Engine } from '../engine/Engine.js';
import { outOfRange, wrongType } from '../engine/errors.js';
import { moves } from '../engine/host.js';
import { Owned } from '../engine/Owned.js';
import { MYR_CULL_BLOCKS, MYR_CULL_INSTANCES, MYR_OK, MYR_SORT_INSTANCES, myr_level } from '../generated/abi.js';
import { type GeometryLike, type NativeGeometry, nativeGeometry } from '../geometry/nativeGeometry.js';
import type { ValueFactory } from '../plain.js';
import type { MatrixLike } from '../shapes.js';
import { Bounds } from './Bounds.js';
import type { ColumnView } from './ColumnView.js';
import { Leases } from './Leases.js';
import { MatrixRun } from './MatrixRun.js';
import { type AttributeColumns, createPool, type PoolOptions } from './options.js';
import { loadSnapshot, saveSnapshot } from './snapshots.js';

/** The key under which a mesh of either entry keeps its state. */
export const STATE = Symbol('myriad-mesh');

export interface MeshEvents {
  /** The capacity has changed. */
  resize: { capacity: number; previousCapacity: number };
  /** The instance at index `from[i]` is now at `to[i]`. Not for chunked meshes. */
  defragment: { from: Uint32Array; to: Uint32Array };
  dispose: object;
}

/** What the state reads of its mesh. */
export interface MeshOwner {
  geometry?: GeometryLike | null;
  matrixWorld: MatrixLike;
  frustumCulled: boolean;
  perObjectFrustumCulled: boolean;
  sortObjects: boolean;
}

export interface Level {
  geometry: GeometryLike;
  distance: number;
  hysteresis: number;
}

type Dispatch = <Type extends keyof MeshEvents>(event: MeshEvents[Type] & { type: Type }) => void;

/** Stands apart from the state, which must not be reachable from its own finaliser. */
function destroyer(engine: Engine, mesh: number): (pool: number) => void {
  engine.meshes++;
  return (pool) => {
    engine.c._myr_mesh_destroy(mesh);
    engine.c._myr_pool_destroy(pool);
    engine.meshes--;
  };
}

/** A mesh's side of the engine, whichever entry and class it is of. */
export class MeshState {
  readonly engine: Engine;
  /** The engine's mesh. `sync` brings it up to date. */
  readonly mesh: number;
  readonly owner: MeshOwner;
  readonly factory: ValueFactory;
  readonly dispatch: Dispatch;
  readonly chunked: boolean;
  readonly bounds: Bounds;
  readonly views: ColumnView[] = [];
  readonly run: MatrixRun;
  readonly leases: Leases;
  attributes: AttributeColumns;
  levels: readonly Level[] = [];
  /** Level 0, as of the last `sync`. */
  geometry: NativeGeometry | undefined;
  /** Whether a column follows an attribute that the caller assigned. */
  linked = false;

  readonly #owned: Owned;
  #pool: number;
  #options: PoolOptions;
  #observed = false;
  #capacity = 0;
  #sentLevels: readonly Level[] | undefined;
  #sentGeometries: NativeGeometry[] = [];

  constructor(
    method: string,
    engine: Engine,
    owner: MeshOwner,
    options: PoolOptions,
    factory: ValueFactory,
    dispatch: Dispatch,
  ) {
    const { pool, attributes } = createPool(method, engine, options);
    const status = engine.c._myr_mesh_create(pool, 0, engine.resultPointer);
    if (status !== MYR_OK) {
      engine.c._myr_pool_destroy(pool);
      throw engine.error(method, status);
    }
    // Signed, as C returns them: smaller numbers pass into calls faster.
    this.#pool = pool | 0;
    this.mesh = engine.result() | 0;
    this.#owned = new Owned(this, pool, destroyer(engine, this.mesh));
    this.#options = options;
    this.engine = engine;
    this.run = new MatrixRun(engine);
    this.leases = new Leases(engine);
    this.owner = owner;
    this.factory = factory;
    this.dispatch = dispatch;
    this.chunked = options.chunkSize !== undefined;
    this.attributes = attributes;
    this.bounds = new Bounds(this);
  }

  get deleted(): boolean {
    return this.#pool === 0;
  }

  /** Tells the pool of the writes that are waiting in a run or an assigned attribute, and returns it. */
  flushPool(method: string): number {
    if (this.#pool === 0)
      throw new TypeError(`${method}: this mesh has been deleted; make a new one, or use dispose().`);
    this.run.finish();
    if (this.linked) for (const view of this.views) view.copyLinkIn(method, this.#pool);
    return this.#pool;
  }

  /** Ends a call that changes instances: throws if it failed, and otherwise tells whoever needs to know. */
  edited(method: string, status: number): void {
    if (status !== MYR_OK) throw this.engine.error(method, status);
    if (this.#observed) this.#notify(method);
  }

  /** Lets `setMatrixAt` go on in place from `index`, unless each write has to go through to an assigned attribute. */
  startRun(index: number): void {
    if (!this.linked) this.run.start(this.#pool, index);
  }

  /** From now on, looks for changes of capacity and moves after each edit. Meshes that nobody observes skip that. */
  observe(): void {
    const { engine } = this;
    if (this.#observed || this.deleted) return;
    this.#observed = true;
    this.#capacity = engine.c._myr_pool_capacity(this.#pool);
    engine.c._myr_js_report_moves(this.#pool);
  }

  #notify(method: string): void {
    const { engine } = this;
    const capacity = engine.c._myr_pool_capacity(this.#pool);
    const previousCapacity = this.#capacity;
    // Taken first, since a listener may edit this mesh or another.
    const moved = moves.from.length > 0 && {
      from: Uint32Array.from(moves.from.splice(0)),
      to: Uint32Array.from(moves.to.splice(0)),
    };
    this.#capacity = capacity;
    if (capacity !== previousCapacity) for (const view of this.views) view.forgetStorage();
    if (this.linked) for (const view of this.views) view.writeLinkThrough(method, this.#pool);
    if (moved) this.dispatch({ type: 'defragment', ...moved });
    if (capacity !== previousCapacity) this.dispatch({ type: 'resize', capacity, previousCapacity });
  }

  /** Takes on all that `source` holds. The owner copies its own part in `copyOwner`, before any listener hears. */
  copy(method: string, source: MeshState, copyOwner: () => void): void {
    const { engine } = this;
    if (source.engine === engine)
      engine.check(method, engine.c._myr_pool_copy(this.flushPool(method), source.flushPool(method)));
    else this.#copyFromOtherEngine(method, source);
    this.#options = source.#options;
    this.attributes = source.attributes;
    this.levels = source.levels;
    this.bounds.box.copy(method, source.bounds.box);
    this.bounds.sphere.copy(method, source.bounds.sphere);
    copyOwner();
    this.replaced(method);
  }

  /** The heaps are apart, so the instances go by way of a snapshot, which leaves out holes. */
  #copyFromOtherEngine(method: string, source: MeshState): void {
    const { engine } = this;
    const [pool, original] = [this.flushPool(method), source.flushPool(method)];
    const capacity = source.engine.c._myr_pool_capacity(original);
    const twin = createPool(method, engine, { ...source.#options, count: 0, capacity }).pool;
    try {
      loadSnapshot(method, engine, twin, saveSnapshot(method, source.engine, original));
      engine.check(method, engine.c._myr_pool_copy(pool, twin));
    } finally {
      engine.c._myr_pool_destroy(twin);
    }
  }

  /** Ends a call that gave the pool new contents. */
  replaced(method: string): void {
    for (const view of this.views) view.forgetStorage();
    this.edited(method, MYR_OK);
  }

  attribute(method: string, name: string): { column: number; itemSize: number } {
    const attribute = this.attributes.get(name);
    if (attribute) return attribute;
    const wanted = `one declared in the mesh's \`attributes\` (${[...this.attributes.keys()].join(', ') || 'there are none'})`;
    throw (typeof name === 'string' ? outOfRange : wrongType)(method, 'the name of the attribute', name, wanted);
  }

  /** Makes `levels` the levels of detail, or throws and keeps the old ones. */
  setLevels(method: string, levels: readonly Level[]): void {
    const { engine } = this;
    const { scratch } = engine;
    this.flushPool(method);
    const geometries = levels.map(({ geometry }) => nativeGeometry(method, engine, geometry));
    // One more than the limit fits the scratch space, which is enough for C to refuse.
    levels.forEach(({ distance, hysteresis }, i) => {
      const at = scratch.pointer + i * myr_level.sizeof;
      engine.heap().setUint32(at + myr_level.geometry, geometries[i].owned.pointer, true);
      engine.heap().setFloat64(at + myr_level.distance, distance, true);
      engine.heap().setFloat64(at + myr_level.hysteresis, hysteresis, true);
    });
    engine.check(method, engine.c._myr_mesh_set_levels(this.mesh, scratch.pointer, levels.length));
    this.levels = this.#sentLevels = levels;
    this.#sentGeometries = geometries;
  }

  /** The engine's mesh with the geometries as they are now: all that bounds depend on. */
  syncShape(method: string): number {
    const { engine, owner, levels } = this;
    this.flushPool(method);
    for (let i = 0; i < this.views.length; i++) this.views[i].flush(method);
    this.geometry = owner.geometry ? nativeGeometry(method, engine, owner.geometry) : undefined;
    engine.c._myr_mesh_set_geometry(this.mesh, this.geometry?.owned.pointer ?? 0);
    let current = levels === this.#sentLevels;
    for (let i = 0; i < levels.length; i++)
      current &&= nativeGeometry(method, engine, levels[i].geometry) === this.#sentGeometries[i];
    if (!current) this.setLevels(method, levels);
    return this.mesh;
  }

  /** The engine's mesh with all of the owner's properties as they are now, for a query or a draw. */
  sync(method: string): number {
    const { engine, owner } = this;
    const { scratch } = engine;
    const mesh = this.syncShape(method);
    putMatrix(method, 'matrixWorld', owner.matrixWorld, scratch.doubles);
    engine.check(method, engine.c._myr_mesh_set_world(mesh, scratch.pointer));
    const culling =
      (owner.frustumCulled ? MYR_CULL_BLOCKS : 0) | (owner.perObjectFrustumCulled ? MYR_CULL_INSTANCES : 0);
    engine.c._myr_mesh_set_flags(mesh, culling | (owner.sortObjects ? MYR_SORT_INSTANCES : 0));
    engine.c._myr_mesh_assign_sphere(mesh, this.bounds.putAssignedSphere(method));
    return mesh;
  }

  releaseCaches(method: string): void {
    const { engine } = this;
    this.flushPool(method);
    engine.c._myr_mesh_release_caches(this.mesh);
    engine.c._myr_mesh_set_geometry(this.mesh, 0);
    engine.c._myr_mesh_set_levels(this.mesh, 0, 0);
    this.#sentLevels = undefined;
  }

  delete(): void {
    this.run.finish();
    for (const view of this.views) view.forgetStorage();
    this.leases.end();
    this.#owned.free();
    this.#pool = 0;
  }
}
