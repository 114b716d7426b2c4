import type { Engine } from './Engine.js';

/** To the collector, filling any heap weighs at least this much, so that it runs several times on the way. */
const FULL_HEAP_BYTES = 2 ** 30;
const LEAST_BYTES = 2 ** 23;
/** This much is enough to start a collection. */
const MOST_BYTES = 2 ** 28;

/**
 * Makes the garbage collector feel what is allocated in the heap. A mesh looks small to it, so dropped ones would fill
 * the heap before it saw a reason to run. It does count an `ArrayBuffer`, and one that is never touched takes no memory.
 */
export class Pressure {
  readonly #engine: Engine;
  /** Registering a buffer keeps it through minor collections, which would find no dropped mesh. */
  readonly #buffers = new FinalizationRegistry<undefined>(() => {});
  /** The bytes in use that the collector has been told of. */
  #told = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Call it on making something that only a collection may free. */
  update(): void {
    const inUse = this.#engine.bytesInUse();
    const bytes = (inUse - this.#told) * Math.max(FULL_HEAP_BYTES / this.#engine.maxHeapBytes, 1);
    if (bytes > 0 && bytes < LEAST_BYTES) return;
    this.#told = inUse;
    if (bytes <= 0) return;
    try {
      this.#buffers.register(new ArrayBuffer(Math.min(bytes, MOST_BYTES)), undefined);
    } catch {
      // A failed allocation sets off a collection too.
    }
  }
}
