// With the real drei and troika.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { before } from 'node:test';
import { build } from 'esbuild';
import { repository } from '../../tools/serve.mjs';
import { drawn, GL, GPU } from './harness.mjs';

/** react-three-fiber and drei cause these by themselves. */
const OWN_WARNINGS =
  /THREE.Clock: This module has been deprecated|PCFSoftShadowMap has been removed|MeshSurfaceSampler: Converting/;

/** Makes troika's class extend ours, as changing its import would. */
const onOurMesh = {
  name: 'on-our-mesh',
  setup(bundle) {
    bundle.onResolve({ filter: /^three$/ }, ({ importer }) =>
      importer.includes('three-instanced-uniforms-mesh') ? { path: 'three', namespace: 'ours' } : undefined,
    );
    bundle.onLoad({ filter: /./, namespace: 'ours' }, () => ({
      contents: `export { InstancedBufferAttribute, MeshBasicMaterial } from 'three';
        export { DynamicInstancedMesh as InstancedMesh } from 'myriad-mesh/three';`,
    }));
  },
};

before(() =>
  Promise.all(
    Object.entries({ stock: [], ours: [onOurMesh] }).map(([name, plugins]) =>
      build({
        entryPoints: [join(repository, 'tests/three/packages/page.jsx')],
        bundle: true,
        format: 'esm',
        jsx: 'automatic',
        external: ['three', 'myriad-mesh'],
        plugins,
        outfile: join(repository, `build/three/packages-${name}.js`),
      }),
    ),
  ),
);

drawn(
  "troika's InstancedUniformsMesh shows each instance its own values, culled and sorted too",
  async ({ THREE, at, box, draw, same, scattered }) => {
    const instances = [{ matrix: at(50), color: new THREE.Color() }, ...scattered(20, 5)];
    const [ours, stock] = await Promise.all(
      ['ours', 'stock'].map(async (name) => {
        const { InstancedUniformsMesh } = await import(`/build/three/packages-${name}.js`);
        const mesh = new InstancedUniformsMesh(box, new THREE.MeshLambertMaterial(), instances.length);
        for (const [i, { matrix }] of instances.entries()) mesh.setMatrixAt(i, matrix);
        return mesh;
      }),
    );
    Object.assign(ours, { perObjectFrustumCulled: true, sortObjects: true });
    let pictures;
    for (const uniform of [undefined, 'diffuse', 'emissive']) {
      for (const mesh of uniform ? [ours, stock] : [])
        for (const [i, { color }] of instances.entries())
          mesh.setUniformAt(uniform, i, color.clone().multiplyScalar(0.4));
      pictures = [await draw(ours), await draw(stock)];
      same(`with ${uniform}`, ...pictures);
    }
    return pictures.map((picture) => picture.instances);
  },
  ([ours, stock]) => assert.ok(ours < stock),
  { on: [GL] },
);

drawn(
  "drei's <Sampler> and <Instances> draw the same with our class",
  async ({ DynamicInstancedMesh, THREE, anotherStage, same }) => {
    const { mountDrei } = await import('/build/three/packages-stock.js');
    const { seeded } = await import('../../support/random.mjs');
    const kinds = [];
    for (const name of ['Sampler', 'Instances']) {
      const pictures = [];
      for (const Mesh of [DynamicInstancedMesh, THREE.InstancedMesh]) {
        const stage = await anotherStage();
        const update = await mountDrei(name, Mesh, stage);
        for (const shift of [0, 2]) {
          // The sampler keeps this function. three.js's ids use it too, and differ in number between the classes.
          const random = seeded(1);
          const { random: usual } = Math;
          const callerIn = ({ stack }) => stack.replace(/^Error\n/, '').split('\n')[1];
          Math.random = () => (/Sampler|sample/.test(callerIn(new Error())) ? random() : usual());
          const scene = await update({ shift });
          Math.random = usual;
          stage.renderer.render(scene, stage.camera);
          pictures.push(stage.snap());
          kinds.push(scene.getObjectByProperty('isInstancedMesh', true) instanceof DynamicInstancedMesh);
        }
      }
      for (const i of [0, 1]) same(`${name} ${i}`, pictures[i], pictures[i + 2]);
    }
    return kinds;
  },
  (kinds) => assert.deepEqual(kinds, [true, true, false, false, true, true, false, false]),
  { on: [GL, GPU], allow: OWN_WARNINGS },
);

drawn(
  "drei's <Outlines>, which shares the matrices with a stock mesh of its own, follows the instances of our class",
  async ({ DynamicInstancedMesh, THREE, anotherStage, same, scattered, unlike }) => {
    const { mountDrei } = await import('/build/three/packages-stock.js');
    const stage = await anotherStage();
    const picturesOf = async (Mesh, props) => {
      const update = await mountDrei('Outlines', Mesh, stage);
      const pictures = [];
      for (const [seed, color] of [
        [1, 'red'],
        [2, 'red'],
        [2, 'lime'],
      ]) {
        const scene = await update({ color, ...props });
        const mesh = scene.getObjectByProperty('constructor', Mesh);
        for (const [i, { matrix }] of scattered(12, 5, seed).entries()) mesh.setMatrixAt(i, matrix);
        mesh.instanceMatrix.needsUpdate = true;
        stage.renderer.render(scene, stage.camera);
        pictures.push(stage.snap());
      }
      return pictures;
    };
    const expected = await picturesOf(THREE.InstancedMesh);
    unlike('the colour of the outlines', expected[1], expected[2]);
    for (const perObjectFrustumCulled of [false, true]) {
      const pictures = await picturesOf(DynamicInstancedMesh, { perObjectFrustumCulled });
      for (const [i, picture] of pictures.entries())
        same(`${i}, culled ${perObjectFrustumCulled}`, picture, expected[i]);
    }
  },
  undefined,
  { on: [GL], allow: OWN_WARNINGS },
);

drawn(
  "drei's <Instances> makes our class if it is registered inside <Canvas>, and not if before",
  async ({ DynamicInstancedMesh }) => {
    const { meshOfInstances } = await import('/build/three/packages-stock.js');
    const classes = { InstancedMesh: DynamicInstancedMesh };
    const meshes = [await meshOfInstances({ beforeCanvas: classes }), await meshOfInstances({ inCanvas: classes })];
    return meshes.map((mesh) => mesh.constructor.name);
  },
  (names) => assert.deepEqual(names, ['InstancedMesh', 'DynamicInstancedMesh']),
  { on: [GL], allow: OWN_WARNINGS },
);
