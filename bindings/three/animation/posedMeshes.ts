/** Stock objects in an instance's present pose. */
import { Bone, type BufferGeometry, type Material, Matrix4, Skeleton, SkinnedMesh } from 'three';
import { MYR_AFFINE_FLOATS } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { threeEngine } from '../engine.js';
import { modelOf, rigOf } from './playback.js';

/** None if its model has no bones. */
export function jointsNow(method: string, state: MeshState, handle: number): Matrix4[] {
  const engine = threeEngine();
  const length = rigOf(state, modelOf(method, state, handle))?.jointCount;
  if (!length) return [];
  try {
    const address = engine.temporary(method, length * MYR_AFFINE_FLOATS, 4);
    engine.check(method, engine.c._myr_pool_get_joints(state.currentPool(method), handle, address));
    const rows = new Float32Array(engine.heap().buffer, address, length * MYR_AFFINE_FLOATS);
    return Array.from({ length }, (_, i) =>
      new Matrix4()
        .fromArray([...rows.subarray(i * MYR_AFFINE_FLOATS, (i + 1) * MYR_AFFINE_FLOATS), 0, 0, 0, 1])
        .transpose(),
    );
  } finally {
    engine.freeTemporaries();
  }
}

/** Its bones all stand at its origin, and the pose is in their inverses, which unlike transforms can hold any matrix. */
export function skinnedMeshIn(joints: Matrix4[], geometry: BufferGeometry, material: Material): SkinnedMesh {
  const mesh = new SkinnedMesh(geometry, material);
  const bones = joints.map(() => new Bone());
  const top = new Bone().add(...bones);
  mesh.add(top).bind(new Skeleton([...bones, top], [...joints, new Matrix4()]), new Matrix4());
  return mesh;
}
