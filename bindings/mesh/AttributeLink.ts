import { numbers, object } from '../arguments.js';
import type { Engine } from '../engine/Engine.js';
import { outOfRange, wrongType } from '../engine/errors.js';
import { Owned } from '../engine/Owned.js';
import type { NumberArray } from '../shapes.js';

/** An attribute that the caller assigns, such as a `THREE.InstancedBufferAttribute`. */
export interface AttributeSource {
  array: NumberArray;
  itemSize?: number;
  version?: number;
  needsUpdate?: boolean;
}

/** Returns the source's number of rows, if a column called `name` can follow it. */
export function checkSource(name: string, itemSize: number, source: AttributeSource): number {
  object(name, 'the value', source, 'an attribute: {array, itemSize}');
  if ('isStorageInstancedBufferAttribute' in source || 'isStorageBufferAttribute' in source) {
    throw new TypeError(
      `${name}: a storage attribute is written on the GPU, where the mesh cannot follow it; use GPUDynamicInstances, or an InstancedBufferAttribute.`,
    );
  }
  const { length } = numbers(name, 'its array', source.array);
  if ('normalized' in source && source.normalized)
    throw wrongType(name, 'its `normalized`', true, 'an attribute of plain floats');
  if ((source.itemSize ?? itemSize) !== itemSize)
    throw outOfRange(name, 'its itemSize', source.itemSize, `${itemSize}`);
  if (length % itemSize !== 0)
    throw outOfRange(name, 'its array', source.array, `${itemSize} numbers for each instance`);
  return length / itemSize;
}

/** Copies between a column and an attribute that the caller assigned, in both directions. */
export class AttributeLink {
  readonly source: AttributeSource;
  /** Whether it has been drawn or queried. */
  used = false;
  readonly #engine: Engine;
  /** Finds the rows that setters have changed. */
  readonly #tracker: Owned;
  #version: number | undefined;

  constructor(method: string, engine: Engine, pool: number, column: number, source: AttributeSource) {
    engine.check(method, engine.c._myr_tracker_create(pool, column, engine.resultPointer));
    this.#tracker = new Owned(this, engine.result(), engine.c._myr_tracker_destroy);
    this.#engine = engine;
    this.source = source;
    this.#version = source.version;
  }

  /** Whether the source has been flagged as updated since the last call. */
  takeUpdate(): boolean {
    const { source } = this;
    if (this.#version === source.version && source.needsUpdate !== true) return false;
    if (source.needsUpdate === true) source.needsUpdate = false;
    this.#version = source.version;
    return true;
  }

  /** Flags the source as updated, for other meshes that share it. */
  flagSource(): void {
    if (this.#version === undefined) return;
    this.source.needsUpdate = true;
    this.#version = this.source.version;
  }

  /** Copies the source's floats from `start` up to `end`. */
  copyTo(storage: Float32Array, start: number, end: number): void {
    const { array } = this.source;
    const last = Math.min(end, array.length, storage.length);
    if (start >= last) return;
    const part = ArrayBuffer.isView(array)
      ? (array as Float32Array).subarray(start, last)
      : (array as number[]).slice(start, last);
    storage.set(part, start);
  }

  /** Takes the column's changes, and returns the number of ranges that the engine then holds. */
  takeChanges(method: string): number {
    const engine = this.#engine;
    const { c, rangesPointer, resultPointer } = engine;
    engine.check(method, c._myr_tracker_take_changes(this.#tracker.pointer, rangesPointer, resultPointer));
    return engine.result();
  }

  /** Copies the changed rows to the source. Returns false if one lies past its end. */
  writeThrough(method: string, storage: Float32Array, itemSize: number): boolean {
    const { array } = this.source;
    let fits = true;
    for (let range = 0, count = this.takeChanges(method); range < count; range++) {
      const { first, end } = this.#engine.readRange(range);
      for (let i = first * itemSize; i < Math.min(end * itemSize, array.length); i++) array[i] = storage[i];
      fits &&= end * itemSize <= array.length;
    }
    return fits;
  }

  free(): void {
    this.#tracker.free();
  }
}
