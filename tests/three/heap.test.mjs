// Memory in a real browser, whose garbage collector is not Node's.
import assert from 'node:assert/strict';
import { drawn, GL, GPU } from './harness.mjs';

drawn(
  '300 meshes of a million that are disposed of and dropped keep the heap under 1 GiB',
  async ({ DynamicInstancedMesh, box, memoryStats, unlit }) => {
    let made = 0;
    for (; made < 300 && memoryStats().heapBytes < 2 ** 30; made++) {
      new DynamicInstancedMesh(box, unlit, 1_000_000).dispose();
      await new Promise((resolve) => setTimeout(resolve));
    }
    return made;
  },
  (made) => assert.equal(made, 300),
  { on: [GL] },
);

drawn(
  'when a full heap holds only dropped meshes, trying again soon finds room',
  async ({ DynamicInstancedMesh, box, unlit }) => {
    (await import('myriad-mesh/three')).configure({ maxHeapBytes: 2 ** 27 });
    const task = () => new Promise((resolve) => setTimeout(resolve));
    const made = (meshes) => {
      try {
        return meshes.push(new DynamicInstancedMesh(box, unlit, 100_000));
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
      }
    };
    const kept = [];
    while (made(kept)) await task();
    // Collections that are under way end while the meshes are still held.
    await new Promise((resolve) => setTimeout(resolve, 300));
    const held = kept.splice(0).length;
    let tries = 0;
    for (; tries < 40 && !made([]); tries++) await task();
    return { held, tries };
  },
  ({ held, tries }) => assert.ok(held > 15 && tries < 40, `${held} meshes, ${tries} tries`),
  { on: [GL] },
);

drawn(
  'arrays kept from meshes that were drawn and deleted cannot change what another draws',
  async ({ DynamicInstancedMesh, box, draw, same, scattered, stockMesh, unlit }) => {
    const instances = scattered(40).map(({ matrix }) => ({ matrix }));
    const create = () => {
      const mesh = new DynamicInstancedMesh(box, unlit, instances.length);
      for (const [i, { matrix }] of instances.entries()) mesh.setMatrixAt(i, matrix);
      return mesh;
    };
    const kept = [];
    for (const keep of [(array) => array, (array) => array.subarray(16)]) {
      const mesh = create();
      await draw(mesh);
      kept.push(keep(mesh.instanceMatrix.array));
      await draw(mesh);
      mesh.delete();
    }
    const others = [create(), create(), create()];
    for (const array of kept) array.fill(0);
    const expected = await draw(stockMesh(box, unlit, instances));
    for (const mesh of others) same('another mesh', await draw(mesh), expected);
  },
);

drawn(
  "an array that is first read in the middle of WebGPURenderer's draw cannot change another mesh",
  async ({ DynamicInstancedMesh, THREE, box, draw, nodes, sun, unlit }) => {
    sun.castShadow = true;
    sun.shadow.mapSize.set(32, 32);
    const speck = box.clone().scale(0.01, 0.01, 0.01);
    const create = () => new DynamicInstancedMesh(speck, new nodes.MeshLambertNodeMaterial(), 3000);
    const changed = [];
    for (const perObjectFrustumCulled of [false, true]) {
      for (const reader of ['node', 'shadow caster']) {
        const mesh = Object.assign(create(), { perObjectFrustumCulled, receiveShadow: true, renderOrder: -1 });
        const caster = Object.assign(new THREE.Mesh(box, unlit), { castShadow: true });
        const kept = new Set();
        const read = () => kept.add(mesh.instanceMatrix.array) && 1;
        // The shadow map is drawn within the draw of the first object that receives it.
        if (reader === 'node') mesh.material.opacityNode = nodes.TSL.uniform(1).onObjectUpdate(read);
        else caster.onBeforeShadow = read;
        await draw([mesh, caster]);
        mesh.reserve(5000).delete();
        const others = Array.from({ length: 8 }, create);
        for (const array of kept) array.fill(3);
        changed.push(kept.size > 0 && others.filter((other) => other.instanceMatrix.array.includes(3)).length);
      }
    }
    return changed;
  },
  (changed) => assert.deepEqual(changed, [0, 0, 0, 0]),
  { on: [GPU] },
);
