import {
  BatchedInstancedMesh,
  Camera,
  ChunkedInstancedMesh,
  createRenderer,
  DynamicInstancedMesh,
  Geometry,
  Material,
} from 'myriad-mesh';

const mesh = new DynamicInstancedMesh(Geometry.box(), new Material({ color: 0xff0000 }), { capacity: 8 });
const handle: number = mesh.addInstance();
const matrix: Float32Array = mesh.getInstanceMatrix(handle, new Float32Array(16));
const handles: Uint32Array = new ChunkedInstancedMesh().addInstances({ matrices: matrix, group: 'tile' });
const renderer = await createRenderer({ canvas: document.createElement('canvas'), backend: 'webgl2' });
renderer.render([mesh], Camera.perspective({ fov: 60 }));
mesh.addEventListener('defragment', ({ from, to }) => console.log(from.length, to.length, handles));

const batched = new BatchedInstancedMesh(new Material(), { capacity: 8 });
const model: number = batched.addModel([{ geometry: Geometry.box(), material: new Material(), matrix }], {
  levels: [{ shape: Geometry.plane(), distance: 20 }],
});
batched.updateInstances([batched.addInstance(model, matrix)], { models: batched.models() });
const part: number | undefined = batched.raycast(Camera.perspective().raycaster(0, 0))[0]?.part;
renderer.render([mesh, batched], Camera.perspective({ fov: part ?? 60 }));

// @ts-expect-error: only three.js has shadows
batched.addModel(Geometry.box(), { shadow: null });
// @ts-expect-error: an instance of a batched mesh needs a model
batched.addInstance(matrix);
// @ts-expect-error: a handle is a number
mesh.removeInstance('first');
// @ts-expect-error: there is no such backend
createRenderer({ canvas: document.createElement('canvas'), backend: 'webgl' });
// @ts-expect-error: a chunked mesh has no indices
new ChunkedInstancedMesh().setMatrixAt(0, matrix);
