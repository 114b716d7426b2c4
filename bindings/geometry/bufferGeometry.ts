/** Reads a `THREE.BufferGeometry` by its shape. */
import { wrongType } from '../engine/errors.js';
import type { Box, Sphere } from '../shapes.js';

export interface AttributeLike {
  array?: ArrayLike<number>;
  normalized?: boolean;
  count: number;
  itemSize: number;
  version?: number;
  meshPerAttribute?: number;
  data?: { version: number; meshPerAttribute?: number };
  getX(index: number): number;
  getY(index: number): number;
  getZ(index: number): number;
  getW(index: number): number;
}

export interface BufferGeometryLike {
  attributes: object;
  index?: AttributeLike | null;
  drawRange?: { start: number; count: number };
  boundingBox?: Box | null;
  boundingSphere?: Sphere | null;
  computeBoundingBox?(): void;
  computeBoundingSphere?(): void;
  addEventListener?(type: 'dispose', listener: (event: { target: object }) => void): void;
}

const NO_ARRAY = { array: undefined };
const NAMES = ['position', 'normal', 'uv', 'color'] as const;
type Attributes = Partial<Record<(typeof NAMES)[number], AttributeLike>>;

/** Notes all that the triangles depend on in `seen`, and returns whether any of it differs from last time. */
export function pollChanges(geometry: BufferGeometryLike, seen: unknown[]): boolean {
  let changed = false;
  for (let i = 0; i <= NAMES.length + 1; i++) {
    const attribute = i < NAMES.length ? (geometry.attributes as Attributes)[NAMES[i]] : geometry.index;
    const identity = i > NAMES.length ? geometry.drawRange?.start : attribute;
    const version = i > NAMES.length ? geometry.drawRange?.count : (attribute?.data ?? attribute)?.version;
    changed ||= seen[2 * i] !== identity || seen[2 * i + 1] !== version;
    seen[2 * i] = identity;
    seen[2 * i + 1] = version;
  }
  return changed;
}

function isAllFinite(values: Float32Array): boolean {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return Number.isFinite(sum);
}

/**
 * The getters undo interleaving, normalising and half floats. Values that the attribute lacks are NaN. The result may be
 * the attribute's own array, but only if it is all finite, and so needs no mending.
 */
export function unpack(
  method: string,
  name: string,
  attribute: AttributeLike,
  count: number,
  size: number,
): Float32Array {
  if (typeof attribute.getX !== 'function')
    throw wrongType(method, `the geometry's ${name}`, attribute, 'an attribute with its data in an array');
  const { array, data, normalized, itemSize } = attribute;
  const isPlain = array instanceof Float32Array && !data && !normalized && itemSize === size;
  // A getter that was put on the attribute itself may give other values than the array has.
  if (isPlain && !Object.hasOwn(attribute, 'getX') && array.length === count * size && isAllFinite(array)) return array;
  const values = new Float32Array(count * size);
  const getters = [attribute.getX, attribute.getY, attribute.getZ, attribute.getW].slice(
    0,
    Math.min(size, attribute.itemSize),
  );
  getters.forEach((get, component) => {
    for (let i = 0; i < count; i++) values[i * size + component] = get.call(attribute, i);
  });
  return values;
}

/** Values for each vertex, with zeros for those that are missing or not finite. Nothing, if there are none to read. */
function unpackOptional(method: string, name: string, from: AttributeLike | undefined, count: number, size: number) {
  const instanced = from?.meshPerAttribute ?? from?.data?.meshPerAttribute;
  if (!from?.count || instanced || typeof from.getX !== 'function') return undefined;
  const values = unpack(method, name, from, count, size);
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) values[i] = 0;
  return values;
}

/** No GPU draws a triangle with a corner that is not finite. Such triangles lose their area, and keep their number. */
function collapseUnplaced(positions: Float32Array, indices: Uint32Array): void {
  const unplaced = new Set<number>();
  for (let i = 0; i < positions.length; i++) if (!Number.isFinite(positions[i])) unplaced.add(Math.floor(i / 3));
  if (unplaced.size === 0) return;
  let placed = 0;
  while (unplaced.has(placed)) placed++;
  for (const vertex of unplaced) for (let k = 0; k < 3; k++) positions[vertex * 3 + k] = positions[placed * 3 + k] ?? 0;
  for (let i = 0; i < indices.length; i += 3)
    if (indices.subarray(i, i + 3).some((vertex) => unplaced.has(vertex))) indices.fill(indices[i], i, i + 3);
}

function firstIndexOf({ drawRange }: BufferGeometryLike): number {
  return Math.max(drawRange?.start ?? 0, 0);
}

/** The indices within its draw range. */
export function drawnIndices(geometry: BufferGeometryLike): { first: number; end: number } {
  const { position } = geometry.attributes as Attributes;
  const { index, drawRange = { start: 0, count: Infinity } } = geometry;
  const end = position ? Math.min(drawRange.start + drawRange.count, (index ?? position).count) : 0;
  return { first: firstIndexOf(geometry), end };
}

export function readBufferGeometry(method: string, geometry: BufferGeometryLike) {
  const { position, normal, uv, color } = geometry.attributes as Attributes;
  const { index } = geometry;
  const count = position?.count ?? 0;
  const { first, end } = drawnIndices(geometry);
  const indices = new Uint32Array(Math.floor(Math.max(end - first, 0) / 3) * 3);
  const { array } = index?.itemSize === 1 && !index.data ? index : NO_ARRAY;
  if (array instanceof Uint16Array || array instanceof Uint32Array)
    indices.set(array.subarray(first, first + indices.length));
  else for (let i = 0; i < indices.length; i++) indices[i] = index ? index.getX(first + i) : first + i;
  const positions = position ? unpack(method, 'position', position, count, 3) : new Float32Array();
  collapseUnplaced(positions, indices);
  return {
    positions,
    normals: unpackOptional(method, 'normal', normal, count, 3),
    uvs: unpackOptional(method, 'uv', uv, count, 2),
    colors: unpackOptional(method, 'color', color, count, color?.itemSize === 4 ? 4 : 3),
    indices,
    firstTriangle: Math.floor(first / 3),
  };
}

/** The vertices alone, for bounds. */
export function readVertices(method: string, geometry: BufferGeometryLike) {
  const { position } = geometry.attributes as Attributes;
  const positions = position ? unpack(method, 'position', position, position.count, 3) : new Float32Array();
  const indices = new Uint32Array();
  collapseUnplaced(positions, indices);
  return { positions, indices };
}

/** Whether the geometry's index, as it is now, has these corners at that triangle. */
export function hasTriangle(geometry: object, triangle: number, corners: { a: number; b: number; c: number }): boolean {
  const source = geometry as BufferGeometryLike;
  const { index } = source;
  if (!index || !source.attributes) return true;
  const at = triangle * 3 + (firstIndexOf(source) % 3);
  return index.getX(at) === corners.a && index.getX(at + 1) === corners.b && index.getX(at + 2) === corners.c;
}
