import { memoryStats } from 'myriad-mesh';
import { DynamicInstancedMesh } from 'myriad-mesh/three';
import { BoxGeometry, MeshBasicMaterial, OrthographicCamera, Scene, WebGLRenderer } from 'three';
import { addInstances, colorsAcross, report } from '../report.js';

report(async () => {
  const mesh = new DynamicInstancedMesh(new BoxGeometry(), new MeshBasicMaterial(), { capacity: 1 });
  const camera = new OrthographicCamera(-4, 4, 4, -4).translateZ(9);
  const renderer = new WebGLRenderer();
  renderer.setSize(64, 64);
  renderer.render(new Scene().add(addInstances(mesh)), camera);
  // The root entry counts this mesh, though it lives in the other entry's engine.
  return { backend: 'webgl2', colors: colorsAcross(renderer.domElement), meshes: memoryStats().meshes };
});
