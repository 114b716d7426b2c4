import { BufferAttribute, BufferGeometry, InstancedBufferGeometry, IntType, Sphere, type TypedArray } from 'three';
import { MOST_WAITING_RANGES } from '../drawing/adapter.js';
import { FreeRanges } from './FreeRanges.js';
import { MOST_INDICES, MOST_VERTICES, type Values, type VertexData } from './vertexData.js';

/** Every vertex pays for every attribute, so geometries with yet others get buffers of their own. */
const MOST_ATTRIBUTES = 12;
/** Tangents change how a shader reads a normal map, so no value stands for having none. A skin is too large to spare. */
const ALL_OR_NONE = ['tangent', 'skinWeight'];

/** Where one geometry lies in the buffers. */
export interface GeometryRange {
  firstVertex: number;
  vertexCount: number;
  firstIndex: number;
  indexCount: number;
  /** The names of the attributes that it has. */
  names: readonly string[];
}

/** A number of whole triangles, as wireframes need, with room to grow. It is at least the 8 corners of `BatchMesh`. */
function capacityFor(end: number, limit: number): number {
  return Math.floor(Math.min(end * 2 + 9, limit) / 3) * 3;
}

function resized<T extends TypedArray>(array: T, length: number, used: number): T {
  const larger = new (array.constructor as new (length: number) => T)(length);
  larger.set(array.subarray(0, used));
  return larger;
}

function attributeOf({ array, itemSize }: Values): BufferAttribute {
  const attribute = new BufferAttribute(array, itemSize);
  if (!(array instanceof Float32Array)) attribute.gpuType = IntType;
  return attribute;
}

/**
 * The vertices and indices of many geometries in one, which grows. It has every attribute that any of them has. Once
 * something is mirrored, the second half of its index holds the same triangles, wound the other way.
 */
export class SharedBuffers {
  readonly #vertices: FreeRanges;
  readonly #indices: FreeRanges;
  readonly #attributes = new Map<string, Values>();
  #index = new Uint32Array();
  #vertexCapacity = 0;
  #indexCapacity = 0;
  #isMirrored = false;
  #geometry: InstancedBufferGeometry | undefined;
  /** The geometry has arrays that have been replaced since. */
  #isStale = false;
  /** Where the mirrored triangles start in the index of `geometry`, or 0 if it has none. */
  mirrorOffset = 0;
  /** One renderer clears the ranges that another would need, so with several, uploads are whole. */
  #renderer: WeakRef<object> | undefined;
  #hasSeveralRenderers = false;

