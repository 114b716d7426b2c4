/** Stock objects in an instance's present pose. */
import { Bone, type BufferGeometry, type Material, Matrix4, Skeleton, SkinnedMesh, Uint16BufferAttribute } from 'three';
import { MYR_AFFINE_FLOATS } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { modelOf } from '../../models/withModels.js';
import { threeEngine } from '../engine.js';
import { rigOf } from './playback.js';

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
  const { array, itemSize } = geometry.attributes.skinIndex;
  // As glTF has them.
  if (!(array instanceof Uint16Array)) geometry.setAttribute('skinIndex', new Uint16BufferAttribute(array, itemSize));
  const bones = joints.map(() => new Bone());
  // GLTFExporter takes the first for the root.
  for (const bone of bones.slice(1)) bones[0].add(bone);
  mesh.add(bones[0]).bind(new Skeleton(bones, joints), new Matrix4());
  return mesh;
}
