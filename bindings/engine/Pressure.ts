import type { Engine } from './Engine.js';

// Chromium lets about 750 MB of buffers gather between full collections. Bytes are weighted so that this comes well
// before any heap is full.
const FULL_HEAP_BYTES = 2 ** 32;
const LEAST_WEIGHT = 2;
/** The sizes of a buffer. */
const LEAST_BYTES = 2 ** 23;
const MOST_BYTES = 2 ** 27;

/**
 * Makes the garbage collector feel what is allocated in the heap. A mesh looks small to it, so dropped ones would fill
 * the heap before it saw a reason to run. It does count an `ArrayBuffer`, and one that is never touched takes no memory.
 */
export class Pressure {
  readonly #engine: Engine;
  /**
   * Each buffer is left on an object that has waited here and grown old. Only a full collection frees such an object,
   * so the buffer counts towards one. Alone it would go in a minor collection, which finds no dropped mesh.
   */
  readonly #holders: { buffer?: ArrayBuffer }[] = [{}, {}, {}, {}];
  /** The bytes in use that the collector has been told of. */
  #told = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Call it on making something that only a collection may free. */
  update(): void {
    const inUse = this.#engine.bytesInUse();
    const bytes = (inUse - this.#told) * Math.max(FULL_HEAP_BYTES / this.#engine.maxHeapBytes, LEAST_WEIGHT);
    if (bytes > 0 && bytes < LEAST_BYTES) return;
    this.#told = inUse;
    if (bytes <= 0) return;
    const [holder] = this.#holders.splice(0, 1);
    this.#holders.push({});
    try {
      holder.buffer = new ArrayBuffer(Math.min(bytes, MOST_BYTES));
    } catch {
      // A failed allocation sets off a collection too.
    }
  }
}
