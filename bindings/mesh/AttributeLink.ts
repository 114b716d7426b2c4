import type { Engine } from '../engine/Engine.js';
import { Owned } from '../engine/Owned.js';
import { MYR_MAX_RANGES } from '../generated/abi.js';
import type { RowStore } from '../plainRows.js';
import type { NumberArray } from '../shapes.js';
import type { RowAccess } from './RowAccess.js';
import type { AttributeSource, Rows } from './Rows.js';

/** The instance at index `from[i]` is now at `to[i]`. */
export interface Moves {
  from: Uint32Array;
  to: Uint32Array;
}

const NO_ROWS: NumberArray = [];

function copyFloats(from: NumberArray, to: NumberArray, start: number, end: number): void {
  if (end - start > 64 && ArrayBuffer.isView(from) && ArrayBuffer.isView(to))
    (to as Float32Array).set((from as Float32Array).subarray(start, end), start);
  else for (let i = start; i < end; i++) to[i] = from[i];
}

/** Keeps a mesh's column as a copy of rows whose home is outside the mesh. */
export class AttributeLink implements RowStore {
  readonly #engine: Engine;
  readonly #pool: number;
  readonly #column: number;
  readonly #access: RowAccess;
  /** Finds the rows that setters have changed. */
  readonly #tracker: Owned;
  #rows!: Rows;
  #changesSeen = 0;
  /** The rows that setters have written to the source alone lie between these. */
  #firstEdit = 0;
  #editsEnd = 0;
  #arraySeen: NumberArray | undefined;
  /** The source's array at the last `keepCutRows`. */
  #lastArray = NO_ROWS;

  /** All that can fail is here, before `start`. */
  constructor(method: string, engine: Engine, pool: number, column: number, access: RowAccess) {
    engine.check(method, engine.c._myr_tracker_create(pool, column, engine.resultPointer));
    this.#tracker = new Owned(this, engine.result(), engine.c._myr_tracker_destroy);
    this.#engine = engine;
    this.#pool = pool;
    this.#column = column;
    this.#access = access;
    try {
      this.skipChanges(method);
    } catch (error) {
      this.cancel();
      throw error;
    }
  }

  /** Frees a link that was never started. */
  cancel(): void {
    this.#tracker.free();
  }

  start(rows: Rows): this {
    this.#rows = rows;
    this.#lastArray = this.#array;
    rows.followers++;
    rows.sharing.links++;
    return this;
  }

  /** The source's array, or an empty one if its rows are padded and cannot be copied. */
  get #array(): NumberArray {
    const { array, itemSize = this.#rows.itemSize } = this.#rows.source as AttributeSource;
    return itemSize === this.#rows.itemSize ? array : NO_ROWS;
  }

  get floats(): Float32Array {
    return (this.#rows.source as AttributeSource).array as Float32Array;
  }

  findRow(index: number): number {
    const { itemSize } = this.#rows;
    const array = this.#array;
    const isRow = this.#access.isRow(index) && index < this.#access.capacity;
    const isThere = isRow && array instanceof Float32Array && (index + 1) * itemSize <= array.length;
    return isThere ? index * itemSize : -1;
  }

  claimRow(index: number): number {
    const at = this.findRow(index);
    if (at < 0) return at;
    this.#noteEdit(at, at + this.#rows.itemSize);
    if (this.#editsEnd === 0 || index < this.#firstEdit) this.#firstEdit = index;
    if (index >= this.#editsEnd) this.#editsEnd = index + 1;
    return at;
  }

  /** Copies into the column the rows that were claimed since the last call. */
  readEdits(method: string, column: Float32Array): void {
    if (this.#editsEnd > 0) this.read(method, column, this.#firstEdit, this.#editsEnd);
    this.#editsEnd = 0;
  }

  /** Whether the source is known to have changed since the last call. The first call says yes. */
  takeUpdate(): boolean {
    const changes = this.#rows.pollChanges();
    const array = this.#rows.peek();
    const changed = changes !== this.#changesSeen || array !== this.#arraySeen;
    this.#changesSeen = changes;
    this.#arraySeen = array;
    return changed;
  }

  get hasOtherArray(): boolean {
    return this.#array !== this.#lastArray;
  }

  /** If the source has been given a shorter array, the rows past its end stay in the column as they were. */
  keepCutRows(method: string, column: Float32Array): void {
    const former = this.#lastArray;
    this.#lastArray = this.#array;
    this.read(method, column, Math.floor(this.#lastArray.length / this.#rows.itemSize), Infinity, former);
  }

  /** Copies into the column what differs in the rows from `first` up to `end`. */
  read(method: string, column: Float32Array, first = 0, end = Infinity, array = this.#array): void {
    const { itemSize } = this.#rows;
    let start = first * itemSize;
    let last = Math.min(end * itemSize, array.length, column.length) - 1;
    while (start <= last && Object.is(Math.fround(array[start]), column[start])) start++;
    if (start > last) return;
    while (Object.is(Math.fround(array[last]), column[last])) last--;
    copyFloats(array, column, start, last + 1);
    const row = Math.floor(start / itemSize);
    const count = Math.floor(last / itemSize) + 1 - row;
    this.#engine.check(method, this.#engine.c._myr_pool_touch(this.#pool, this.#column, row, count));
    this.skipChanges(method);
  }

  /** Forgets the column's changes, which then do not go to the source. */
  skipChanges(method: string): void {
    const { c, rangesPointer, resultPointer } = this.#engine;
    this.#engine.check(method, c._myr_tracker_take_changes(this.#tracker.pointer, rangesPointer, resultPointer));
  }

  /** The column may be behind the source, so a row that moves takes its values from there. */
  move(column: Float32Array, { from, to }: Moves): void {
    const { itemSize } = this.#rows;
    const array = this.#array;
    for (let i = 0; i < from.length; i++) {
      if (from[i] * itemSize >= array.length) continue;
      for (let k = 0; k < itemSize; k++) column[to[i] * itemSize + k] = array[from[i] * itemSize + k];
    }
  }

  /** Copies to the source exactly the rows that the mesh has changed. Returns false if one lies past its end. */
  write(method: string, column: Float32Array): boolean {
    const engine = this.#engine;
    const { itemSize, count: rowCount } = this.#rows;
    const array = this.#array;
    let fits = true;
    for (let count: number = MYR_MAX_RANGES; count === MYR_MAX_RANGES; ) {
      const { c, rangesPointer, resultPointer } = engine;
      engine.check(method, c._myr_tracker_take_runs(this.#tracker.pointer, rangesPointer, resultPointer));
      count = engine.result();
      for (let run = 0; run < count; run++) {
        const { first, end } = engine.readRange(run);
        const floats = Math.min(end * itemSize, array.length);
        copyFloats(column, array, first * itemSize, floats);
        if (first * itemSize < floats) this.#noteEdit(first * itemSize, floats);
        fits &&= end <= rowCount;
      }
    }
    return fits;
  }

  /** The mesh's own edits are no reason for it to read the whole source again. */
  #noteEdit(start: number, end: number): void {
    this.#rows.noteEdit(start, end);
    this.#changesSeen++;
  }

  free(): void {
    this.#tracker.free();
    this.#rows.followers--;
    this.#rows.sharing.links--;
  }
}
