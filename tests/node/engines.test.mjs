// Each entry has an engine and a heap of its own, which only `memoryStats` shows.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as root from 'myriad-mesh';
import * as dropIn from 'myriad-mesh/three';
import { box } from './entries.mjs';
import { at, colorOf, row, xOf } from './helpers.mjs';

// It comes first, to see each engine start.
test('memoryStats counts both engines', () => {
  const stats = [root.memoryStats()];
  const meshes = [dropIn, root].map((entry) => {
    const mesh = new entry.DynamicInstancedMesh(box, undefined, 100_000);

    stats.push(root.memoryStats());
    return mesh;
  });
  assert.deepEqual(
    stats.map(({ meshes }) => meshes),
    [0, 1, 2],
  );
  for (const i of [1, 2]) {
    for (const figure of ['bytesInUse', 'heapBytes']) assert.ok(stats[i][figure] - stats[i - 1][figure] > 6_400_000);
  }
  for (const mesh of meshes) mesh.delete();
  assert.ok(root.memoryStats().bytesInUse < 10_000);
  assert.equal(root.memoryStats().meshes, 0);
});

test('meshes of the two entries take turns with one geometry and the same arrays', () => {
  const meshes = [root, dropIn].map((entry) => new entry.DynamicInstancedMesh(box));
  const positions = row(3000);
  const handles = meshes.map((mesh) => mesh.addInstances({ positions }));
  for (let i = 0; i < 3000; i++) for (const [k, mesh] of meshes.entries()) mesh.setMatrixAt(i, at(i * (k + 2)));
  assert.deepEqual(
    meshes.map((mesh, k) => [xOf(mesh, handles[k][10]), mesh.boundingBox.max.x]),
    [
      [20, 2999 * 2 + 0.5],
      [30, 2999 * 3 + 0.5],
    ],
  );
});

test("one entry's matrices, snapshots and records go into the other's meshes", () => {
  for (const [from, to] of [
    [root, dropIn],
    [dropIn, root],
  ]) {
    const source = new from.DynamicInstancedMesh(box);
    const handles = source.addInstances({ positions: row(50), colors: row(50) });
    const filled = new to.DynamicInstancedMesh(box);
    const added = filled.addInstances({ matrices: source.instanceMatrix.array.subarray(0, 50 * 16) });
    assert.equal(xOf(filled, added[49]), 49);

    const loaded = new to.DynamicInstancedMesh(box);
    loaded.deserialize(source.serialize());
    loaded.takeInstance(handles[7]);
    loaded.restoreInstance(source.takeInstance(handles[7]));
    assert.deepEqual([xOf(loaded, handles[7]), colorOf(loaded, handles[7])], [7, [7, 0, 0]]);
  }
});

test('a mesh of the root entry copies one of the three.js entry', () => {
  const source = new dropIn.DynamicInstancedMesh(box, undefined, { attributes: { heat: { itemSize: 1 } } });
  const handles = source.addInstances({ positions: row(50), attributes: { heat: new Array(50).fill(3) } });
  source.removeInstance(handles[0]);
  const copy = new root.DynamicInstancedMesh().copy(source);
  source.delete();
  assert.deepEqual(
    [
      copy.instanceCount,
      copy.hasInstance(handles[0]),
      xOf(copy, handles[49]),
      copy.getInstanceAttribute(handles[9], 'heat'),
    ],
    [49, false, 49, 3],
  );
});
