import type { UpdateRange } from './Rows.js';

/** What rows are read for. */
export type Use = 'bounds' | 'query' | 'draw';

const ALL: readonly UpdateRange[] = [{ start: 0, count: Infinity }];
const NONE: readonly UpdateRange[] = [];
/** More ranges than this are not read a second time one by one. */
const MOST_REREAD_RANGES = 256;

/** The updates whose rows the present task has read. They grow older when it ends. */
const ageing: PendingUpdate[] = [];

/**
 * A `needsUpdate` that no frame has drawn yet. In three.js the write may come after the flag, up to that frame, so
 * rows that were read in between have to be read again.
 */
export class PendingUpdate {
  /** What the caller gave `addUpdateRange`. They count only while no flag has come without any. */
  readonly ranges: UpdateRange[] = [];
  /** Whether another `needsUpdate` with no ranges would change nothing. */
  isComplete = false;
  #open = false;
  #whole = false;
  /** Whether the caller may have written since the rows were last read. */
  #stale = false;
  /** Counts the tasks that have read the rows and ended. Rereading stops at 2, as a mesh may never be drawn. */
  #age = 0;
  #ageing = false;

  get isOpen(): boolean {
    return this.#open;
  }

  open(whole: boolean): void {
    this.#open = this.#stale = true;
    this.isComplete = this.#whole ||= whole;
    this.#age = 0;
  }

  /** The caller has asked for the array. */
  expectWrites(): void {
    this.#stale = true;
  }

  /** A frame may be starting. */
  expectFrame(): void {
    this.#stale ||= this.#age < 2;
  }

  /** The ranges to read now. Bounds get them only once, since a renderer asks for those many times in a row. */
  take(use: Use): readonly UpdateRange[] {
    if (!this.#open) return NONE;
    this.isComplete = false;
    const young = this.#age === 0;
    const due = this.#stale || (use === 'query' ? young : use === 'draw' && this.#age >= 2);
    const ranges = !due ? NONE : this.#whole ? ALL : this.ranges.slice();
    this.#stale = use === 'query' && young;
    this.#whole ||= this.ranges.length > MOST_REREAD_RANGES;
    if (use === 'draw') this.close();
    else if (due && !this.#ageing && this.#age < 2) this.#ageAfterTask();
    return ranges;
  }

  close(): void {
    if (!this.#open) return;
    this.#open = this.#whole = this.isComplete = false;
    this.ranges.length = 0;
  }

  #ageAfterTask(): void {
    this.#ageing = true;
    if (ageing.push(this) === 1) queueMicrotask(PendingUpdate.#ageAll);
  }

  static #ageAll(): void {
    for (const each of ageing.splice(0)) {
      each.#ageing = each.isComplete = false;
      if (each.#age++ === 0) each.#stale = true;
    }
  }
}
