import type { Engine } from '../engine/Engine.js';
import { Owned } from '../engine/Owned.js';

/** Keeps a mesh's columns allocated for as long as the caller may hold arrays over them. */
export class Leases {
  readonly #engine: Engine;
  readonly #held = new Set<Owned>();

  /** It must not refer to an array, or that would never be collected. */
  readonly #release = (pointer: number, lease: Owned): void => {
    this.#held.delete(lease);
    this.#engine.c._myr_release(pointer);
  };

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** An array over the column at `pointer`. */
  lend(pointer: number, length: number): Float32Array {
    const array = new Float32Array(this.#engine.heap().buffer, pointer, length);
    this.#held.add(new Owned(array, this.#engine.c._myr_retain(pointer), this.#release));
    return array;
  }

  /** Lets the columns go, whether or not their arrays are still held. */
  end(): void {
    for (const lease of this.#held) lease.free();
  }
}
