import { whole } from '../arguments.js';
import { wrongType } from '../engine/errors.js';
import { MYR_COLUMN_MATRIX, MYR_MAX_INSTANCES } from '../generated/abi.js';
import { AttributeLink, type AttributeSource, checkSource } from './AttributeLink.js';
import type { MeshState } from './MeshState.js';

export interface UpdateRange {
  start: number;
  count: number;
}

/** Direct access to one column, behind `instanceMatrix` or `instanceColor`. */
export class ColumnView {
  readonly name: string;
  readonly itemSize: number;
  /** In floats, waiting for `needsUpdate`. */
  readonly ranges: UpdateRange[] = [];

  readonly #state: MeshState;
  readonly #column: number;
  #array: Float32Array | undefined;
  #link: AttributeLink | undefined;
  /** Until the array has been handed out, only setters can have written, and they need no announcing. */
  #reads = 0;
  #announced = false;

  constructor(state: MeshState, name: string, column: number, itemSize: number) {
    this.#state = state;
    this.#column = column;
    this.name = name;
    this.itemSize = itemSize;
    state.views.push(this);
    state.observe();
  }

  get array(): Float32Array {
    this.#reads++;
    return (this.#link?.source.array as Float32Array | undefined) ?? this.#array ?? this.#storage(this.name);
  }

  get count(): number {
    return this.#link
      ? this.#link.source.array.length / this.itemSize
      : this.#state.engine.c._myr_pool_capacity(this.#state.flushPool(this.name));
  }

  #storage(method: string, pool = this.#state.flushPool(method)): Float32Array {
    if (this.#array) return this.#array;
    const { engine } = this.#state;
    engine.check(method, engine.c._myr_pool_column(pool, this.#column, engine.resultPointer));
    this.#array = this.#state.leases.lend(engine.result(), engine.c._myr_pool_capacity(pool) * this.itemSize);
    return this.#array;
  }

  /** The column has moved, which also ends a link. */
  forgetStorage(): void {
    this.#array = undefined;
    this.#unlink();
  }

  addRange(start: number, count: number): void {
    const floats = count === Infinity ? 2 ** 32 - 1 : count;
    this.ranges.push({
      start: whole('addUpdateRange', 'start', start),
      count: whole('addUpdateRange', 'count', floats),
    });
  }

  /** What `needsUpdate = true` does. */
  announce(): void {
    const method = `${this.name}.needsUpdate`;
    const pool = this.#state.flushPool(method);
    if (this.ranges.length > 0) this.#touchRanges(method, pool);
    else this.#touch(method, pool, 0, Infinity);
    this.#announced = true;
    this.#link?.flagSource();
  }

  /** In three.js a range may also follow its `needsUpdate`. Left waiting, it would narrow the next one. */
  flush(method: string): void {
    if (this.#announced) this.#touchRanges(method, this.#state.flushPool(method));
    this.#announced = false;
    // three.js reads a new attribute at its first draw, so programs fill one with no `needsUpdate`.
    if (!this.#link || this.#link.used) return;
    this.#link.used = true;
    this.#touch(method, this.#state.flushPool(method), 0, Infinity);
  }

  rereadMatrices(method: string): void {
    if (this.#column === MYR_COLUMN_MATRIX) this.#touch(method, this.#state.flushPool(method), 0, Infinity);
  }

  #touchRanges(method: string, pool: number): void {
    for (let range = this.ranges.pop(); range; range = this.ranges.pop())
      this.#touch(method, pool, range.start, range.start + range.count);
  }

  /** Tells the pool of direct writes to the floats from `start` up to `end`. */
  #touch(method: string, pool: number, start: number, end: number): void {
    const link = this.#link;
    if (!link && !this.#reads) return;
    link?.copyTo(this.#storage(method, pool), start, end);
    const { engine } = this.#state;
    const first = Math.floor(start / this.itemSize);
    const rows = Math.min(Math.ceil(end / this.itemSize) - first, MYR_MAX_INSTANCES);
    engine.check(method, engine.c._myr_pool_touch(pool, this.#column, first, start < end ? rows : 0));
    // These rows came from the source, and need not go back to it.
    link?.takeChanges(method);
  }

  /** Copies `source` in, now and on each of its updates, until the capacity changes. */
  link(source: AttributeSource): void {
    const { name } = this;
    const state = this.#state;
    const reads = this.#reads;
    const rows = checkSource(name, this.itemSize, source);
    if (this.#reads > reads)
      throw wrongType(name, 'the value, which follows this mesh,', source, 'one with a copy of its array');
    state.edited(name, state.engine.c._myr_pool_reserve(state.flushPool(name), rows));
    const pool = state.flushPool(name);
    this.#storage(name, pool);
    const link = new AttributeLink(name, state.engine, pool, this.#column, source);
    this.#unlink();
    this.#link = link;
    state.linked = true;
    this.#touch(name, pool, 0, Infinity);
  }

  #unlink(): void {
    this.#link?.free();
    this.#link = undefined;
    this.#state.linked = this.#state.views.some((view) => view.#link);
  }

  /** Copies the assigned attribute in, if it has been updated. */
  copyLinkIn(method: string, pool: number): void {
    if (this.#link?.takeUpdate()) this.#touch(method, pool, 0, Infinity);
  }

  /** Writes what has changed through to the assigned attribute. A row past its end is growth, and ends the link. */
  writeLinkThrough(method: string, pool: number): void {
    if (this.#link?.writeThrough(method, this.#storage(method, pool), this.itemSize) === false) this.#unlink();
  }
}
