import type { Engine } from './Engine.js';
import { isWebKit } from './support.js';

// Chromium lets about 750 MB of buffers gather between full collections. Bytes are weighted so that this comes well
// before any heap is full.
const FULL_HEAP_BYTES = 2 ** 32;
const LEAST_WEIGHT = 2;
/** The smallest and the largest buffer that is made. */
const LEAST_BYTES = 2 ** 23;
const MOST_BYTES = 2 ** 27;
/** What one of WebKit's tiny memories stands for. */
const WEBKIT_BYTES = FULL_HEAP_BYTES / 24;

/**
 * Makes the garbage collector count what is allocated in the heap. A mesh looks small to it, so dropped ones would fill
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
  readonly #leastBytes = isWebKit() ? WEBKIT_BYTES : LEAST_BYTES;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Call it on making something that only a collection may free. */
  update(): void {
    const inUse = this.#engine.bytesInUse();
    const bytes = (inUse - this.#told) * Math.max(FULL_HEAP_BYTES / this.#engine.maxHeapBytes, LEAST_WEIGHT);
    if (bytes > 0 && bytes < this.#leastBytes) return;
    this.#told = inUse;
    if (bytes > 0) this.apply(bytes);
  }

  /** Brings a collection nearer. Call it when the heap is full too, so that a later try may find room. */
  apply(bytes = MOST_BYTES): void {
    const [holder] = this.#holders.splice(0, 1);
    this.#holders.push({});
    try {
      // WebKit would need buffers of several times the heap's size, and touches those that it uses again. But it
      // collects whenever a few WebAssembly memories have gathered, even tiny ones.
      if (isWebKit()) new WebAssembly.Memory({ initial: 1, maximum: 1 });
      else holder.buffer = new ArrayBuffer(Math.min(bytes, MOST_BYTES));
    } catch {
      // A failed allocation sets off a collection too.
    }
  }
}
