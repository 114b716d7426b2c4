/** Keeps a column allocated for as long as JavaScript can reach an array over it. */
import type { Engine } from '../engine/Engine.js';
import { Owned } from '../engine/Owned.js';

const leaseOf = new WeakMap<Float32Array, Owned>();

/**
 * A `subarray` method that passes itself on to each view that it makes. A view refers to the heap and not to the array
 * that it came from, so this function is the one thing that they all keep alive.
 */
function createSubarray(): Float32Array['subarray'] {
  return function subarray(this: Float32Array, begin?: number, end?: number) {
    return withSubarray(Float32Array.prototype.subarray.call(this, begin, end), subarray);
  };
}

function withSubarray(array: Float32Array, value: Float32Array['subarray']): Float32Array {
  return Object.defineProperty(array, 'subarray', { value, writable: true, configurable: true });
}

/** An array over the column at `pointer`. */
export function lend(engine: Engine, pointer: number, length: number): Float32Array {
  const { c } = engine;
  const subarray = createSubarray();
  const array = withSubarray(new Float32Array(engine.heap().buffer, pointer, length), subarray);
  leaseOf.set(array, new Owned(subarray, c._myr_retain(pointer), c._myr_release));
  engine.pressure.update();
  return array;
}

/** Ends the lease at once, for an array that no caller has seen. */
export function takeBack(array: Float32Array): void {
  leaseOf.get(array)?.free();
}

/** Makes `takeBack` leave the array to the collector, since a caller may have seen it. */
export function expose(array: Float32Array): Float32Array {
  leaseOf.delete(array);
  return array;
}
