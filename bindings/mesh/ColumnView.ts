import { Owned } from '../engine/Owned.js';
import { MYR_COLUMN_MATRIX, MYR_MAX_INSTANCES, MYR_OK } from '../generated/abi.js';
import type { RowStore } from '../plainRows.js';
import { AttributeLink, type Moves } from './AttributeLink.js';
import { lend, takeBack } from './leases.js';
import type { MeshState } from './MeshState.js';
import { PendingUpdate, type Use } from './PendingUpdate.js';
import { type AttributeSource, checkSource, Rows, rowsOf, type UpdateRange } from './Rows.js';

/** Direct access to one column of a mesh, behind `instanceMatrix`, `instanceColor` or `morphTexture`. */
export class ColumnView {
  readonly name: string;
  readonly column: number;
  readonly itemSize: number;
  readonly pending = new PendingUpdate();
  /** The rows that the mesh has now. */
  rows: Rows;

  readonly #state: MeshState;
  #array: Float32Array | undefined;
  #link: AttributeLink | undefined;
  #tracker: Owned | undefined;
  /** The pool's version when the tracker was last asked. */
  #takenVersion: number | undefined;
  /** The rows' `reads` at the last flush, and at the last one for a query. */
  #readsAtFlush = 0;
  #readsAtQuery = 0;

  constructor(state: MeshState, name: string, column: number, itemSize: number) {
    this.#state = state;
    this.name = name;
    this.column = column;
    this.itemSize = itemSize;
    this.rows = new Rows(name, itemSize, this);
    // Not `push`, which would reserve room for many.
    state.views = state.views.concat(this);
    state.observe();
    state.revise();
  }

  /** The caller's attribute as a store of rows, if that is their home. */
  get link(): RowStore | undefined {
    return this.#link;
  }

  get isLinked(): boolean {
    return this.#link !== undefined;
  }

  get capacity(): number {
    this.#state.currentPool(this.name);
    return this.#state.rows.capacity;
  }

  /** The whole column. */
  storage(method: string): Float32Array {
    return this.#array ?? this.#lend(method);
  }

