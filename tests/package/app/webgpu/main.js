import { BatchedInstancedMesh, memoryStats } from 'myriad-mesh/three/webgpu';
import { BoxGeometry, MeshBasicMaterial, OrthographicCamera, Scene, WebGPURenderer } from 'three/webgpu';
import { addInstances, colorsAcross, report } from '../report.js';

// WebGPURenderer draws a batched mesh only if the bundler has kept the nodes that this entry registers.
report(async () => {
  const mesh = new BatchedInstancedMesh(new MeshBasicMaterial(), { capacity: 1 });
  addInstances(mesh, { model: mesh.addModel(new BoxGeometry()) });
  const camera = new OrthographicCamera(-4, 4, 4, -4).translateZ(9);
  const forceWebGL = new URLSearchParams(location.search).get('backend') === 'webgl2';
  const renderer = await new WebGPURenderer({ forceWebGL, alpha: false }).init();
  renderer.setSize(64, 64);
  renderer.render(new Scene().add(mesh), camera);
  const backend = renderer.backend.isWebGPUBackend ? 'webgpu' : 'webgl2';
  return { backend, colors: colorsAcross(renderer.domElement), meshes: memoryStats().meshes };
});
