import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { needing } from '../support/browsers.mjs';
import { assertSamePicture, BACKENDS, inPage } from './harness.mjs';

const sample = new URL('../../../shared/data/GpuInstancesMetadata.gltf', import.meta.url);

/** Takes a mesh through its life, and compares each step with a stock mesh built from a plain list. */
async function lifeCycle(kit, { backend, className, gltf }) {
  const { THREE, Material, compare, perspective, scatter, seeded, stage, stock } = kit;
  const random = seeded(7);
  let geometry;
  let matrices;
  let camera;
  if (gltf) {
    const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
    const loaded = (await new GLTFLoader().parseAsync(gltf, '')).scene.getObjectByProperty('isInstancedMesh', true);
    geometry = loaded.geometry;
    matrices = Array.from({ length: loaded.count }, (_, i) => loaded.getMatrixAt(i, new THREE.Matrix4()));
    camera = perspective([20, 6, -4], [5.5, 5.5, 5.5]);
  } else {
    const { TeapotGeometry } = await import('three/addons/geometries/TeapotGeometry.js');
    geometry = new TeapotGeometry(0.5, 4);
    matrices = Array.from({ length: 60 }, () => scatter(random, 4));
    camera = perspective([3, 4, 12]);
  }

  const { draw } = await stage(backend, { size: 256 });
  const drawStock = stock({ size: 256 });
  const options = className === 'ChunkedInstancedMesh' ? { chunkSize: 4 } : { capacity: 2 };
  const mesh = new kit[className](geometry, new Material(), { ...options, defragmentThreshold: Infinity });
  const model = new Map();
  const add = (matrix) => {
    const color = new THREE.Color(...random.vector(0.2, 1));
    model.set(mesh.addInstance(matrix, color), { matrix, color });
  };
  const steps = {};
  const check = async (step) => {
    const expected = new THREE.InstancedMesh(geometry, new THREE.MeshLambertMaterial(), model.size);
    for (const [i, { matrix, color }] of [...model.values()].entries())
      expected.setMatrixAt(i, matrix).setColorAt(i, color);
    steps[step] = compare(await draw(mesh, camera), drawStock(expected, camera));
  };

  const half = matrices.length / 2;
  matrices.slice(0, half).forEach(add);
  await check('half');
  matrices.slice(half).forEach(add);
  await check('grown');
  for (const handle of [...model.keys()].filter((_, i) => i % 2 === 0)) {
    mesh.removeInstance(handle);
    model.delete(handle);
  }
  await check('with holes');
  add(matrices[0]);
  await check('a hole reused');
  if (mesh.defragment() === 0) throw new Error('Nothing was moved.');
  await check('defragmented');
  mesh.shrinkToFit();
  await check('shrunk');
  return steps;
}

for (const backend of BACKENDS) {
  for (const className of ['DynamicInstancedMesh', 'ChunkedInstancedMesh']) {
    const verify = async (gltf) => {
      const steps = await inPage(lifeCycle, { backend, className, gltf });
      for (const [label, difference] of Object.entries(steps)) assertSamePicture(difference, { label });
    };
    const steps = `through growth, removal and defragmenting (${className}, ${backend})`;
    test(`teapots look as in stock three.js ${steps}`, needing(backend), () => verify());
    test(
      `a glTF file's instances look as in stock three.js ${steps}`,
      existsSync(sample) ? needing(backend) : { skip: 'the sample is absent' },
      () => verify(readFileSync(sample, 'utf8')),
    );
  }
}
