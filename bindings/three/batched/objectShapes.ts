/** The shapes that the three.js entry takes, an `Object3D` among them. */
import { type BufferGeometry, type InstancedMesh, Matrix4, type Mesh, type Object3D } from 'three';
import { wrongType } from '../../engine/errors.js';
import { withErrorContext } from '../../models/errorContext.js';
import { checkPartCount, type Level, type Part, readParts, type ShapeReader } from '../../models/shapes.js';
import { checkMaterials } from '../arguments.js';
import { isAutoLod, nameOf, walk } from './sceneObjects.js';
import type { Settings } from './ThreeModels.js';

/** The distances at which something is shown. */
interface Span {
  from: number;
  to: number;
}

export interface ObjectPart extends Part {
  /** The mesh that it is, the object that was given as its shape, and its matrix if it is one of an `InstancedMesh`. */
  source?: { mesh: Mesh; top: Object3D; instance: Matrix4 | undefined };
}

export function partOf(mesh: Mesh, settings: Settings, matrix?: Matrix4): Part {
  const { geometry, material } = mesh;
  return { geometry, material, matrix: matrix?.elements, settings, name: nameOf(mesh) };
}

/** A plain mesh has one, with no matrix. The shape has `earlier` parts before these. */
function instancesOf(method: string, mesh: Mesh, earlier: number): (Matrix4 | undefined)[] {
  if (!('isInstancedMesh' in mesh)) return [undefined];
  const { count, instanceMatrix, instanceColor } = mesh as InstancedMesh;
  if (instanceColor)
    throw new TypeError(
      `${method}: ${nameOf(mesh)} has colours by instance, which the parts of one model cannot have.`,
    );
  const length = Math.min(count, instanceMatrix.count);
  withErrorContext(method, nameOf(mesh), () => checkPartCount(method, earlier + length));
  return Array.from({ length }, (_, i) => new Matrix4().fromArray(instanceMatrix.array, 16 * i));
}

/** Each visible mesh is a part. There is a level wherever an `LOD` starts one, with all that is shown from there on. */
export function levelsOfObject(method: string, root: Object3D, settingsOf: (mesh: Mesh) => Settings): Level[] {
  const spans = new Map<Object3D | null, Span>();
  const parts: { part: ObjectPart; span: Span }[] = [];
  const hystereses = new Map([[0, 0]]);
  walk(method, root, (object, matrix) => {
    const span = spans.get(object) ?? spans.get(object.parent) ?? { from: 0, to: Infinity };
    spans.set(object, span);
    const levels = isAutoLod(object) ? object.levels : [];
    for (const [i, { object: shown, distance, hysteresis }] of levels.entries()) {
      const to = levels[i + 1]?.distance ?? Infinity;
      if (i > 0) hystereses.set(distance, hysteresis);
      spans.set(shown, { from: Math.max(i > 0 ? distance : 0, span.from), to: Math.min(to, span.to) });
    }
    if (!('isMesh' in object)) return true;
    const mesh = object as Mesh;
    const settings = settingsOf(mesh);
    for (const instance of instancesOf(method, mesh, parts.length)) {
      const part = partOf(mesh, settings, instance ? matrix.clone().multiply(instance) : matrix);
      parts.push({ part: { ...part, source: { mesh, top: root, instance } }, span });
    }
    return true;
  });
  return [...hystereses]
    .sort(([a], [b]) => a - b)
    .map(([distance, hysteresis]) => ({
      parts: parts.filter(({ span }) => span.from <= distance && distance < span.to).map(({ part }) => part),
      distance,
      hysteresis,
    }));
}

/** Shadows and layers are the batched mesh's. */
function settingsInShape({ renderOrder, customDepthMaterial, customDistanceMaterial }: Mesh): Settings {
  const given = Object.entries({ renderOrder, customDepthMaterial, customDistanceMaterial });
  return Object.fromEntries(given.filter(([, value]) => value));
}

function checkGeometry(method: string, geometry: unknown, subject: string): void {
  if ((geometry as BufferGeometry | undefined)?.isBufferGeometry) return;
  const others = subject.endsWith('.geometry') ? '' : ', an array of parts or a THREE.Object3D';
  throw wrongType(method, subject, geometry, `a THREE.BufferGeometry${others}`);
}

export const READER: ShapeReader = {
  hasShadows: true,
  ownKeys: ['animations'],
  read: (method, subject, shape) =>
    (shape as Object3D | undefined)?.isObject3D
      ? levelsOfObject(method, shape as Object3D, settingsInShape)
      : [readParts(method, subject, shape, checkGeometry, checkMaterials)],
};
