// A heap of a few megabytes that runs out again and again.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { configure } from 'myriad-mesh';
import * as THREE from 'three';
import { soaked } from '../support/soak.mjs';
import { forEachDynamicMesh, forEachMesh } from './entries.mjs';
import { contentsOf } from './helpers.mjs';
import { checkRandomCalls, ROOM_BYTES, withFreeBytes } from './scarce-heap.mjs';

configure({ maxHeapBytes: ROOM_BYTES });

forEachDynamicMesh(({ create }) => {
  test('colours that are refused for lack of room leave the mesh without any, at its old capacity', () => {
    const mesh = create({ capacity: 1, count: 1 });
    const instanceColor = new THREE.InstancedBufferAttribute(new Float32Array(300 * 3).fill(0.5), 3);
    const before = contentsOf(mesh);
    let room = 0;
    for (; withFreeBytes(room, () => Object.assign(mesh, { instanceColor })).error; room += 64)
      assert.deepEqual(contentsOf(mesh), before, `with ${room} B`);
    assert.ok(room > 300 * 80);
    assert.deepEqual([mesh.capacity, mesh.getColorAt(0, [])], [300, [0.5, 0.5, 0.5]]);
    mesh.delete();
  });
});

forEachMesh((kind) => {
  test('in a nearly full heap, each call succeeds or throws a RangeError and changes nothing (soak)', () =>
    checkRandomCalls(kind, soaked(80)));
});
