/** Skinning in a node material. Only the webgpu entry imports this. */
import type { Material } from 'three';
import { mat3, normalLocal, positionLocal, positionPrevious, tangentLocal, vec4 } from 'three/tsl';
import type { Node, NodeMaterial } from 'three/webgpu';
import type { Builder } from '../batched/fetchNodes.js';

/** A `setupPosition` that skins before the material's own steps, such as its `positionNode`, as on a SkinnedMesh. */
export function skinFirst(material: Material, matrix: Node<'mat4'>) {
  return function (this: NodeMaterial, builder: Builder): Node {
    const skin = matrix.toVar();
    positionLocal.assign(skin.mul(vec4(positionLocal, 1)).xyz);
    if (builder.needsPreviousData()) positionPrevious.assign(positionLocal);
    if (builder.geometry?.hasAttribute('normal')) normalLocal.assign(mat3(skin).mul(normalLocal));
    if (builder.geometry?.hasAttribute('tangent')) tangentLocal.assign(mat3(skin).mul(tangentLocal));
    // The renderer copies a material of the older kind, this member included, into a node material.
    const { setupPosition } = ('isNodeMaterial' in material ? material : Object.getPrototypeOf(this)) as NodeMaterial;
    return setupPosition.call(this, builder);
  };
}
