/** Gives a node material each part's own place in the world, so that it shows what it would on a plain mesh. */
import { Matrix4 } from 'three';
import {
  cameraViewMatrix,
  highpModelNormalViewMatrix,
  highpModelViewMatrix,
  mat3,
  modelDirection,
  modelNormalMatrix,
  modelPosition,
  modelScale,
  modelViewPosition,
  modelWorldMatrix,
  modelWorldMatrixInverse,
  uniform,
  vec3,
  vec4,
  velocity,
} from 'three/tsl';
import type { Node } from 'three/webgpu';

type Matrix = Node<'mat4'>;

const normalMatrixOf = (matrix: Matrix) => mat3(matrix).inverse().transpose();

/** Pairs of a node that tells where an object is, and the same for a part. `placed` leads from the part to its mesh. */
export function modelOverrides(placed: Matrix): [object, () => object][] {
  // Not `modelWorldMatrix`, which would be overridden in here too.
  const ofMesh = uniform(new Matrix4()).onObjectUpdate(({ object }) => object?.matrixWorld);
  const world = ofMesh.mul(placed);
  const column = (x: number, y: number, z: number, w = 0) => world.mul(vec4(x, y, z, w));
  const origin = column(0, 0, 0, 1);
  const before = Reflect.get(velocity, 'previousModelWorldMatrix') as Matrix;
  const pairs: [object, object][] = [
    [modelWorldMatrix, world],
    [modelWorldMatrixInverse, world.inverse()],
    [modelNormalMatrix, normalMatrixOf(world)],
    [modelPosition, origin.xyz],
    [modelViewPosition, cameraViewMatrix.mul(origin).xyz],
    [modelDirection, column(0, 0, 1).xyz.normalize()],
    [modelScale, vec3(column(1, 0, 0).length(), column(0, 1, 0).length(), column(0, 0, 1).length())],
    [highpModelViewMatrix, (highpModelViewMatrix as Matrix).mul(placed)],
    [highpModelNormalViewMatrix, (highpModelNormalViewMatrix as Node<'mat3'>).mul(normalMatrixOf(placed))],
    [before, before.mul(placed)],
  ];
  return pairs.map(([node, ofPart]) => [node, () => ofPart]);
}
