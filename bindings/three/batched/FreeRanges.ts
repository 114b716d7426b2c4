import { Owned } from '../../engine/Owned.js';
import { myr_free_ranges } from '../../generated/abi.js';
import { threeEngine } from '../engine.js';

/** The engine's record of which stretches of an array are in use. */
export class FreeRanges {
  readonly #owned: Owned;

  constructor(method: string, source?: FreeRanges) {
    const engine = threeEngine();
    engine.check(method, engine.c._myr_free_ranges_create(source ? source.#owned.pointer : 0, engine.resultPointer));
    this.#owned = new Owned(this, engine.result(), engine.c._myr_free_ranges_destroy);
  }

  /** The array needs this many items. */
  get end(): number {
    return threeEngine().words[(this.#owned.pointer + myr_free_ranges.end) >>> 2];
  }

  canTake(count: number, limit: number): boolean {
    return threeEngine().c._myr_free_ranges_fit(this.#owned.pointer, count, limit) !== 0;
  }

  /** Returns the first item. */
  take(method: string, count: number): number {
    const engine = threeEngine();
    engine.check(method, engine.c._myr_free_ranges_take(this.#owned.pointer, count, engine.resultPointer));
    return engine.result();
  }

  give(first: number, count: number): void {
    threeEngine().c._myr_free_ranges_give(this.#owned.pointer, first, count);
  }

  free(): void {
    this.#owned.free();
  }
}
