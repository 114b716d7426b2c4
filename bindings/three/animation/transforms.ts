/** Objects' transforms relative to their parents. */
import { Matrix4, Object3D } from 'three';
import { localMatrixOf } from '../batched/sceneObjects.js';

/** Also of an object whose world matrix is set directly, as physics engines do. */
export function matrixInParent(object: Object3D): Matrix4 {
  if (object.matrixWorldAutoUpdate) return localMatrixOf(object);
  return (object.parent?.matrixWorld.clone().invert() ?? new Matrix4()).multiply(object.matrixWorld);
}

/** Whether it stands where its position, rotation and scale say. */
export function followsTransform(object: Object3D): boolean {
  return object.matrixAutoUpdate && object.matrixWorldAutoUpdate;
}

/** A plain object with the same transform, which can be moved without touching the caller's. */
export function standInFor(object: Object3D): Object3D {
  const standIn = new Object3D();
  if (!followsTransform(object)) {
    matrixInParent(object).decompose(standIn.position, standIn.quaternion, standIn.scale);
    return standIn;
  }
  standIn.position.copy(object.position);
  standIn.rotation.copy(object.rotation);
  // Copying the quaternion would replace angles that a track may go by with others for the same turn.
  if (!standIn.quaternion.equals(object.quaternion)) standIn.quaternion.copy(object.quaternion);
  standIn.scale.copy(object.scale);
  return Object.assign(standIn, { pivot: object.pivot?.clone() });
}

/** As the engine takes it: position, quaternion, scale. */
export function writeTransform(object: Object3D, values: Float32Array, at: number): void {
  const { position, quaternion, scale, pivot } = followsTransform(object) ? object : standInFor(object);
  // Not with `toArray`, which is slow once it has seen several kinds of array.
  values[at] = position.x;
  values[at + 1] = position.y;
  values[at + 2] = position.z;
  values[at + 3] = quaternion.x;
  values[at + 4] = quaternion.y;
  values[at + 5] = quaternion.z;
  values[at + 6] = quaternion.w;
  values[at + 7] = scale.x;
  values[at + 8] = scale.y;
  values[at + 9] = scale.z;
  if (pivot) values.set(localMatrixOf(object).elements.slice(12, 15), at);
}
