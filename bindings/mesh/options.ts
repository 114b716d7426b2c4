/** The options of the mesh constructors, and the pool that they describe. */

import { number, numbers, object, options, whole } from '../arguments.js';
import type { Engine } from '../engine/Engine.js';
import { outOfRange } from '../engine/errors.js';
import { MYR_COLUMN_ATTRIBUTE, MYR_MAX_ATTRIBUTE_FLOATS, myr_attribute_desc, myr_pool_desc } from '../generated/abi.js';

export interface AttributeOptions {
  itemSize: 1 | 2 | 3 | 4;
  /** Zeros when left out. */
  default?: ArrayLike<number>;
}

interface MeshOptions {
  /** The most instances there may be; at most 16,777,216. */
  maxCapacity?: number;
  /** The share of holes at which they are filled. 0: always dense. `Infinity`: never. Default 0.3. */
  defragmentThreshold?: number;
  /** Further floats for each instance, which shader snippets read by name. */
  attributes?: Record<string, AttributeOptions>;
}

export interface DynamicMeshOptions extends MeshOptions {
  /** Identity instances to start with. Default 0. */
  count?: number;
  /** Default 64. */
  capacity?: number;
  /** Above 1. Default 2. */
  growthFactor?: number;
}

export interface ChunkedMeshOptions extends MeshOptions {
  /** Default 4096. */
  chunkSize?: number;
}

export type BatchedMeshOptions = Pick<DynamicMeshOptions, 'capacity' | 'maxCapacity' | 'growthFactor' | 'attributes'>;

export type PoolOptions = DynamicMeshOptions & ChunkedMeshOptions & { hasModels?: boolean };
export type AttributeColumns = ReadonlyMap<string, { column: number; itemSize: number }>;

const NO_ATTRIBUTES: AttributeColumns = new Map();
const SHARED_KEYS = ['maxCapacity', 'defragmentThreshold', 'attributes'];

export function copyAttribute(method: string, name: string, given: AttributeOptions): AttributeOptions {
  const { itemSize, default: initial } = options(method, `attributes.${name}`, given, ['itemSize', 'default']);
  if (name === 'color')
    throw outOfRange(method, 'the name of an attribute', name, 'another; for a colour, use setInstanceColor()');
  const size = whole(method, `attributes.${name}.itemSize`, itemSize);
  if (initial === undefined) return { itemSize };
  const values = numbers(method, `attributes.${name}.default`, initial);
  if (values.length !== size) throw outOfRange(method, `attributes.${name}.default`, initial, `${size} numbers`);
  return { itemSize, default: Array.from(values) };
}

/** A mesh keeps its options for `copy`, and the caller may go on to change theirs. */
function copyOptions(method: string, given: PoolOptions, keys: string[]): PoolOptions {
  options(method, 'options', given, keys);
  const copy: PoolOptions = {};
  for (const key of keys) if (key in given) Reflect.set(copy, key, Reflect.get(given, key));
  if (copy.attributes == null) return copy;
  const attributes = Object.entries(object(method, 'attributes', copy.attributes));
  copy.attributes = Object.fromEntries(attributes.map(([name, each]) => [name, copyAttribute(method, name, each)]));
  return copy;
}

/** A bare count also sets the capacity, as in three.js, where programs rely on the length of the arrays. */
export function dynamicOptions(method: string, given: DynamicMeshOptions | number = {}): PoolOptions {
  if (typeof given === 'number') return { count: given, capacity: given };
  return copyOptions(method, given, ['count', 'capacity', 'growthFactor', ...SHARED_KEYS]);
}

export function chunkedOptions(method: string, given: ChunkedMeshOptions = {}): PoolOptions {
  const { chunkSize = 4096, ...others } = copyOptions(method, given, ['chunkSize', ...SHARED_KEYS]);
  return { ...others, chunkSize };
}

export function batchedOptions(method: string, given: BatchedMeshOptions = {}): PoolOptions {
  return { ...copyOptions(method, given, ['capacity', 'maxCapacity', 'growthFactor', 'attributes']), hasModels: true };
}

/** Returns the address of a temporary array of `myr_attribute_desc`. */
export function putAttributes(method: string, engine: Engine, attributes: [string, AttributeOptions][]): number {
  const desc = myr_attribute_desc;
  const first = engine.temporary(method, attributes.length, desc.sizeof);
  attributes.forEach(([name, { itemSize, default: values = [] }], i) => {
    const at = first + i * desc.sizeof;
    // A zero would cut the name short.
    const namePointer = engine.temporaryString(method, name.replaceAll('\0', ' '));
    const data = engine.heap();
    data.setUint32(at + desc.name, namePointer, true);
    data.setUint32(at + desc.size, itemSize, true);
    for (let k = 0; k < MYR_MAX_ATTRIBUTE_FLOATS; k++) data.setFloat32(at + desc.initial + 4 * k, values[k] ?? 0, true);
  });
  return first;
}

export function attributeColumns(attributes: [string, AttributeOptions][]): AttributeColumns {
  if (attributes.length === 0) return NO_ATTRIBUTES;
  return new Map(attributes.map(([name, { itemSize }], i) => [name, { column: MYR_COLUMN_ATTRIBUTE + i, itemSize }]));
}

export function createPool(
  method: string,
  engine: Engine,
  chosen: PoolOptions,
): { pool: number; attributes: AttributeColumns } {
  const { scratch } = engine;
  const desc = myr_pool_desc;
  const { words, doubles } = scratch;
  const attributes = Object.entries(chosen.attributes ?? {});
  const putWhole = (name: keyof PoolOptions, offset: number, least: number): void => {
    if (chosen[name] === undefined) return;
    words[offset / 4] = whole(method, name, chosen[name]);
    if (words[offset / 4] < least) throw outOfRange(method, name, chosen[name], `${least} or more`);
  };
  const putDouble = (name: keyof PoolOptions, offset: number): void => {
    if (chosen[name] !== undefined) doubles[offset / 8] = number(method, name, chosen[name]);
  };
  engine.c._myr_pool_defaults(scratch.pointer);
  putWhole('count', desc.count, 0);
  putWhole('capacity', desc.capacity, 0);
  putWhole('maxCapacity', desc.max_capacity, 1);
  putWhole('chunkSize', desc.chunk_size, 1);
  putDouble('growthFactor', desc.growth_factor);
  putDouble('defragmentThreshold', desc.defragment_threshold);
  try {
    words[desc.attribute_count / 4] = attributes.length;
    if (attributes.length > 0) words[desc.attributes / 4] = putAttributes(method, engine, attributes);
    const create = chosen.hasModels ? engine.c._myr_pool_create_with_models : engine.c._myr_pool_create;
    engine.check(method, create(scratch.pointer, engine.resultPointer));
  } finally {
    engine.freeTemporaries();
  }
  return { pool: engine.result(), attributes: attributeColumns(attributes) };
}
