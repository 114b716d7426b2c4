/** Instances on their way to and from the GPU, as a `myr_instance_data`. */

import { numbers, options } from '../arguments.js';
import { outOfRange, wrongType } from '../engine/errors.js';
import { rootEngine } from '../engine/root.js';
import { myr_instance_data } from '../generated/abi.js';
import type { InstanceData } from '../mesh/bulk.js';

/** As for a mesh, with four floats of `data` for each instance in place of `attributes`. */
export type GPUInstanceData = Omit<InstanceData, 'attributes' | 'visible'> & { data?: ArrayLike<number> };

/** The live instances, in no particular order. */
export interface GPUReadout {
  count: number;
  matrices: Float32Array;
  /** Linear RGB, and its alpha. */
  colors: Float32Array;
  opacities: Float32Array;
  data: Float32Array;
  /** The running total of instances that found no room. */
  dropped: number;
}

const ITEM_SIZES = { matrices: 16, positions: 3, quaternions: 4, scales: 3, colors: 3, opacities: 1, data: 4 };

type Field = keyof typeof ITEM_SIZES;

function offsetOf(field: Field): number {
  return myr_instance_data[field === 'data' ? 'attributes' : field];
}

/** Leaves the struct in the scratch space, with its arrays as temporaries, and returns its address. */
export function putInstanceData(method: string, given: GPUInstanceData): number {
  const engine = rootEngine();
  const { scratch } = engine;
  const fields = Object.keys(ITEM_SIZES) as Field[];
  options(method, 'data', given, fields);
  const words = new Uint32Array(myr_instance_data.sizeof / 4);
  const arrays: [Field, ArrayLike<number>][] = [];
  let count: number | undefined;
  for (const field of fields) {
    if (given[field] === undefined) continue;
    const values = numbers(method, field, given[field]);
    const size = ITEM_SIZES[field];
    count ??= Math.floor(values.length / size);
    if (values.length !== count * size)
      throw outOfRange(method, field, values, `${size} numbers for each of ${count} instances`);
    arrays.push([field, Array.isArray(values) ? new Float32Array(values) : values]);
  }
  if (count === undefined) throw wrongType(method, 'data', given, '{matrices} or {positions}');
  // Only now: a getter of the caller's may make a call that frees the temporaries.
  for (const [field, values] of arrays)
    words[offsetOf(field) / 4] = engine.temporaryArray(method, Float32Array, values);
  words[myr_instance_data.count / 4] = count;
  scratch.words.set(words);
  return scratch.pointer;
}

export function takeReadout(pointer: number, dropped: number): GPUReadout {
  const engine = rootEngine();
  const view = engine.heap();
  const count = view.getUint32(pointer + myr_instance_data.count, true);
  const [matrices, colors, opacities, data] = (['matrices', 'colors', 'opacities', 'data'] as const).map((field) =>
    new Float32Array(view.buffer, view.getUint32(pointer + offsetOf(field), true), count * ITEM_SIZES[field]).slice(),
  );
  return { count, matrices, colors, opacities, data, dropped };
}
