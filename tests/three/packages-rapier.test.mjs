// With the real Rapier engine. It is deterministic, so equal worlds give equal matrices.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before } from 'node:test';
import { build } from 'esbuild';
import { repository } from '../../tools/serve.mjs';
import { drawn, GL, GPU, GPU_NODES } from './harness.mjs';

const read = (path) => readFileSync(join(repository, path), 'utf8');

/** The addon imports the engine from a CDN. The copy imports the same release from this repository's server. */
function copyAddon() {
  const engine = 'tests/three/packages/node_modules/@dimforge/rapier3d-compat';
  const { name, version } = JSON.parse(read(`${engine}/package.json`));
  const addon = read('node_modules/three/examples/jsm/physics/RapierPhysics.js');
  const copy = addon.replace(`https://cdn.jsdelivr.net/npm/${name}@${version}`, `/${engine}`);
  assert.match(copy, /RAPIER_PATH = '\/tests\//, `the addon wants another release of the engine than ${version}`);
  writeFileSync(join(repository, 'build/three/RapierPhysics.js'), copy);
}

before(async () => {
  await build({
    entryPoints: [join(repository, 'tests/three/packages/bodies.jsx')],
    bundle: true,
    format: 'esm',
    jsx: 'automatic',
    external: ['three', 'myriad-mesh'],
    outdir: join(repository, 'build/three'),
  });
  copyAddon();
});

/** Each run has the matrices at its end. They must equal the stock ones, whose lowest box lies on the floor. */
function assertLikeStock({ stock, ...ours }, halfHeight) {
  const lowest = Math.min(...stock.filter((_, i) => i % 16 === 13));
  assert.ok(Math.abs(lowest - (halfHeight - 3)) < 0.02, `the lowest box is at ${lowest}`);
  assert.deepEqual(ours, { plain: stock, culled: stock });
}

drawn(
  '<InstancedRigidBodies> drops the instances of our class as it does stock ones',
  async ({ DynamicInstancedMesh, THREE, anotherStage, same, unlike }) => {
    const { mountBodies } = await import('/build/three/bodies.js');
    const stage = await anotherStage();
    const simulate = async (Mesh, props) => {
      const { state, unmount } = await mountBodies(Mesh, stage, props);
      const pictures = [0.1, 0.6, 1.1, 1.6, 2.1].map((seconds) => {
        state.advance(seconds);
        return stage.snap();
      });
      const mesh = state.scene.getObjectByProperty('isInstancedMesh', true);
      if (mesh.constructor !== Mesh) throw new Error(`The mesh is a ${mesh.constructor.name}.`);
      const matrices = [...mesh.instanceMatrix.array.subarray(0, 16 * mesh.count)];
      unmount();
      return { pictures, matrices };
    };
    const stock = await simulate(THREE.InstancedMesh);
    unlike('the fall', stock.pictures[0], stock.pictures.at(-1));
    const result = { stock: stock.matrices };
    for (const [name, props] of Object.entries({ plain: {}, culled: { perObjectFrustumCulled: true } })) {
      const { pictures, matrices } = await simulate(DynamicInstancedMesh, props);
      for (const [i, picture] of pictures.entries()) same(`${name} ${i}`, picture, stock.pictures[i]);
      result[name] = matrices;
    }
    return result;
  },
  (result) => assertLikeStock(result, 0.5),
  {
    on: [GL, GPU],
    allow: /THREE.Clock: This module has been deprecated|PCFSoftShadowMap has been removed|using deprecated parameters/,
  },
);

drawn(
  'RapierPhysics moves the instances of our class as it does stock ones, for pictures and rays, through growth',
  async ({ THREE, bothClasses, box, draw, same, scattered, stockMesh, unlike }) => {
    const { createPhysics } = await import('../packages/physics.mjs');
    const [instances, material] = [scattered(12, 2.4), new THREE.MeshLambertMaterial()];
    const meshes = {
      stock: stockMesh(box, material, instances),
      plain: bothClasses(box, material, instances)[0],
      culled: Object.assign(bothClasses(box, material, instances)[0], { perObjectFrustumCulled: true }),
    };
    const worlds = [];
    for (const mesh of Object.values(meshes)) {
      mesh.userData.physics = { mass: 1 };
      worlds.push(await createPhysics());
      worlds.at(-1).addScene(mesh);
    }
    const hitsOn = (mesh) =>
      Array.from({ length: 24 }, (_, i) => new THREE.Vector3(i / 4 - 3, -2.5, 20))
        .flatMap((origin) => new THREE.Raycaster(origin, new THREE.Vector3(0, 0, -1)).intersectObject(mesh))
        .map(({ instanceId }) => instanceId);
    let last = await draw(meshes.stock);
    for (const steps of [20, 100]) {
      for (const world of worlds) world.advance(steps);
      const expected = await draw(meshes.stock);
      unlike(`${steps} steps`, expected, last);
      last = expected;
      for (const name of ['plain', 'culled']) {
        same(`${name} after ${steps} steps`, await draw(meshes[name]), expected);
        // Both make the mesh derive data that the next steps outdate. Growth also replaces the array that they write.
        hitsOn(meshes[name]);
        meshes[name].reserve(10 * steps);
      }
    }
    const each = (read) => Object.fromEntries(Object.entries(meshes).map(([name, mesh]) => [name, read(mesh)]));
    return {
      matrices: each((mesh) => [...mesh.instanceMatrix.array.subarray(0, 16 * mesh.count)]),
      hits: each(hitsOn),
    };
  },
  ({ matrices, hits: { stock, ...hits } }) => {
    assertLikeStock(matrices, 0.4);
    assert.ok(stock.length > 10);
    assert.deepEqual(hits, { plain: stock, culled: stock });
  },
  { on: [GL, GPU] },
);

drawn(
  "a batched mesh follows Rapier's bodies by handle, as some are removed",
  async ({ BatchedInstancedMesh, THREE, box, lambert, likePlain, camera, scattered }) => {
    const { createPhysics } = await import('../packages/physics.mjs');
    const physics = await createPhysics();
    const [shapes, material] = [[box, new THREE.SphereGeometry(0.5, 8, 6)], lambert(0xff8060)];
    const plain = new THREE.Group();
    for (const [i, { matrix }] of scattered(12, 2.4).entries()) {
      plain.add(new THREE.Mesh(shapes[i % 2], material));
      plain.children[i].position.setFromMatrixPosition(matrix);
      physics.addMesh(plain.children[i], 1);
    }
    const sources = new Map();
    const mesh = BatchedInstancedMesh.from(plain, { onInstance: (handle, source) => sources.set(handle, source) });
    let unlikeThis;
    for (const steps of [0, 20, 100]) {
      physics.advance(steps);
      const bodies = [...sources.values()].map(({ userData }) => userData.physics.body);
      mesh.updateInstances([...sources.keys()], {
        positions: bodies.map((body) => body.translation()).flatMap(({ x, y, z }) => [x, y, z]),
        quaternions: bodies.map((body) => body.rotation()).flatMap(({ x, y, z, w }) => [x, y, z, w]),
      });
      unlikeThis = await likePlain(`${steps} steps`, plain, { mesh, camera, unlikeThis });
      const [[handle, source]] = sources;
      physics.removeMesh(source.removeFromParent());
      mesh.removeInstance(handle);
      sources.delete(handle);
    }
  },
  undefined,
  { on: [GL, GPU_NODES] },
);
