import { DynamicDrawUsage, type TypedArray } from 'three';
import { MYR_COLUMN_MORPH, MYR_COLUMN_OPACITY } from '../../generated/abi.js';
import {
  type Adapter,
  type BufferFormat,
  type Changes,
  type Draw,
  type InstanceBuffer,
  type Shown,
  UNCHANGED,
} from './adapter.js';
import type { DrawList } from './DrawList.js';
import { type AnyAttribute, emptyLike, gatherRows, storageOf } from './geometries.js';
import { WeightTexture } from './WeightTexture.js';

/** What a draw takes from a list. */
export interface Format {
  /** By the name of a member of the mesh, or of an attribute that is added to its geometry. */
  columns: { name: string; column: number; itemSize: number; storage?: boolean }[];
  /** The caller's instanced attributes, where the rows of the draw are not the mesh's indices. */
  indexed: [string, AnyAttribute][];
  /** 0 for a draw without morph targets. */
  morphWidth: number;
  /** The attribute that gets the opacities, if any. `color` gets white with that alpha. */
  opacity?: string;
}

/** The rows of one of the caller's attributes that a list has, and what they were gathered from. */
interface Gathered {
  array: TypedArray;
  inputs: unknown[];
}

function isSameFormat(a: BufferFormat, b: BufferFormat): boolean {
  return a.itemSize === b.itemSize && a.normalized === b.normalized && a.storage === b.storage;
}

/** One renderer's buffers for a draw list, or for one span of it. Without a list, it shows no instances. */
export class ListBuffers {
  readonly #adapter: Adapter;
  readonly #list: DrawList | undefined;
  readonly #buffers = new Map<string, { buffer: InstanceBuffer; type: string; format: BufferFormat }>();
  readonly #gathered = new Map<string, Gathered>();
  /** WebGPU binds no empty buffer. By their lengths. */
  readonly #blanks: Float32Array[] = [];
  #weights: WeightTexture | undefined;
  #weightsVersion = 0;
  /** The opacities as colours, once a draw has wanted those. */
  #colors: Float32Array | undefined;

  constructor(adapter: Adapter, list?: DrawList) {
    this.#adapter = adapter;
    this.#list = list;
  }

  /** Uploads what has changed. `weights` is the texture to fill, if it cannot be one of this list's own. */
  show(draw: Draw, { columns, indexed, morphWidth, opacity }: Format, weights?: WeightTexture): Shown {
    const list = this.#list;
    const count = list?.count ?? 0;
    const shown: Shown = { count, morphTexture: null };
    for (const format of columns) {
      const { name, column, itemSize } = format;
      const changes = list?.takeChanges(column, itemSize) ?? UNCHANGED;
      const attribute = this.#upload(draw, name, format, this.#column(column, itemSize), changes);
      if (name === 'instanceMatrix' || name === 'instanceColor') shown[name] = attribute;
      else shown.attributes = { ...shown.attributes, [name]: attribute };
    }
    for (const [name, source] of indexed)
      shown.attributes = { ...shown.attributes, [name]: this.#gather(draw, name, source, count) };
    if (opacity) shown.attributes = { ...shown.attributes, [opacity]: this.#opacities(draw, opacity === 'color') };
    if (morphWidth === 0) return shown;
    if (list?.takeChanges(MYR_COLUMN_MORPH, morphWidth).length) this.#weightsVersion++;
    if (!weights) this.#weights ??= new WeightTexture();
    const rows = this.#column(MYR_COLUMN_MORPH, morphWidth);
    shown.morphTexture = (weights ?? this.#weights)?.show(rows, morphWidth, count, this, this.#weightsVersion);
    return shown;
  }

  /** Both forms are kept current, since changes are told once, and the materials of an array may want either. */
  #opacities(draw: Draw, asColors: boolean): AnyAttribute {
    const values = this.#column(MYR_COLUMN_OPACITY, 1);
    const changes = this.#list?.takeChanges(MYR_COLUMN_OPACITY, 1) ?? UNCHANGED;
    const plain = this.#upload(draw, 'the opacities', { itemSize: 1 }, values, changes);
    if (!asColors && !this.#colors) return plain;
    const isNew = this.#colors?.length !== 4 * values.length;
    const colors = isNew ? new Float32Array(4 * values.length).fill(1) : (this.#colors as Float32Array);
    const rows = isNew ? [0, values.length] : changes;
    for (let i = 0; i < rows.length; i += 2)
      for (let row = rows[i]; row < rows[i] + rows[i + 1]; row++) colors[4 * row + 3] = values[row];
    this.#colors = colors;
    const changed = rows.length === 0 ? UNCHANGED : Array.from(rows, (each) => 4 * each);
    const wide = this.#upload(draw, 'the opacities as colours', { itemSize: 4 }, colors, changed);
    return asColors ? wide : plain;
  }

  #column(column: number, itemSize: number): Float32Array {
    // Only WebGPURenderer's attributes have arrays.
    const values = this.#list?.column(column, itemSize, this.#adapter.isWebGPU && column !== MYR_COLUMN_MORPH);
    if (values?.length) return values;
    this.#blanks[itemSize] ??= new Float32Array(itemSize);
    return this.#blanks[itemSize];
  }

  #upload(draw: Draw, name: string, format: BufferFormat, array: TypedArray, changes: Changes) {
    const type = array[Symbol.toStringTag];
    let known = this.#buffers.get(name);
    if (known?.type !== type || !isSameFormat(known.format, format)) {
      known?.buffer.dispose();
      known = { buffer: this.#adapter.createBuffer(format, array, draw), type, format };
      this.#buffers.set(name, known);
    }
    known.buffer.update(array, changes);
    return known.buffer.attribute;
  }

  #gather(draw: Draw, name: string, source: AnyAttribute, count: number): AnyAttribute {
    const { array: values, version, usage } = storageOf(source);
    let gathered = this.#gathered.get(name);
    if (gathered?.inputs[0] !== source || gathered.array.length < count * source.itemSize)
      gathered = { array: emptyLike(source, Math.ceil(count * 1.5) || 1).array, inputs: [] };
    const { array, inputs: before } = gathered;
    const inputs = [source, values, version, this.#list?.version, count];
    // WebGPURenderer shows the changes to a dynamic attribute with no `needsUpdate`.
    const stale =
      inputs.some((input, i) => input !== before[i]) || (this.#adapter.isWebGPU && usage === DynamicDrawUsage);
    const changed = stale && this.#list && gatherRows(source, this.#list.rows(), array);
    this.#gathered.set(name, { array, inputs });
    const format = {
      itemSize: source.itemSize,
      normalized: source.normalized,
      gpuType: Reflect.get(source, 'gpuType'),
    };
    return this.#upload(draw, name, format, array, changed ? [0, count * source.itemSize] : UNCHANGED);
  }

  dispose(): void {
    for (const { buffer } of this.#buffers.values()) buffer.dispose();
    this.#weights?.dispose();
  }
}
