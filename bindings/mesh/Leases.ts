import type { Engine } from '../engine/Engine.js';
import { Owned } from '../engine/Owned.js';

/** Keeps a mesh's columns allocated for as long as the caller may hold arrays over them. */
export class Leases {
  readonly #engine: Engine;
  readonly #held = new Set<Owned>();
  #byArray: WeakMap<Float32Array, Owned> | undefined;
  #holders: WeakRef<{ array: Float32Array }>[] = [];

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
    const lease = new Owned(array, this.#engine.c._myr_retain(pointer), this.#release);
    this.#held.add(lease);
    this.#byArray ??= new WeakMap();
    this.#byArray.set(array, lease);
    return array;
  }

  /** For an array that no caller has seen. */
  takeBack(array: Float32Array): void {
    this.#byArray?.get(array)?.free();
  }

  /** `holder` has a lent array, and gets a copy in its place when the leases end. */
  copyOutAtEnd<Holder extends { array: Float32Array }>(holder: Holder): Holder {
    this.#holders = [...this.#holders.filter((each) => each.deref()), new WeakRef(holder)];
    return holder;
  }

  /** Lets the columns go, whether or not their arrays are still held. */
  end(): void {
    for (const holder of this.#holders.splice(0).map((each) => each.deref()))
      if (holder) holder.array = holder.array.slice();
    for (const lease of this.#held) lease.free();
  }
}
