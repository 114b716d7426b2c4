import { memoryStats } from 'myriad-mesh';
import {
  BatchedInstancedMesh,
  type BatchedIntersection,
  ChunkedInstancedMesh,
  DynamicInstancedMesh,
} from 'myriad-mesh/three';
import { type Subset, DynamicInstancedMesh as WithNodes } from 'myriad-mesh/three/webgpu';
import {
  type Box3,
  BoxGeometry,
  Color,
  type Group,
  type InstancedMesh,
  Matrix4,
  MeshStandardMaterial,
  Raycaster,
  Scene,
} from 'three';

const mesh = new DynamicInstancedMesh(new BoxGeometry(), new MeshStandardMaterial(), 10);
const stock: InstancedMesh = mesh;
const chunked: Group = new ChunkedInstancedMesh(mesh.geometry, mesh.material, { chunkSize: 256 });
const handle: number = mesh.addInstance(new Matrix4(), new Color('red'));
const matrix: Matrix4 = mesh.getInstanceMatrix(handle, new Matrix4());
mesh.material.roughness = mesh.geometry.parameters.width;
mesh.addEventListener('defragment', ({ from }) => console.log(from.length, matrix, memoryStats().meshes));
new Raycaster().intersectObject(new Scene().add(stock, chunked));

const withNodes: DynamicInstancedMesh = new WithNodes();
const subset: Subset = withNodes.setInstanceOpacity(handle, 0.5).createSubset([handle], mesh.material);
const bounds: Box3 = mesh.boundsOf(
  subset.setHandles(mesh.queryBox(mesh.boundsOf([handle]), { exact: true })).handles(),
);
mesh.addLevel(mesh.geometry, bounds.max.x, { material: [mesh.material], castShadow: false }).shadowGeometry = null;
mesh.levels[0]?.geometry.computeVertexNormals();
new Raycaster().firstHitOnly = true;

const names = new Map<number, string>();
const batched = BatchedInstancedMesh.from(chunked, { onInstance: (each, source) => names.set(each, source.name) });
const model: number = batched.addModel(new Scene(), {
  levels: [{ shape: [{ geometry: mesh.geometry, material: [mesh.material], matrix }], distance: 9, shadow: null }],
  shadow: mesh.geometry,
});
const exported: Group = batched.clone().toGroup();
new Scene().add(batched, exported, batched.createSubset(batched.addInstances({ model, positions: [0, 0, 0] })));
const hits = new Raycaster().intersectObject(batched) as BatchedIntersection[];
batched.setInstanceModel(hits[0]?.handle ?? 0, hits[0]?.model ?? model);

// @ts-expect-error: geometry belongs to a model
batched.geometry = mesh.geometry;
// @ts-expect-error: the levels are read-only
mesh.levels.pop();
// @ts-expect-error: the material keeps its own type
mesh.material.shininess = 1;
// @ts-expect-error: a handle is a number
mesh.removeInstance('first');
// @ts-expect-error: a chunked mesh has no indices
new ChunkedInstancedMesh().setMatrixAt(0, matrix);
