import type { Engine } from '../engine/Engine.js';
import { outOfRange, wrongType } from '../engine/errors.js';
import { moves } from '../engine/host.js';
import { Owned } from '../engine/Owned.js';
import { MYR_COLUMN_MATRIX, MYR_OK } from '../generated/abi.js';
import type { GeometryLike, NativeGeometry } from '../geometry/nativeGeometry.js';
import type { ModelSet } from '../models/ModelSet.js';
import type { ValueFactory } from '../plain.js';
import type { RowStore } from '../plainRows.js';
import type { MatrixLike } from '../shapes.js';
import { Bounds } from './Bounds.js';
import type { ColumnView } from './ColumnView.js';
import type { Level } from './levels.js';
import { type AttributeColumns, createPool, type PoolOptions } from './options.js';
import { RowAccess } from './RowAccess.js';
import { isStorage } from './Rows.js';

/**
 * The key of a function that gives the state of a mesh of either entry. As a plain property, the state would come
 * wrapped through a deep `Proxy` such as Vue's, and private fields do not work through one.
 */
export const STATE = Symbol('myriad-mesh');

export interface MeshEvents {
  /** The capacity has changed. */
  resize: { capacity: number; previousCapacity: number };
  /** The instance at index `from[i]` is now at `to[i]`. Only for meshes whose instances have one. */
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

const NO_VIEWS: readonly ColumnView[] = [];
const NO_LEVELS: readonly Level[] = Object.freeze([]);
const NO_SUBSETS: readonly object[] = [];
const NO_NAMES: readonly string[] = [];
const NO_GEOMETRIES: readonly NativeGeometry[] = [];
const ALL_COLUMNS = -1;
/** Larger numbers would be boxed. */
const LAST_ACTIVITY = 2 ** 30 - 1;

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
  declare readonly engine: Engine;
  readonly owner: MeshOwner;
  readonly factory: ValueFactory;
  readonly dispatch: Dispatch;
  readonly chunked: boolean;
  readonly bounds: Bounds;
  views: readonly ColumnView[] = NO_VIEWS;
  /** Its counts mean something only once `pool` has found that the mesh is not deleted. */
  declare readonly rows: RowAccess;
  /** The one of `views` that is behind `instanceMatrix`, kept apart for speed. */
  matrixView: ColumnView | undefined;
  /** What the pool was made with, and the attributes that it has now. */
  options: PoolOptions;
  attributes: AttributeColumns;
  /** The attributes that have been added or removed since. Older records may lack or have them. */
  changedAttributes = NO_NAMES;
  /** Of a batched mesh. */
  models: ModelSet | undefined;
  /** Nearest first. */
  levels = NO_LEVELS;
  maxDistance = Infinity;
  shadowGeometry: GeometryLike | null = null;
  /** The subsets that have been given instances and not disposed of. */
  subsets = NO_SUBSETS;
  /** The owner's geometry, while a renderer is shown another in its place. */
  hiddenGeometry: GeometryLike | undefined;
  /** What the engine's mesh was last given: level 0, the other levels, and their geometries. */
  geometry: NativeGeometry | undefined;
  sentLevels: readonly Level[] | undefined;
  sentGeometries = NO_GEOMETRIES;
  sentShadowGeometry = false;
  /** Whether a column follows an attribute that the caller assigned. */
  linked = false;
  /** Moves when the mesh gets other attributes, arrays, buffers or levels. */
  revision = 0;
  /** Moves with `revision`, and with each `needsUpdate` and upload: all that the pool's version misses. */
  activity = 0;
  /** Runs before each query, up to the first frame. */
  beforeFrame: (() => void) | undefined;

