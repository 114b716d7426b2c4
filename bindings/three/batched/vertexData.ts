/** A geometry's attributes in the plain form in which they share buffers. */
import { BufferAttribute, BufferGeometry, IntType, Material } from 'three';
import { outOfRange, wrongType } from '../../engine/errors.js';
import { type AttributeLike, drawnIndices, unpack } from '../../geometry/bufferGeometry.js';
import type { GeometryArrays } from '../../geometry/nativeGeometry.js';
import type { Skin } from '../../models/shapes.js';
import { type AnyAttribute, instancedAttributes } from '../drawing/geometries.js';

/** Of one shared buffer, and so of one geometry. Neither array then passes WebGPU's default limit of 256 MiB. */
export const MOST_VERTICES = 2 ** 24;
export const MOST_INDICES = 2 ** 25;

export interface Values {
  array: Float32Array | Int32Array | Uint32Array;
  itemSize: number;
}

export interface VertexData {
  count: number;
  attributes: ReadonlyMap<string, Values>;
  indices: Uint32Array;
}

/** Refuses what cannot be shared, before any of it is read. `isFlat`: each triangle will get vertices of its own. */
export function checkShareable(method: string, geometry: BufferGeometry, isFlat: boolean): void {
  const { first, end } = drawnIndices(geometry);
  const vertices = isFlat ? end - first : (geometry.attributes.position?.count ?? 0);
  if (vertices > MOST_VERTICES)
    throw outOfRange(method, "the number of a geometry's vertices", vertices, `at most ${MOST_VERTICES}`);
  if (end - first > MOST_INDICES)
    throw outOfRange(method, "the number of a geometry's indices", end - first, `at most ${MOST_INDICES}`);
}

function hasOwnShader(material: object): boolean {
  const { onBeforeCompile } = material as Material;
  return (
    'isShaderMaterial' in material ||
    'isNodeMaterial' in material ||
    onBeforeCompile !== Material.prototype.onBeforeCompile
  );
}

/** Instanced attributes cannot be shared. Those of a glTF file start with `_`, and are left out unless a shader may read them. */
export function checkInstancedAttributes(
  method: string,
  geometry: BufferGeometry,
  materials: (object | null | undefined)[],
): void {
  for (const [name] of instancedAttributes(geometry)) {
    if (name.startsWith('_') && !materials.some((each) => each && hasOwnShader(each))) continue;
    const cure = "a geometry without it, and give instances their values through the mesh's `attributes`";
    throw wrongType(method, "the geometry's instanced attribute", name, cure);
  }
}

/** Integers stay integers where WebGLRenderer would give a shader those. */
function valuesOf(method: string, name: string, attribute: AnyAttribute, count: number): Values {
  const { array, itemSize, normalized } = attribute;
  if (itemSize > 4) throw outOfRange(method, `the itemSize of the geometry's ${name}`, itemSize, 'at most 4');
  const isWide = array instanceof Int32Array || array instanceof Uint32Array;
  if (normalized || !(isWide || Reflect.get(attribute, 'gpuType') === IntType))
    return { array: unpack(method, name, attribute as AttributeLike, count, itemSize), itemSize };
  const values = new (array[Symbol.toStringTag].startsWith('Int') ? Int32Array : Uint32Array)(count * itemSize);
  for (let i = 0; i < values.length; i++) values[i] = attribute.getComponent(Math.floor(i / itemSize), i % itemSize);
  return { array: values, itemSize };
}

function withoutSharedVertices({ attributes, indices }: VertexData): VertexData {
  const expanded = new Map<string, Values>();
  for (const [name, { array, itemSize }] of attributes) {
    const values = new (array.constructor as Float32ArrayConstructor)(indices.length * itemSize);
    for (let i = 0; i < indices.length; i++)
      for (let k = 0; k < itemSize; k++) values[i * itemSize + k] = array[indices[i] * itemSize + k];
    expanded.set(name, { array: values, itemSize });
  }
  return { count: indices.length, attributes: expanded, indices: indices.map((_, i) => i) };
}

function withNormals(data: VertexData): VertexData {
  const geometry = new BufferGeometry()
    .setAttribute('position', new BufferAttribute((data.attributes.get('position') as Values).array, 3))
    .setIndex(new BufferAttribute(data.indices, 1));
  geometry.computeVertexNormals();
  const normals = { array: geometry.attributes.normal.array as Float32Array, itemSize: 3 };
  return { ...data, attributes: new Map(data.attributes).set('normal', normals) };
}

/** `arrays` are those that the engine was given. A geometry without normals gets flat or else smooth ones. */
export function vertexDataOf(
  method: string,
  geometry: BufferGeometry,
  { positions, normals, uvs, colors, indices = new Uint32Array() }: GeometryArrays,
  isFlat: boolean,
  skin: Skin | undefined,
): VertexData {
  const count = positions.length / 3;
  const known = Object.entries({
    position: positions,
    normal: normals,
    uv: uvs,
    color: colors,
    ...(skin && { skinIndex: skin.joints, skinWeight: skin.weights }),
  });
  const skipped = [...known, ...instancedAttributes(geometry)];
  const attributes = new Map<string, Values>();
  for (const [name, array] of known) if (array) attributes.set(name, { array, itemSize: array.length / count });
  for (const [name, attribute] of Object.entries(geometry.attributes)) {
    if (attribute.count > 0 && !skipped.some(([each]) => each === name))
      attributes.set(name, valuesOf(method, name, attribute, count));
  }
  const data = { count, attributes, indices };
  if (indices.length === 0) return { count: 0, attributes: new Map(), indices };
  return normals ? data : withNormals(isFlat ? withoutSharedVertices(data) : data);
}
