import { BatchedInstancedMesh, DynamicInstancedMesh, type Subset } from 'myriad-mesh/three/webgpu';
import { attribute } from 'three/tsl';
import {
  type Box3,
  BoxGeometry,
  type InstancedMesh,
  MeshBasicNodeMaterial,
  PerspectiveCamera,
  Scene,
  WebGPURenderer,
} from 'three/webgpu';

const mesh = new DynamicInstancedMesh(new BoxGeometry(), new MeshBasicNodeMaterial(), {
  attributes: { tint: { itemSize: 3 } },
});
mesh.material.colorNode = attribute<'vec3'>('tint', 'vec3');
const stock: InstancedMesh = mesh;
const subset: Subset = mesh.createSubset([mesh.addInstance()], mesh.material);
const bounds: Box3 = mesh.boundsOf(subset.handles());
const scene = new Scene().add(stock, subset, BatchedInstancedMesh.from(new Scene()));
new WebGPURenderer().render(scene, new PerspectiveCamera().translateZ(bounds.max.z));

// @ts-expect-error: the material keeps its own type
mesh.material.roughnessNode = null;
// @ts-expect-error: an opacity is a number
mesh.setInstanceOpacity(0, 'half');
