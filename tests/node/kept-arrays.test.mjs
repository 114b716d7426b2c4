// An array that a program keeps never comes to lie over another mesh's rows, and its memory returns once it is dropped.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memoryStats } from 'myriad-mesh';
import * as THREE from 'three';
import { forEachDynamicMesh } from './entries.mjs';
import { collectUntil, row } from './helpers.mjs';

const ROWS = 1000;

async function bytesAfterCollecting() {
  let turns = 0;
  await collectUntil(() => turns++ > 2);
  return memoryStats().bytesInUse;
}

const ARRAYS = {
  matrices: (mesh) => mesh.instanceMatrix.array,
  'a subarray of the matrices': (mesh) => mesh.instanceMatrix.array.subarray(16, -16),
  'a subarray of a subarray of the colours': (mesh) => mesh.instanceColor.array.subarray(3).subarray(3),
};

forEachDynamicMesh(({ create, entry }) => {
  const filled = (rows = ROWS) => {
    const mesh = create({ capacity: rows });
    mesh.addInstances({ positions: row(rows), colors: row(rows) });
    return mesh;
  };
  const replacedBy = (mesh, source) => {
    mesh.copy(source);
    source.delete();
    return mesh;
  };
  // Each returns the mesh, if that is still held afterwards.
  const events = {
    'delete()': (mesh) => mesh.delete() ?? mesh,
    'garbage collection': () => undefined,
    growth: (mesh) => mesh.reserve(ROWS * 3),
    shrinking: (mesh) => Object.assign(mesh, { count: 10 }).shrinkToFit(),
    'a copy of another size': (mesh) => replacedBy(mesh, filled(10)),
    'a copy of the same size and delete()': (mesh) => replacedBy(mesh, filled()).delete() ?? mesh,
    'new attributes and delete()': (mesh) => {
      mesh.instanceMatrix = new THREE.InstancedBufferAttribute(new Float32Array(ROWS * 16), 16);
      mesh.instanceColor = null;
      return mesh.delete() ?? mesh;
    },
  };

  async function assertHarmless(arrayOf, event) {
    const before = await bytesAfterCollecting();
    // In a function of its own, so that no variable keeps the mesh or the whole array.
    const held = (() => {
      const mesh = filled();
      return { array: arrayOf(mesh), mesh: event(mesh) };
    })();
    const values = held.array.slice();
    await bytesAfterCollecting();

    const others = Array.from({ length: 20 }, () => filled());
    for (const other of others) other.updateInstances(null, { colors: Array(ROWS * 3).fill(0.5) });
    const expected = others[0].serialize();
    assert.deepEqual(held.array.slice(), values);
    held.array.fill(NaN);
    for (const other of others) {
      assert.deepEqual(other.serialize(), expected);
      other.delete();
    }

    held.array = undefined;
    held.mesh?.delete();
    await collectUntil(() => memoryStats().bytesInUse === before);
    assert.equal(memoryStats().bytesInUse, before);
  }

  for (const [eventName, event] of Object.entries(events)) {
    test(`arrays that are kept across ${eventName} are harmless, and freed once dropped`, async () => {
      filled().delete();
      for (const arrayOf of Object.values(ARRAYS)) await assertHarmless(arrayOf, event);
    });
  }

  if (entry.name === 'myriad-mesh/three') {
    test('morph weights that are kept are harmless, and freed once dropped', async () => {
      const weightsOf = (mesh) =>
        mesh.setMorphAt(0, { morphTargetInfluences: [0, 1] }).morphTexture.image.data.subarray(1);
      for (const event of ['delete()', 'garbage collection', 'growth']) await assertHarmless(weightsOf, events[event]);
    });
  }

  test('an array and its subarrays are ordinary ones in every other way', () => {
    const { array } = filled(2).instanceColor;
    const plain = row(2);
    assert.deepEqual(array, plain);
    for (const range of [[], [2], [1, -1], [4, 2], [undefined, 3]])
      assert.deepEqual(array.subarray(...range), plain.subarray(...range));
    assert.deepEqual(Object.keys(array.subarray(4)), ['0', '1']);
    array.subarray(3)[0] = 7;
    assert.equal(array[3], 7);
  });
});
