/** Gives an object instanced attributes of its own, without touching the geometry that other meshes share. */
import {
  type BufferAttribute,
  BufferGeometry,
  InstancedBufferAttribute,
  type InterleavedBufferAttribute,
  type TypedArray,
} from 'three';

export type AnyAttribute = BufferAttribute | InterleavedBufferAttribute;

/** A geometry that inherits all of `source`, its id included, and is disposed of with it. */
export function deriveGeometry(source: BufferGeometry): BufferGeometry {
  return Object.assign(Object.create(source), { addEventListener: source.addEventListener.bind(source) });
}

const sortedAlike = new WeakMap<BufferGeometry, BufferGeometry>();

/** `geometry` with the bounds of `first`, since WebGPURenderer sorts by those, and levels must keep their order. */
export function withSphereOf(geometry: BufferGeometry, first: BufferGeometry): BufferGeometry {
  if (geometry === first) return geometry;
  const derived = sortedAlike.get(geometry) ?? deriveGeometry(geometry);
  sortedAlike.set(geometry, derived);
  derived.boundingSphere = first.boundingSphere;
  return derived;
}

const overlays = new WeakMap<object, BufferGeometry>();
/** A renderer keeps each geometry that it has drawn until that is disposed, so overlays are used again. */
const spareOverlays = new WeakMap<BufferGeometry, BufferGeometry[]>();

/** The object's own geometry derived from `source`, with an id and attributes of its own. */
export function overlayFor(object: object, source: BufferGeometry): BufferGeometry {
  const known = overlays.get(object);
  if (known && Object.getPrototypeOf(known) === source) return known;
  returnOverlay(object);
  const overlay =
    spareOverlays.get(source)?.pop() ??
    Object.defineProperty(deriveGeometry(source), 'id', { value: new BufferGeometry().id });
  overlays.set(object, overlay);
  return overlay;
}

export function returnOverlay(object: object): void {
  const overlay = overlays.get(object);
  if (!overlay) return;
  overlays.delete(object);
  const source = Object.getPrototypeOf(overlay);
  overlay.attributes = source.attributes;
  if (!spareOverlays.get(source)?.push(overlay)) spareOverlays.set(source, [overlay]);
}

/**
 * The same attributes, inherited. WebGPURenderer counts the own ones to choose how it binds instances, and tells
 * shaders apart by their names and types, so the one own attribute has a name that describes all.
 */
export function uncounted(attributes: Record<string, AnyAttribute>): Record<string, AnyAttribute> {
  const described: string[] = [];
  let any: AnyAttribute | undefined;
  for (const name in attributes) {
    any = attributes[name];
    described.push(`${name} ${any.array?.constructor.name} ${any.itemSize} ${any.normalized}`);
  }
  return Object.assign(Object.create(attributes), any && { [described.join()]: attributes.position ?? any });
}

interface AttributeStorage {
  array: TypedArray;
  version: number;
  usage: number;
  meshPerAttribute?: number;
}

/** What holds the attribute's array. */
export function storageOf(attribute: AnyAttribute): AttributeStorage {
  return 'isInterleavedBufferAttribute' in attribute ? attribute.data : attribute;
}

/** The instanced attributes that the caller put on the geometry, inherited ones too. */
export function instancedAttributes({ attributes }: BufferGeometry): [string, AnyAttribute][] {
  const found: [string, AnyAttribute][] = [];
  for (const name in attributes) {
    // WebGLNodesHandler puts those that its shaders need on the geometry, under such names.
    if (storageOf(attributes[name]).meshPerAttribute && !/^nodeAttribute\d+$/.test(name))
      found.push([name, attributes[name]]);
  }
  return found;
}

export function morphTargetCount({ morphAttributes }: BufferGeometry): number {
  return (morphAttributes.position ?? morphAttributes.normal ?? morphAttributes.color)?.length ?? 0;
}

export function emptyLike(source: AnyAttribute, count: number): InstancedBufferAttribute {
  const array = new (source.array.constructor as Float32ArrayConstructor)(count * source.itemSize);
  const attribute = new InstancedBufferAttribute(array, source.itemSize, source.normalized);
  if ('gpuType' in source) attribute.gpuType = source.gpuType;
  return attribute;
}

/** Copies the items of the instances at `rows`, and returns whether that changed `into`. They are not in the heap. */
export function gatherRows(source: AnyAttribute, rows: Uint32Array, into: TypedArray): boolean {
  const { array, meshPerAttribute = 1 } = storageOf(source);
  const { itemSize } = source;
  const [stride, offset] =
    'isInterleavedBufferAttribute' in source ? [source.data.stride, source.offset] : [itemSize, 0];
  let changed = false;
  for (let i = 0, to = 0; i < rows.length; i++) {
    const first = Math.floor(rows[i] / meshPerAttribute) * stride + offset;
    for (let k = 0; k < itemSize; k++, to++) {
      const value = array[first + k] ?? 0;
      changed ||= into[to] !== value;
      into[to] = value;
    }
  }
  return changed;
}
