/** `BatchedInstancedMesh.from`. */
import { type InstancedMesh, Matrix4, type Mesh, type Object3D } from 'three';
import { options } from '../../arguments.js';
import { wrongType } from '../../engine/errors.js';
import type { BatchedInstanceData } from '../../mesh/bulk.js';
import { type MeshState, STATE } from '../../mesh/MeshState.js';
import type { Level, Part } from '../../models/shapes.js';
import { isBlended } from '../drawing/levels.js';
import { levelsOfObject, partOf } from './objectShapes.js';
import { isAutoLod, localMatrixOf, nameOf, walk } from './sceneObjects.js';
import { modelsOf, type Settings, type SharedCopy } from './ThreeModels.js';

export interface FromOptions {
  /** `source` is a mesh, or an `LOD`, which becomes one instance. `instanceId` is for an `InstancedMesh`. */
  onInstance?: (handle: number, source: Object3D, instanceId?: number) => void;
}

interface Target extends Object3D {
  [STATE]: () => MeshState;
  sortObjects: boolean;
  perObjectFrustumCulled: boolean;
  addInstances(data: BatchedInstanceData): Uint32Array;
  delete(): void;
}

/** An object that gives instances. */
interface Source {
  object: Object3D;
  matrix: Matrix4;
  count: number;
}

/** A character is more than its meshes, and its clips are not in the scene. */
function refuseSkinned(method: string, object: Object3D): void {
  if (!('isSkinnedMesh' in object)) return;
  throw new TypeError(
    `${method}: ${nameOf(object)} is skinned; take it out or hide it first, and give its character to addModel().`,
  );
}

function sourcesUnder(method: string, root: Object3D): Source[] {
  const sources: Source[] = [];
  walk(method, root, (object, matrix) => {
    refuseSkinned(method, object);
    const { isInstancedMesh, count, instanceMatrix } = object as InstancedMesh;
    if (isInstancedMesh && 'isStorageInstancedBufferAttribute' in instanceMatrix)
      throw new TypeError(
        `${method}: ${nameOf(object)} has matrices that only the GPU knows; take it out or hide it first.`,
      );
    if (isAutoLod(object) || 'isMesh' in object)
      sources.push({ object, matrix, count: isInstancedMesh ? Math.min(count, instanceMatrix.count) : 1 });
    return !isAutoLod(object);
  });
  return sources;
}

function meshesIn(method: string, sources: Source[]): Mesh[] {
  const meshes: Mesh[] = [];
  const visit = (object: Object3D, { elements }: Matrix4): boolean => {
    refuseSkinned(method, object);
    // One instance has one distance.
    if (isAutoLod(object) && (elements[12] || elements[13] || elements[14]))
      throw new TypeError(
        `${method}: ${nameOf(object)} is inside an LOD that stands elsewhere; move it out, or hide it first.`,
      );
    if ('isMesh' in object) meshes.push(object as Mesh);
    return true;
  };
  for (const { object } of sources) {
    if (!isAutoLod(object)) meshes.push(object as Mesh);
    else walk(method, object, visit);
  }
  return meshes;
}

/** Gives the target what suits most meshes. A mesh that differs is drawn with settings of its own. */
function takeSettings(target: Target, meshes: Mesh[]): (mesh: Mesh) => Settings {
  target.castShadow = meshes.some(({ castShadow }) => castShadow);
  target.receiveShadow = meshes.some(({ receiveShadow }) => receiveShadow);
  target.sortObjects = meshes.some(({ material }) => isBlended(material));
  target.frustumCulled = target.perObjectFrustumCulled = meshes.every(({ frustumCulled }) => frustumCulled);
  target.renderOrder = meshes.every(({ renderOrder }) => renderOrder === meshes[0].renderOrder)
    ? (meshes[0]?.renderOrder ?? 0)
    : 0;
  if (meshes.length > 0) target.layers.mask = meshes.reduce((mask, { layers }) => mask | layers.mask, 0);
  const keys = ['castShadow', 'receiveShadow', 'renderOrder', 'customDepthMaterial', 'customDistanceMaterial'] as const;
  return (mesh) => {
    const settings: Settings = mesh.layers.mask >>> 0 === target.layers.mask >>> 0 ? {} : { layers: mesh.layers.mask };
    for (const key of keys) if (mesh[key] !== target[key]) Reflect.set(settings, key, mesh[key]);
    return settings;
  };
}

