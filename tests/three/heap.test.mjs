// Memory in a real browser, whose garbage collector is not Node's.
import assert from 'node:assert/strict';
import { drawn, GL } from './harness.mjs';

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
