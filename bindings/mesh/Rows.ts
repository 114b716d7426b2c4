import { numbers, object, whole } from '../arguments.js';
import { outOfRange, wrongType } from '../engine/errors.js';
import type { NumberArray } from '../shapes.js';
import type { ColumnView } from './ColumnView.js';

/** The key of a function that gives the rows behind one of our attributes. A `Proxy` would wrap a plain property. */
export const ROWS = Symbol('myriad-mesh rows');

/** In floats. */
export interface UpdateRange {
  start: number;
  count: number;
  /** Added by the library for a renderer, and not by the caller. */
  automatic?: boolean;
}

/** An attribute that the caller assigns, such as a `THREE.InstancedBufferAttribute`. */
export interface AttributeSource {
  array: NumberArray;
  itemSize?: number;
  version?: number;
  needsUpdate?: boolean;
}

/** What the meshes that follow one source know of each other. */
interface Sharing {
  links: number;
  /** Counts the writes of their setters. */
  edits: number;
  /** The floats that setters have written since a renderer was told, and the source's version at the last of them. */
  unflagged?: { start: number; end: number; version: number | undefined };
}

const sharings = new WeakMap<AttributeSource, Sharing>();

export function rowsOf(attribute: unknown): Rows | undefined {
  return (attribute as { [ROWS]?: () => Rows } | undefined)?.[ROWS]?.();
}

/** Whether a compute shader may write it, which leaves its array behind. */
export function isStorage(source: object | undefined): boolean {
  return !!source && ('isStorageInstancedBufferAttribute' in source || 'isStorageBufferAttribute' in source);
}

/** Returns the source's number of rows, if a column called `name` can follow it. */
export function checkSource(name: string, itemSize: number, source: AttributeSource): number {
  object(name, 'the value', source, 'an attribute: {array, itemSize}');
  const { length } = numbers(name, 'its array', source.array);
  if ('normalized' in source && source.normalized)
    throw wrongType(name, 'its `normalized`', true, 'an attribute of plain floats');
  // WebGPURenderer pads a storage attribute of three floats when it first uses it.
  const size = itemSize === 3 && source.itemSize === 4 && isStorage(source) ? 4 : itemSize;
  if ((source.itemSize ?? size) !== size) throw outOfRange(name, 'its itemSize', source.itemSize, `${size}`);
  if (length % size !== 0) throw outOfRange(name, 'its array', source.array, `${size} numbers for each instance`);
  return length / size;
}

/**
 * The rows behind one attribute. They have one home at a time: a mesh's column, or an array outside any mesh, which
 * each mesh that has the attribute follows through an `AttributeLink`.
 */
export class Rows {
  readonly name: string;
  readonly itemSize: number;
  /** Waiting for `needsUpdate`. */
  readonly ranges: UpdateRange[] = [];
  /** The objects through which callers see these rows, by the id of each entry's engine. */
  readonly attributes: unknown[] = [undefined, undefined];
  /** The one of them that the mesh gave last. It is unset when its buffers may have to be renewed. */
  checkedAttribute: unknown;
  /** Exactly one of these two is set. */
  view: ColumnView | undefined;
  source: AttributeSource | undefined;
  sharing: Sharing = { links: 0, edits: 0 };
  /** The meshes that follow these rows. */
  followers = 0;
  /** Counts `needsUpdate = true`. */
  flags = 0;
  /** Counts the times that the array was handed out. Until then only setters can have written to it. */
  reads = 0;

  constructor(name: string, itemSize: number, view?: ColumnView) {
    this.name = name;
    this.itemSize = itemSize;
    this.view = view;
  }

  get array(): Float32Array {
    const array = this.peek();
    if (this.reads++ === 0) this.view?.noteActivity();
    return array;
  }

  set array(array: Float32Array) {
    if (array === this.peek()) return;
    const source = { array };
    checkSource(this.name, this.itemSize, source);
    if (this.view) this.view.moveRowsTo(source);
    else this.source = source;
  }

  /** The array, for one who will not write to it. */
  peek(): Float32Array {
    return this.view ? this.view.storage(this.name) : ((this.source as AttributeSource).array as Float32Array);
  }

  get count(): number {
    return this.view ? this.view.capacity : this.peek().length / (this.source?.itemSize ?? this.itemSize);
  }

  moveToSource(source: AttributeSource): this {
    this.view = this.checkedAttribute = undefined;
    this.source = source;
    this.sharing = sharings.get(source) ?? { links: 0, edits: 0 };
    sharings.set(source, this.sharing);
    return this;
  }

  addRange(start: number, count: number): void {
    const floats = count === Infinity ? 2 ** 32 - 1 : count;
    this.ranges.push({
      start: whole('addUpdateRange', 'start', start),
      count: whole('addUpdateRange', 'count', floats),
    });
  }

  /** Moves the caller's ranges to `into`, and returns whether there were any. */
  takeRanges(into: UpdateRange[]): boolean {
    const before = into.length;
    for (let range = this.ranges.pop(); range; range = this.ranges.pop()) if (!range.automatic) into.push(range);
    return into.length > before;
  }

  /** What `needsUpdate = true` does. */
  flag(): void {
    const { view } = this;
    if (!view) this.#flagSource();
    else if (!view.pending.isComplete || this.ranges.length > 0) view.flag();
    this.flags++;
  }

  #flagSource(): void {
    const source = this.source as AttributeSource;
    if (this.ranges.length > 0) this.ranges.length = 0;
    if (source.version !== undefined) source.needsUpdate = true;
  }

  /** A setter has written these floats of the source. */
  noteEdit(start: number, end: number): void {
    const { sharing, source } = this;
    sharing.edits++;
    sharing.unflagged ??= { start, end, version: undefined };
    const { unflagged } = sharing;
    if (start < unflagged.start) unflagged.start = start;
    if (end > unflagged.end) unflagged.end = end;
    unflagged.version = source?.version;
  }

  /** Moves whenever rows outside a mesh are known to have changed. */
  pollChanges(): number {
    const source = this.source as AttributeSource;
    // On a plain object it stays set until someone has seen it.
    if (source.needsUpdate === true) {
      source.needsUpdate = false;
      this.sharing.edits++;
    }
    return this.flags + this.sharing.edits + (source.version ?? 0);
  }
}
