// The top of the 4 GiB heap. The ballast is reserved and never written, so it takes no real memory.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memoryStats } from 'myriad-mesh';
import * as THREE from 'three';
import { forEachDynamicMesh, forEachMesh } from './entries.mjs';
import { assertRefused, at, row, xOf } from './helpers.mjs';

/** Takes all the room in the entry's heap, from the largest pieces down to those of `smallest` instances. */
function fillHeap({ DynamicInstancedMesh }, smallest) {
  const ballast = [];
  for (let capacity = 2 ** 22; capacity >= smallest; capacity /= 4) {
    try {
      for (;;) ballast.push(new DynamicInstancedMesh(undefined, undefined, { capacity }));
    } catch (error) {
      assert.match(error.message, /more than the heap has room for/);
    }
  }
  return ballast;
}

/** Frees one large piece after another, and fills it again, until one lies above 2 GiB. */
function leaveOnlyHighRoom(entry) {
  const ballast = [];
  for (let tries = 0; tries < 14; tries++) {
    ballast.push(...fillHeap(entry, 1));
    ballast.shift().delete();
    const probe = new entry.DynamicInstancedMesh(undefined, undefined, 1000);
    ballast.push(probe);
    if (probe.instanceMatrix.array.byteOffset > 2 ** 31) return ballast;
  }
  assert.fail('no room was found above 2 GiB');
}

forEachDynamicMesh(({ create }) => {
  test('a heap that is filled with ever smaller meshes refuses the rest, and all that were made work', () => {
    const made = [];
    const noRoom = { name: 'RangeError', message: /more than the heap has room for/ };
    for (let capacity = 2 ** 24; capacity >= 1; capacity /= 2) {
      assert.throws(() => {
        for (;;) made.push(create({ capacity }));
      }, noRoom);
      assert.throws(() => create({ capacity: 2 ** 24 }), noRoom);
      const { bytesInUse, heapBytes } = memoryStats();
      const reserved = made.reduce((sum, mesh) => sum + mesh.capacity * 68, 0);
      assert.ok(reserved <= bytesInUse && bytesInUse <= heapBytes, `${reserved}, ${bytesInUse}, ${heapBytes} B`);
      if (capacity === 1) assert.ok(reserved > 3.9 * 2 ** 30 && reserved < 4 * 2 ** 30, `${reserved} B`);
    }
    // By index, since there is no room left for a table of handles.
    for (const [i, mesh] of made.entries()) mesh.setMatrixAt(0, at(i));
    for (const [i, mesh] of made.entries()) assert.equal(mesh.getMatrixAt(0, [])[12], i);
    for (const mesh of made) mesh.delete();
  });
});

forEachMesh(({ entry, create, chunked }) => {
  const options = { maxCapacity: 2 ** 24, attributes: { a: { itemSize: 1 } }, ...(chunked && { chunkSize: 4096 }) };

  test('exhausted memory is a clear error that leaves the mesh usable', () => {
    const mesh = create(options);
    const handles = mesh.addInstances({ positions: row(20_000) });
    const large = { positions: row(500_000) };
    const ballast = fillHeap(entry, 2 ** 16);
    const { bytesInUse } = memoryStats();
    assert.throws(() => mesh.reserve(2 ** 24), {
      name: 'RangeError',
      message: /^reserve: .*more than the heap has room for/,
    });
    assert.ok(memoryStats().bytesInUse <= bytesInUse + 2 ** 17);
    ballast.pop().delete();
    assertRefused(mesh, () => mesh.addInstances(large), RangeError, /^addInstances: .*more than the heap has room for/);
    assert.equal(xOf(mesh.setInstanceMatrix(handles[1], at(7)), handles[1]), 7);
    for (const one of ballast) one.delete();
    assert.equal(mesh.addInstances(large).length, 500_000);
    mesh.delete();
  });

  test('everything works at addresses above 2 GiB', () => {
    const ballast = leaveOnlyHighRoom(entry);
    const mesh = create(options, new THREE.BoxGeometry()).addLevel(new THREE.PlaneGeometry(), 5);
    const handles = mesh.addInstances({
      positions: row(5000),
      attributes: { a: row(5000).subarray(0, 5000) },
      ...(chunked && { group: 'high' }),
    });
    const record = mesh.takeInstance(handles[7]);
    mesh
      .restoreInstance(record)
      .removeInstances(handles.subarray(1000, 4000))
      .updateInstances([handles[0]], { positions: [-5, 0, 0] });
    if (!chunked) {
      mesh.instanceMatrix = new THREE.InstancedBufferAttribute(mesh.instanceMatrix.array.slice(), 16);
      mesh.setMatrixAt(1, at(1, 0, 0));
    }
    const copy = mesh.clone().deserialize(mesh.serialize());
    const hits = [];
    copy.raycast(new THREE.Raycaster(new THREE.Vector3(4500.1, 5, 0.2), new THREE.Vector3(0, -1, 0)), hits);
    assert.deepEqual(
      [record.group, copy.boundingBox.min.x, hits.map(({ handle }) => handle)],
      [chunked ? 'high' : undefined, -5.5, [handles[4500]]],
    );
    assert.deepEqual([...copy.querySphere({ center: [7, 0, 0], radius: 0.01 })], [handles[7]]);
    assert.throws(() => copy.setInstanceAttribute(handles[7], 'a', NaN), /a\[0\] = NaN/);
    for (const one of [...ballast, mesh, copy]) one.delete();
  });
});