  constructor(method: string, source?: SharedBuffers) {
    this.#vertices = new FreeRanges(method, source ? source.#vertices : undefined);
    this.#indices = new FreeRanges(method, source ? source.#indices : undefined);
    if (!source) return;
    for (const [name, { array, itemSize }] of source.#attributes)
      this.#attributes.set(name, { array: array.slice(), itemSize });
    this.#index = source.#index.slice(0, source.#indexCapacity);
    this.#vertexCapacity = source.#vertexCapacity;
    this.#indexCapacity = source.#indexCapacity;
  }

  accepts({ count, attributes, indices }: VertexData): boolean {
    const own = this.#attributes;
    if (own.size > 0 && count > 0 && ALL_OR_NONE.some((name) => own.has(name) !== attributes.has(name))) return false;
    let names = own.size;
    for (const [name, { array, itemSize }] of attributes) {
      const values = own.get(name);
      if (!values) names++;
      else if (values.itemSize !== itemSize || values.array.constructor !== array.constructor) return false;
    }
    if (names > Math.max(own.size, MOST_ATTRIBUTES)) return false;
    return this.#vertices.canTake(count, MOST_VERTICES) && this.#indices.canTake(indices.length, MOST_INDICES);
  }

  add(method: string, data: VertexData): GeometryRange {
    const names = [...data.attributes.keys()];
    const range = { firstVertex: 0, vertexCount: 0, firstIndex: 0, indexCount: 0, names };
    try {
      range.firstVertex = this.#vertices.take(method, data.count);
      range.vertexCount = data.count;
      range.firstIndex = this.#indices.take(method, data.indices.length);
      range.indexCount = data.indices.length;
      this.#reserve(1);
      this.#addAttributes(data);
    } catch (error) {
      this.remove(range);
      throw error;
    }
    this.#write(data, range);
    return range;
  }

  remove({ firstVertex, vertexCount, firstIndex, indexCount }: GeometryRange): void {
    this.#vertices.give(firstVertex, vertexCount);
    this.#indices.give(firstIndex, indexCount);
  }

  /** Grows the arrays that are shorter than `factor` times what is in use. */
  #reserve(factor: number): void {
    const [vertices, indices] = [this.#vertices.end, this.#indices.end];
    if (this.#vertexCapacity < Math.min(vertices * factor, MOST_VERTICES)) {
      const capacity = Math.max(capacityFor(vertices, MOST_VERTICES), vertices);
      const grown = [...this.#attributes].map(([name, { array, itemSize }]): [string, Values] => {
        const larger = resized(array, capacity * itemSize, vertices * itemSize);
        return [name, { array: larger, itemSize }];
      });
      for (const [name, values] of grown) this.#attributes.set(name, values);
      this.#vertexCapacity = capacity;
      this.#isStale = true;
    }
    if (this.#indexCapacity < indices * factor) this.#resizeIndex(capacityFor(indices, MOST_INDICES));
  }

  #resizeIndex(capacity: number): void {
    const used = Math.min(this.#indices.end, this.#indexCapacity);
    this.#index = resized(this.#index, this.#isMirrored ? 2 * capacity : capacity, used);
    this.#indexCapacity = capacity;
    this.#isStale = true;
    this.#mirror(0, used);
  }

  #mirror(first: number, end: number): void {
    const [index, offset] = [this.#index, this.#indexCapacity];
    for (let i = first; this.#isMirrored && i < end; i += 3) {
      index[offset + i] = index[i + 1];
      index[offset + i + 1] = index[i];
      index[offset + i + 2] = index[i + 2];
    }
  }

  #addAttributes({ attributes }: VertexData): void {
    for (const [name, { array, itemSize }] of attributes) {
      if (this.#attributes.has(name)) continue;
      const values = { array: resized(array, this.#vertexCapacity * itemSize, 0), itemSize };
      fillDefault(name, values, 0, this.#vertices.end);
      this.#attributes.set(name, values);
      this.#isStale = true;
    }
  }

  #write({ attributes, indices }: VertexData, { firstVertex, vertexCount, firstIndex }: GeometryRange): void {
    const drawn = this.#isStale ? undefined : this.#geometry;
    for (const [name, values] of this.#attributes) {
      const given = attributes.get(name);
      if (given) values.array.set(given.array, firstVertex * values.itemSize);
      else fillDefault(name, values, firstVertex, firstVertex + vertexCount);
      if (drawn) this.#upload(drawn.attributes[name] as BufferAttribute, firstVertex, vertexCount);
    }
    const index = this.#index;
    for (let i = 0; i < indices.length; i++) index[firstIndex + i] = firstVertex + indices[i];
    this.#mirror(firstIndex, firstIndex + indices.length);
    if (!drawn?.index) return;
    this.#upload(drawn.index, firstIndex, indices.length);
    if (this.#isMirrored) this.#upload(drawn.index, this.#indexCapacity + firstIndex, indices.length);
  }

  #upload(attribute: BufferAttribute, first: number, count: number): void {
    if (count === 0) return;
    attribute.needsUpdate = true;
    if (this.#hasSeveralRenderers) return;
    attribute.addUpdateRange(first * attribute.itemSize, count * attribute.itemSize);
    if (attribute.updateRanges.length > MOST_WAITING_RANGES)
      attribute.updateRanges = [{ start: 0, count: attribute.array.length }];
  }

  noteRenderer(renderer: object): void {
    this.#renderer ??= new WeakRef(renderer);
    if (this.#hasSeveralRenderers || this.#renderer.deref() === renderer) return;
    this.#hasSeveralRenderers = true;
    // The first renderer may have missed ranges that this one has just cleared.
    this.#isStale = true;
  }

  /** Makes `geometry` show all that has been added. That may be another object from then on. */
  prepare(isMirrored: boolean): void {
    if (isMirrored && !this.#isMirrored) {
      this.#isMirrored = true;
      this.#resizeIndex(this.#indexCapacity);
    }
    if (!this.#isStale) return;
    const old = this.#geometry;
    this.#geometry = undefined;
    // A pass that uses it may not have reached the GPU yet.
    if (old) queueMicrotask(() => old.dispose());
  }

  /** It has no instances, so a renderer draws nothing of it by itself. */
  get geometry(): InstancedBufferGeometry {
    if (this.#geometry) return this.#geometry;
    // All is about to be uploaded, which the next few models should not cause again.
    this.#reserve(1.25);
    const geometry = Object.assign(new InstancedBufferGeometry(), { instanceCount: 0, boundingSphere: new Sphere() });
    geometry.setAttribute('position', new BufferAttribute(new Float32Array(), 3));
    for (const [name, values] of this.#attributes) geometry.setAttribute(name, attributeOf(values));
    this.#geometry = geometry.setIndex(new BufferAttribute(this.#index, 1));
    this.#isStale = false;
    this.mirrorOffset = this.#isMirrored ? this.#indexCapacity : 0;
    return geometry;
  }

  /** The attribute's values for all geometries, and the vertices of a triangle in them. */
  cornersOf(name: string, { firstIndex }: GeometryRange, triangle: number) {
    const [a, b, c] = this.#index.subarray(firstIndex + 3 * triangle);
    return { attribute: attributeOf(this.#attributes.get(name) as Values), a, b, c };
  }

  /** A geometry with a copy of one's vertices, and of these of its triangles. */
  read({ firstVertex, vertexCount, firstIndex, names }: GeometryRange, first: number, end: number): BufferGeometry {
    const geometry = new BufferGeometry();
    for (const name of names) {
      const { array, itemSize } = this.#attributes.get(name) as Values;
      const copy = array.slice(firstVertex * itemSize, (firstVertex + vertexCount) * itemSize);
      geometry.setAttribute(name, attributeOf({ array: copy, itemSize }));
    }
    const indices = this.#index.subarray(firstIndex + 3 * first, firstIndex + 3 * end);
    return geometry.setIndex(
      new BufferAttribute(
        indices.map((index) => index - firstVertex),
        1,
      ),
    );
  }

  /** Frees what renderers hold. */
  dispose(): void {
    this.#isStale = true;
    this.prepare(false);
    this.#renderer = undefined;
    this.#hasSeveralRenderers = false;
  }

  free(): void {
    this.dispose();
    this.#vertices.free();
    this.#indices.free();
  }
}

/** What a shader reads of an attribute that is missing, but white for a colour. */
function fillDefault(name: string, { array, itemSize }: Values, first: number, end: number): void {
  array.fill(name === 'color' ? 1 : 0, first * itemSize, end * itemSize);
  for (let i = first; itemSize === 4 && i < end; i++) array[4 * i + 3] = 1;
}
