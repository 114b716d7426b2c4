/** Walks an object for what a batched mesh can show of it, and refuses the rest. */
import { type InstancedMesh, type LOD, Matrix4, type Mesh, Object3D } from 'three';
import { STATE } from '../../mesh/MeshState.js';
import { callersChildren } from '../drawing/ChildHolder.js';
import { callersHook, HOOKS } from '../drawing/hooks.js';

/** What errors call the object. */
export function nameOf({ type, name, id }: Object3D): string {
  return name ? `the ${type} ${JSON.stringify(name)}` : `the ${type} with id ${id}`;
}

/** By the flag that three.js gives each kind. */
const REFUSED_KINDS = {
  isBatchedMesh: 'is a BatchedMesh',
  isLight: 'is a light',
  isSprite: 'is a sprite',
  isPoints: 'is made of points',
  isLine: 'is made of lines',
  isLineSegments2: 'is made of lines',
  isClippingGroup: 'clips its children',
};

function faultOfMesh(mesh: Mesh): string | undefined {
  const { geometry, material, morphTargetInfluences, morphTexture } = mesh as InstancedMesh;
  if (!geometry?.isBufferGeometry) return 'has a geometry that is not a BufferGeometry';
  if ([material].flat().some((each) => each && !each.isMaterial)) return 'has a material that is not a Material';
  if (morphTexture || morphTargetInfluences?.some((weight) => weight !== 0)) return 'is morphed';
  if ('isInstancedBufferGeometry' in geometry || (!('isInstancedMesh' in mesh) && mesh.count > 1))
    return 'is instanced by its shader';
  if ([material].flat().some((each) => each && 'isRawShaderMaterial' in each)) return 'has a RawShaderMaterial';
  const hook = HOOKS.find((name) => callersHook(mesh, name));
  return hook && `has an ${hook} of its own`;
}

function faultOf(object: Object3D): string | undefined {
  const kind = Object.entries(REFUSED_KINDS).find(([flag]) => Reflect.get(object, flag));
  if (kind) return kind[1];
  if (STATE in object || 'setHandles' in object) return 'is a mesh or a subset of this library';
  if ('isGroup' in object && object.renderOrder !== 0) return 'has a renderOrder for its children';
  return 'isMesh' in object ? faultOfMesh(object as Mesh) : undefined;
}

export function localMatrixOf(object: Object3D): Matrix4 {
  if (!object.matrixAutoUpdate) return object.matrix;
  // Not on the object itself, which stays as it is.
  const placed = Object.create(object, { matrix: { value: new Matrix4() } });
  Object3D.prototype.updateMatrix.call(placed);
  return placed.matrix;
}

/** Its place in the space that `ofParent` leads to. `toSpace` leads there from the world. */
function placeOf(object: Object3D, ofParent: Matrix4, toSpace: () => Matrix4): Matrix4 {
  if (!object.matrixWorldAutoUpdate) return toSpace().multiply(object.matrixWorld);
  return new Matrix4().multiplyMatrices(ofParent, localMatrixOf(object));
}

function worldMatrixOf(object: Object3D | null): Matrix4 {
  return object ? placeOf(object, worldMatrixOf(object.parent), () => new Matrix4()) : new Matrix4();
}

/** An `LOD` that chooses its levels by itself. */
export function isAutoLod(object: Object3D): object is LOD {
  return 'isLOD' in object && (object as LOD).autoUpdate && (object as LOD).levels.length > 1;
}

/**
 * Calls `visit` for `root` and each visible object under it, with its matrix relative to `root`. It leaves out the
 * children of those for which `visit` returns false. The levels of an `LOD` count as visible.
 */
export function walk(method: string, root: Object3D, visit: (object: Object3D, matrix: Matrix4) => boolean): void {
  const toRoot = () => worldMatrixOf(root).invert();
  const step = (object: Object3D, matrix: Matrix4): void => {
    const fault = faultOf(object);
    if (fault) {
      throw new TypeError(
        `${method}: ${nameOf(object)} ${fault}, which a BatchedInstancedMesh cannot reproduce; take it out or hide it first.`,
      );
    }
    if (!visit(object, matrix)) return;
    const levels = isAutoLod(object) ? object.levels.map((level) => level.object) : [];
    for (const child of callersChildren(object))
      if (child.visible || levels.includes(child)) step(child, placeOf(child, matrix, toRoot));
  };
  step(root, new Matrix4());
}
