import type { Engine } from '../engine/Engine.js';
import { Owned } from '../engine/Owned.js';

const leaseOf = new WeakMap<Float32Array, Owned>();

/** Keeps a mesh's columns allocated for as long as the caller may hold arrays over them. */
export class Leases {
  readonly #engine: Engine;
  #held: readonly Owned[] = [];
  #holders: WeakRef<{ array: Float32Array }>[] | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** An array over the column at `pointer`. */
  lend(pointer: number, length: number): Float32Array {
    const { c } = this.#engine;
    const array = new Float32Array(this.#engine.heap().buffer, pointer, length);
    const lease = new Owned(array, c._myr_retain(pointer), c._myr_release);
    this.#held = this.#held.filter((each) => each.pointer).concat(lease);
    leaseOf.set(array, lease);
    return array;
  }

  /** For an array that no caller has seen. */
  takeBack(array: Float32Array): void {
    leaseOf.get(array)?.free();
  }

  /** `holder` has a lent array, and gets a copy in its place when the leases end. */
  copyOutAtEnd<Holder extends { array: Float32Array }>(holder: Holder): Holder {
    this.#holders = [...(this.#holders ?? []).filter((each) => each.deref()), new WeakRef(holder)];
    return holder;
  }

  /** Lets the columns go, whether or not their arrays are still held. */
  end(): void {
    for (const holder of this.#holders?.splice(0).map((each) => each.deref()) ?? [])
      if (holder) holder.array = holder.array.slice();
    for (const lease of this.#held) lease.free();
  }
}