  #lend(method: string): Float32Array {
    const { engine } = this.#state;
    const pool = this.#state.pool(method);
    engine.check(method, engine.c._myr_pool_column(pool, this.column, engine.resultPointer));
    this.#array = lend(engine, engine.result(), this.#state.rows.capacity * this.itemSize);
    return this.#array;
  }

  /** Its memory is free to go at once, unless the caller may have the array. */
  #dropArray(): void {
    if (this.#array && (this.#link || this.rows.reads === 0)) takeBack(this.#array);
    this.#array = undefined;
  }

  #storageMoved(): void {
    this.#dropArray();
    this.revise();
  }

  #setRows(rows: Rows, reads = rows.reads): void {
    this.rows = rows;
    rows.reads = this.#readsAtFlush = this.#readsAtQuery = reads;
  }

  /** The column's part in `needsUpdate = true`. It only notes that there is work. */
  flag(): void {
    const { pending, rows } = this;
    if (this.#state.deleted) this.#state.pool(`${this.name}.needsUpdate`);
    pending.open(!rows.takeRanges(pending.ranges));
    this.noteActivity();
  }

  noteActivity(): void {
    this.#state.noteActivity();
  }

  /** The rows' attribute, its array or its buffers have changed. */
  revise(): void {
    this.rows.checkedAttribute = undefined;
    this.#state.revise();
  }

  /** Tells the pool of the direct writes that `use` must see. */
  flush(method: string, use: Use): void {
    const { pending, rows } = this;
    const link = this.#link;
    // Most frames have nothing flagged, and most arrays were never handed out.
    if (!link && (pending.isOpen ? rows.reads === 0 && use !== 'draw' : use !== 'query')) return;
    if (link?.takeUpdate()) pending.open(true);
    if (rows.reads !== this.#readsAtFlush) pending.expectWrites();
    this.#readsAtFlush = rows.reads;
    // In three.js a range may also follow its `needsUpdate`. Left waiting, it would narrow the next one.
    if (pending.isOpen && !link && rows.takeRanges(pending.ranges)) pending.expectWrites();
    const ranges = pending.take(use);
    const queried = use === 'query' && this.column === MYR_COLUMN_MATRIX;
    if (link) {
      if (queried || ranges.length > 0) this.readLink(method);
      link.readEdits(method, this.storage(method));
      return;
    }
    if (rows.reads === 0) return;
    for (const range of ranges) this.#touch(method, range);
    if (queried && rows.reads !== this.#readsAtQuery) this.rereadMatrices(method);
  }

  #touch(method: string, { start, count }: UpdateRange): void {
    const { engine } = this.#state;
    const pool = this.#state.pool(method);
    if (count === 0 || this.#state.rows.width(this.column) !== this.itemSize) return;
    const first = Math.floor(start / this.itemSize);
    const rows = Math.min(Math.ceil((start + count) / this.itemSize) - first, MYR_MAX_INSTANCES);
    engine.check(method, engine.c._myr_pool_touch(pool, this.column, first, rows));
  }

  /** Makes bounds and queries see direct writes that nothing has flagged. */
  rereadMatrices(method: string): void {
    if (this.column !== MYR_COLUMN_MATRIX) return;
    if (this.#link) this.readLink(method);
    else if (this.rows.reads > 0) this.#state.engine.c._myr_mesh_reread_matrices(this.#state.mesh(method));
    this.#readsAtQuery = this.rows.reads;
  }

  /** Follows a change of the source's array or of its length, such as another mesh's growth of shared rows. */
  fitLink(method: string): void {
    const link = this.#link;
    if (!link) return;
    if (link.hasOtherArray) link.keepCutRows(method, this.storage(method));
    this.#state.fitRows(method, this.rows.count);
  }

  /** Brings the column's rows from `first` up to `end` level with their home, if that is outside the mesh. */
  readLink(method: string, first?: number, end?: number): void {
    this.#link?.read(method, this.storage(method), first, end);
  }

  /** Takes the rows that have changed since the last call, and returns how many ranges the engine then holds. */
  takeChanges(method: string): number {
    const { engine } = this.#state;
    const { c, rangesPointer, resultPointer } = engine;
    const pool = this.#state.currentPool(method);
    this.flush(method, 'bounds');
    const { version } = this.#state.rows;
    if (version === this.#takenVersion) return 0;
    if (!this.#tracker) {
      engine.check(method, c._myr_tracker_create(pool, this.column, resultPointer));
      this.#tracker = new Owned(this, engine.result(), c._myr_tracker_destroy);
    }
    engine.check(method, c._myr_tracker_take_changes(this.#tracker.pointer, rangesPointer, resultPointer));
    this.#takenVersion = version;
    return engine.result();
  }

  get engine(): MeshState['engine'] {
    return this.#state.engine;
  }

  /** Gives the mesh the rows of `attribute`. As in three.js, the attribute that it had keeps the old ones. */
  assign(attribute: AttributeSource): void {
    const { name, itemSize } = this;
    const shared = rowsOf(attribute);
    if (shared === this.rows || (attribute && attribute === this.rows.source)) return;
    const source = shared ? { array: shared.peek(), itemSize: shared.itemSize } : attribute;
    const count = checkSource(name, itemSize, source);
    this.#state.checkCapacity(name, count);
    // Rows past the end of a shorter attribute stay in the column.
    this.#link?.readEdits(name, this.storage(name));
    if (shared?.view) shared.view.moveRowsTo();
    if (this.column !== MYR_COLUMN_MATRIX && count > this.capacity) this.#spareHeldArrays();
    const former = this.#link ? undefined : this.#keepRows();
    const link = this.#prepareLink(count, former);
    if (former) this.rows.moveToSource(former);
    this.#follow(link, shared ?? new Rows(name, itemSize).moveToSource(attribute));
  }

  /** Long colours or weights ask for no more instances, so the growth that they cause must not cost the caller an array. */
  #spareHeldArrays(): void {
    const { rows, views } = this.#state;
    for (const view of views) {
      const used = rows.width(view.column) === view.itemSize;
      if (view !== this && used && !view.#link && view.rows.reads > 0) view.moveRowsTo();
    }
  }

  /** Makes an array outside the mesh the home of its rows: `source`, or else one with the values that they have. */
  moveRowsTo(source?: AttributeSource): void {
    const count = source ? source.array.length / this.itemSize : 0;
    this.#state.checkCapacity(this.name, count);
    const former = this.#keepRows();
    const link = this.#prepareLink(count, former);
    this.#follow(link, this.rows.moveToSource(source ?? former));
  }

  /** The rows as a source that can outlive the column. An array that the caller may hold stays theirs. */
  #keepRows(): AttributeSource {
    this.#state.currentPool(this.name);
    if (this.#state.rows.width(this.column) === 0) return { array: new Float32Array() };
    const array = this.storage(this.name);
    return { array: this.rows.reads > 0 ? array : array.slice() };
  }

  #prepareLink(count: number, former: AttributeSource | undefined): AttributeLink {
    const { name } = this;
    const state = this.#state;
    const { engine } = state;
    const pool = state.pool(name);
    const isNew = state.rows.width(this.column) === 0;
    let link: AttributeLink | undefined;
    try {
      this.storage(name);
      link = new AttributeLink(name, engine, pool, this.column, state.rows);
      // Growth and renewal cannot be undone, so they come last. A column that has grown needs no renewal.
      state.reserveForLink(name, count);
      if (this.storage(name) === former?.array) {
        engine.check(name, engine.c._myr_pool_renew_column(pool, this.column));
        this.#array = undefined;
        this.storage(name);
      }
      return link;
    } catch (error) {
      link?.cancel();
      if (isNew) state.dropColumn(name, this.column);
      throw error;
    }
  }

  #follow(link: AttributeLink, rows: Rows): void {
    this.#link?.free();
    this.#link = link.start(rows);
    this.#setRows(rows);
    this.#state.noteLinks();
    // The column may hold direct writes that the pool has not heard of.
    this.#touch(this.name, { start: 0, count: Infinity });
    link.skipChanges(this.name);
    this.readLink(this.name);
    this.#state.edited(this.name, MYR_OK);
  }

  /** The mesh has grown to fit a link, which is no edit of the rows. */
  reserved(method: string): void {
    this.#storageMoved();
    if (!this.#link) return;
    this.storage(method);
    this.#link.skipChanges(method);
    this.readLink(method);
  }

  /** Passes an edit on to the rows' home. One that needs more rows than that has moves them. */
  edited(method: string, resized: boolean, moves: Moves | undefined): void {
    if (resized) this.#storageMoved();
    const link = this.#link;
    if (!link) return;
    const { rows } = this;
    const column = this.storage(method);
    if (moves) link.move(column, moves);
    if (link.write(method, column) && !resized) return;
    link.read(method, column);
    if (rows.followers === 1) this.unlink();
    else if (column.length > rows.peek().length) rows.source = { array: column.slice() };
  }

  /** Whether other meshes follow the same rows. */
  get isShared(): boolean {
    return this.#link !== undefined && this.rows.sharing.links > 1;
  }

  /** Makes the column the home of the mesh's rows again. The attribute comes along, unless other meshes have it. */
  unlink(): void {
    if (!this.#link) return;
    this.#link.free();
    this.#link = undefined;
    this.#state.noteLinks();
    const rows = this.rows.followers > 0 ? new Rows(this.name, this.itemSize) : this.rows;
    this.#setRows(Object.assign(rows, { view: this, source: undefined }), 0);
  }

  /** The pool has new contents, which may lie in the same memory. */
  replaced(): void {
    this.unlink();
    this.#storageMoved();
  }

  /** The column is about to be dropped. The attribute keeps the rows, and the mesh starts on new ones. */
  detach(): void {
    if (this.#link) this.#link.free();
    else if (this.rows.attributes.some(Boolean)) this.rows.moveToSource(this.#keepRows());
    this.#dropArray();
    this.#link = undefined;
    this.#state.noteLinks();
    this.#setRows(new Rows(this.name, this.itemSize, this));
    this.pending.close();
  }

  free(): void {
    this.replaced();
    this.pending.close();
    this.#tracker?.free();
  }
}