  readonly #owned: Owned;
  readonly #mesh: number;
  #pool: number;
  #beforeUse: (() => void) | undefined;
  #observed = false;
  #listensToMoves = false;
  /** The capacity as the views know it, and as listeners last heard it. */
  #capacity = 0;
  #reportedCapacity = 0;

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
    this.#mesh = engine.result() | 0;
    this.#owned = new Owned(this, pool, destroyer(engine, this.#mesh));
    this.options = options;
    this.engine = engine;
    this.rows = new RowAccess(engine, pool);
    this.owner = owner;
    this.factory = factory;
    this.dispatch = dispatch;
    this.chunked = options.chunkSize !== undefined;
    this.attributes = attributes;
    this.bounds = new Bounds(this);
    engine.pressure.update();
  }

  get ownGeometry(): GeometryLike | null | undefined {
    return this.hiddenGeometry ?? this.owner.geometry;
  }

  /** Whether more than the owner's geometry decides the bounds. */
  get hasOtherShapes(): boolean {
    return this.levels.length > 0 || this.shadowGeometry !== null;
  }

  get deleted(): boolean {
    return this.#pool === 0;
  }

  revise(): void {
    this.revision = this.noteActivity();
  }

  noteActivity(): number {
    this.activity = (this.activity + 1) & LAST_ACTIVITY;
    return this.activity;
  }

  /** Runs `action` once, before the pool is next used. */
  beforeUse(action: () => void): void {
    this.#beforeUse = action;
    this.rows.close(ALL_COLUMNS);
  }

  /** The engine's mesh. `syncMesh` brings it up to date. */
  mesh(method: string): number {
    this.pool(method);
    return this.#mesh;
  }

  /** Ask for this and for `mesh` once the caller's values have been read: a getter among them may delete the mesh. */
  pool(method: string): number {
    if (this.#pool === 0 || this.#beforeUse) this.#open(method);
    return this.#pool;
  }

  #open(method: string): void {
    if (this.deleted) throw new TypeError(`${method}: this mesh has been deleted; make a new one, or use dispose().`);
    const action = this.#beforeUse;
    this.#beforeUse = undefined;
    this.noteLinks();
    action?.();
  }

  /** The pool, with room for all the rows of assigned attributes. */
  currentPool(method: string): number {
    const pool = this.pool(method);
    if (this.linked) this.#fitLinks(method);
    return pool;
  }

  /** A column has begun or ceased to follow an attribute. */
  noteLinks(): void {
    let columns = 0;
    for (const view of this.views) if (view.isLinked) columns |= 1 << view.column;
    this.linked = columns !== 0;
    this.revise();
    this.rows.close(columns);
    this.engine.c._myr_js_report_moves(this.#pool, this.linked || this.#listensToMoves);
  }

  #fitLinks(method: string): void {
    for (const view of this.views) view.fitLink(method);
  }

  /** Grows the mesh towards that many rows, as far as it may. */
  fitRows(method: string, rows: number): void {
    if (rows > this.#capacity)
      this.reserveForLink(method, Math.min(rows, this.engine.c._myr_pool_max_capacity(this.#pool)));
  }

  /** Throws if the mesh may not have that many rows. */
  checkCapacity(method: string, rows: number): void {
    const { c } = this.engine;
    const pool = this.currentPool(method);
    if (rows > c._myr_pool_max_capacity(pool)) this.engine.check(method, c._myr_pool_reserve(pool, rows));
  }

  /** Grows the mesh without ending its links. Listeners hear of it at the end of the next edit. */
  reserveForLink(method: string, rows: number): void {
    if (rows <= this.#capacity) return;
    this.engine.check(method, this.engine.c._myr_pool_reserve(this.#pool, rows));
    this.#capacity = this.rows.capacity;
    for (const view of this.views) view.reserved(method);
  }

  /** Returns the pool, with the rows from `first` up to `end` as they are in assigned attributes. */
  readLinks(method: string, first?: number, end?: number): number {
    const pool = this.currentPool(method);
    if (this.linked) for (const view of this.views) view.readLink(method, first, end);
    return pool;
  }

  /** The same for one instance. */
  readLinksOf(method: string, handle: number): number {
    const { engine } = this;
    const pool = this.currentPool(method);
    if (!this.linked || engine.c._myr_pool_index_of(pool, handle, engine.resultPointer) !== MYR_OK) return pool;
    return this.readLinks(method, engine.result(), engine.result() + 1);
  }

  /** The attribute that the column follows, for single rows. A growth that listeners have not heard of needs a full edit. */
  linkOf(method: string, column: number): RowStore | undefined {
    if (!this.linked) return undefined;
    this.currentPool(method);
    return this.#capacity === this.#reportedCapacity ? this.view(column)?.link : undefined;
  }

  view(column: number): ColumnView | undefined {
    const { views } = this;
    for (let i = 0; i < views.length; i++) if (views[i].column === column) return views[i];
    return undefined;
  }

  /** Whether the matrices are in an attribute that the GPU writes. */
  get hasStorageMatrices(): boolean {
    return this.linked && isStorage(this.view(MYR_COLUMN_MATRIX)?.rows.source);
  }

  /** Ends a call that changes instances: throws if it failed, and otherwise tells whoever needs to know. */
  edited(method: string, status: number): void {
    if (status !== MYR_OK) throw this.engine.error(method, status);
    if (!this.#observed) return;
    const { capacity } = this.rows;
    const resized = capacity !== this.#capacity || capacity !== this.#reportedCapacity;
    if (resized || this.linked || moves.from.length > 0) this.#notify(method);
  }

  /** From now on, looks for changes of capacity after each edit. Meshes that nobody observes skip that. */
  observe(): void {
    if (this.#observed || this.deleted) return;
    this.#observed = true;
    this.#capacity = this.#reportedCapacity = this.rows.capacity;
  }

  /** The owner has been given a listener. */
  listen(type: PropertyKey): void {
    if (this.deleted || (type !== 'resize' && type !== 'defragment')) return;
    this.observe();
    this.#listensToMoves ||= type === 'defragment' && !this.models;
    if (this.#listensToMoves) this.engine.c._myr_js_report_moves(this.#pool, true);
  }

  #notify(method: string): void {
    const { capacity } = this.rows;
    const previousCapacity = this.#reportedCapacity;
    const resized = capacity !== this.#capacity;
    // Taken first, since a listener may edit this mesh or another.
    const moved =
      moves.from.length > 0
        ? { from: Uint32Array.from(moves.from.splice(0)), to: Uint32Array.from(moves.to.splice(0)) }
        : undefined;
    this.#capacity = this.#reportedCapacity = capacity;
    if (resized || this.linked) for (const view of this.views) view.edited(method, resized, moved);
    if (moved) this.dispatch({ type: 'defragment', ...moved });
    if (capacity !== previousCapacity) this.dispatch({ type: 'resize', capacity, previousCapacity });
  }

  dropColumn(method: string, column: number): void {
    const pool = this.currentPool(method);
    this.view(column)?.detach();
    this.engine.c._myr_pool_drop_column(pool, column);
  }

  clear(method: string): void {
    const pool = this.currentPool(method);
    for (const view of this.views) if (view.isShared) view.unlink();
    const { c } = this.engine;
    const mayHaveDirectWrites = this.linked || this.views.some(({ rows }) => rows.reads > 0);
    (mayHaveDirectWrites ? c._myr_pool_clear : c._myr_pool_clear_touched)(pool);
    this.edited(method, MYR_OK);
  }

  /** Ends a call that gave the pool new contents. `finish` makes its other changes, before any listener hears. */
  replaced(method: string, finish?: () => void): void {
    for (const view of this.views) view.replaced();
    finish?.();
    this.revise();
    // It adds children, whose listeners may do anything.
    if (!this.deleted) this.edited(method, MYR_OK);
  }

  attribute(method: string, name: string): { column: number; itemSize: number } {
    const attribute = this.attributes.get(name);
    if (attribute) return attribute;
    const wanted = `one declared in the mesh's \`attributes\` or by addAttribute() (${[...this.attributes.keys()].join(', ') || 'there are none'})`;
    throw (typeof name === 'string' ? outOfRange : wrongType)(method, 'the name of the attribute', name, wanted);
  }

  delete(): void {
    for (const view of this.views) view.free();
    this.views = NO_VIEWS;
    this.matrixView = undefined;
    this.rows.close(ALL_COLUMNS);
    this.revise();
    this.#owned.free();
    this.#pool = 0;
  }
}
