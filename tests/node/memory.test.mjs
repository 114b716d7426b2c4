// Leaks and garbage. Needs --expose-gc.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { getHeapStatistics } from 'node:v8';
import { Geometry, Material, memoryStats } from 'myriad-mesh';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { soaked } from '../support/soak.mjs';
import { forEachDynamicMesh, forEachMesh } from './entries.mjs';
import { at, collectUntil, row, xOf } from './helpers.mjs';

const everywhere = { center: [0, 0, 0], radius: 1e6 };

/** The figures once what earlier tests dropped has been collected, and the shared geometry has its native copy. */
async function baseline(create) {
  const mesh = create();
  mesh.querySphere(everywhere);
  mesh.delete();
  let turns = 0;
  await collectUntil(() => turns++ > 3 && memoryStats().meshes === 0);
  return usage();
}

function usage() {
  const { bytesInUse, meshes } = memoryStats();
  return { bytesInUse, meshes };
}

forEachMesh(({ create, chunked }) => {
  test('delete frees at once all that was never handed out', async () => {
    const before = await baseline(create);
    const mesh = create({ attributes: { a: { itemSize: 4 } } });
    mesh.addInstances({ positions: row(5000), colors: row(5000), ...(chunked && { group: 'a' }) });
    mesh.querySphere(everywhere);
    if (!chunked) {
      mesh.instanceMatrix.needsUpdate = true;
      mesh.instanceColor = new THREE.InstancedBufferAttribute(row(5000), 3);
      mesh.deserialize(mesh.serialize());
    }
    mesh.addInstances({ positions: row(5000) });
    assert.deepEqual([usage().meshes, usage().bytesInUse > before.bytesInUse + 10_000 * 92], [1, true]);
    mesh.delete();
    assert.deepEqual(usage(), before);
  });

  test('5,000 meshes live at once, and are reclaimed when dropped or only disposed of', async () => {
    const before = await baseline(create);
    (() => {
      const meshes = Array.from({ length: 5000 }, () => create());
      const handles = meshes.map((mesh, i) => mesh.addInstance(at(i)));
      for (const [i, mesh] of meshes.entries()) {
        assert.equal(xOf(mesh, handles[i]), i);
        mesh.addEventListener('resize', () => mesh.instanceCount);
        if (i % 3 === 0 && !chunked) mesh.instanceMatrix.array[0] = 2;
        if (i % 2 === 0) mesh.dispose();
      }
      assert.deepEqual([usage().meshes, usage().bytesInUse - before.bytesInUse < 5000 * 12_000], [5000, true]);
    })();
    await collectUntil(() => usage().bytesInUse === before.bytesInUse);
    assert.deepEqual(usage(), before);
  });

  test('a long churn leaves the heap flat (soak)', async () => {
    await baseline(create);
    const random = seeded(1);
    const mesh = create(chunked ? { chunkSize: 256 } : {});
    const handles = mesh.addInstances({ positions: row(2000) });
    const matrix = at(1);
    const churn = (rounds) => {
      for (let i = 0; i < rounds; i++) {
        const victim = random.below(handles.length);
        handles[victim] = mesh.removeInstance(handles[victim]).addInstance(matrix);
        if (i % 50_000 === 0) mesh.querySphere(everywhere);
      }
      return mesh.dispose() ?? memoryStats();
    };
    const early = churn(100_000);
    assert.deepEqual(churn(soaked(5_000_000)), early);
    mesh.delete();
  });

  test('a single add, set or remove makes no garbage', () => {
    const mesh = create({ attributes: { a: { itemSize: 1 } }, ...(chunked && { chunkSize: 4096 }) });
    const [matrix, color] = [at(0.5), new THREE.Color(0.5, 0.25, 0.125)];
    mesh.addInstances({ positions: row(100) });
    const bytesFor = (rounds) => {
      const before = getHeapStatistics().used_heap_size;
      for (let i = 0; i < rounds; i++) {
        const handle = mesh.addInstance(matrix, color);
        mesh
          .setInstanceMatrix(handle, matrix)
          .setInstanceColor(handle, color)
          .setInstanceVisible(handle, false)
          .setInstanceAttribute(handle, 'a', 2);
        if (!chunked) mesh.setMatrixAt(3, matrix).setColorAt(3, color);
        mesh.removeInstance(handle);
      }
      return getHeapStatistics().used_heap_size - before;
    };
    // Until the code is optimised, the interpreter boxes numbers. The smallest object takes 16 bytes.
    let bytes = Infinity;
    for (let attempt = 0; attempt < 300 && bytes > 5000; attempt++) {
      bytesFor(20_000);
      globalThis.gc({ type: 'minor' });
      bytes = Math.abs(bytesFor(5000));
    }
    assert.ok(bytes <= 5000, `${bytes} bytes for 5000 rounds`);
    mesh.delete();
  });
});

forEachDynamicMesh(({ create }) => {
  test('a column that was handed out is freed once its array is collected, and not before', async () => {
    await baseline(create);
    const mesh = create({ capacity: 10_000 });
    const held = { array: mesh.instanceMatrix.array };
    mesh.reserve(10_001);
    let turns = 0;
    await collectUntil(() => turns++ > 3);
    const { bytesInUse } = usage();
    held.array = undefined;
    await collectUntil(() => usage().bytesInUse < bytesInUse);
    assert.equal(bytesInUse - usage().bytesInUse, 10_000 * 64);
    mesh.delete();
  });
});

test('geometries and materials free what they hold when disposed of or dropped', async () => {
  let turns = 0;
  await collectUntil(() => turns++ > 5);
  const before = usage();
  const make = () => [
    Geometry.sphere(),
    new Material({ map: { data: new Uint8Array(64), width: 4, height: 4 }, shader: { glsl: { vertex: '' } } }),
  ];
  for (const made of make()) made.dispose();
  assert.deepEqual(usage(), before);
  make();
  assert.ok(usage().bytesInUse > before.bytesInUse);
  await collectUntil(() => usage().bytesInUse === before.bytesInUse);
  assert.deepEqual(usage(), before);
});