/** Gives equal keys to levels that look the same. */
function keyMaker(): (levels: Level[]) => string {
  const ids = new Map<unknown, number>();
  const idOf = (value: unknown) => ids.get(value) ?? ids.set(value, ids.size).size - 1;
  const ofPart = ({ geometry, material, matrix, settings = {} }: Part) => {
    const materials = Array.isArray(material) ? `[${material.map(idOf)}]` : idOf(material);
    return `${idOf(geometry)} ${materials} ${matrix ?? ''} ${Object.entries(settings).flat().map(idOf)}`;
  };
  return (levels) =>
    levels
      .map(({ parts, distance, hysteresis }) => `${distance} ${hysteresis} ${parts.map(ofPart).join(';')}`)
      .join('|');
}

function addModels(method: string, target: Target, sources: Source[]): number[] {
  const settingsOf = takeSettings(target, meshesIn(method, sources));
  const [keyOf, known, copies] = [keyMaker(), new Map<string, number>(), new Map<object, SharedCopy[]>()];
  return sources.map(({ object }) => {
    const levels = isAutoLod(object)
      ? levelsOfObject(method, object, settingsOf)
      : [{ parts: [partOf(object as Mesh, settingsOf(object as Mesh))], distance: 0, hysteresis: 0 }];
    const key = keyOf(levels);
    const model =
      known.get(key) ??
      modelsOf(target[STATE]()).add(method, { levels, maxDistance: Infinity, name: nameOf(object) }, copies);
    known.set(key, model);
    return model;
  });
}

function checkFinite(method: string, object: Object3D, subject: string, values: number[]): void {
  if (values.every((value) => Number.isFinite(Math.fround(value)))) return;
  throw new RangeError(`${method}: ${nameOf(object)} has a ${subject} that is not finite; mend it, or hide it first.`);
}

function instanceData(method: string, sources: Source[], ofSources: number[], total: number): BatchedInstanceData {
  const hasColors = sources.some(({ object }) => (object as InstancedMesh).instanceColor);
  const [matrices, models] = [new Float32Array(16 * total), new Uint32Array(total)];
  const colors = hasColors ? new Float32Array(3 * total).fill(1) : undefined;
  const placed = new Matrix4();
  let row = 0;
  for (const [number, { object, matrix, count }] of sources.entries()) {
    const { instanceMatrix, instanceColor } = object as Partial<InstancedMesh>;
    for (let i = 0; i < count; i++, row++) {
      const own = instanceMatrix ? placed.fromArray(instanceMatrix.array, 16 * i).premultiply(matrix) : matrix;
      checkFinite(method, object, 'matrix', own.elements);
      own.toArray(matrices, 16 * row);
      models[row] = ofSources[number];
      if (!instanceColor || i >= instanceColor.count) continue;
      const color = [instanceColor.getX(i), instanceColor.getY(i), instanceColor.getZ(i)];
      checkFinite(method, object, 'colour', color);
      colors?.set(color, 3 * row);
    }
  }
  return { matrices, models, colors };
}

function takePlace(target: Object3D, object: Object3D): void {
  const { name, visible, matrixAutoUpdate, matrixWorldAutoUpdate } = object;
  Object.assign(target, { name, visible, matrixAutoUpdate, matrixWorldAutoUpdate, matrixWorldNeedsUpdate: true });
  target.position.copy(object.position);
  target.quaternion.copy(object.quaternion);
  target.scale.copy(object.scale);
  if (object.pivot) target.pivot = object.pivot.clone();
  target.matrix.copy(localMatrixOf(object));
  target.matrixWorld.copy(object.matrixWorld);
}

/** `create` makes an empty mesh with room for that many instances. */
export function fillFromObject<Mesh extends Target>(
  method: string,
  create: (instances: number) => Mesh,
  object: Object3D,
  given: FromOptions = {},
): Mesh {
  if (!object?.isObject3D) throw wrongType(method, 'object', object, 'a THREE.Object3D');
  const { onInstance } = options(method, 'options', given, ['onInstance']);
  if (onInstance !== undefined && typeof onInstance !== 'function')
    throw wrongType(method, 'onInstance', onInstance, 'a function');
  const sources = sourcesUnder(method, object);
  const total = sources.reduce((sum, { count }) => sum + count, 0);
  const target = create(total);
  try {
    takePlace(target, object);
    const handles = target.addInstances(instanceData(method, sources, addModels(method, target, sources), total));
    let row = 0;
    for (const { object: source, count } of onInstance ? sources : []) {
      for (let i = 0; i < count; i++)
        if ('isInstancedMesh' in source) onInstance?.(handles[row++], source, i);
        else onInstance?.(handles[row++], source);
    }
    return target;
  } catch (error) {
    target.delete();
    throw error;
  }
}
