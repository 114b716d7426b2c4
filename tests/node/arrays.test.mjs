// Direct access through instanceMatrix and instanceColor.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { forEachDynamicMesh } from './entries.mjs';
import { assertRefused, at, row, xOf } from './helpers.mjs';

const near = (mesh, x) =>
  [...mesh.querySphere({ center: [x, 0, 0], radius: 0.1 })].map((handle) => mesh.indexOf(handle));

forEachDynamicMesh(({ create, entry }) => {
  test('a kept array stays good while another mesh grows the heap by 200 MB', () => {
    const mesh = create({ count: 2 });
    const { array } = mesh.instanceMatrix;
    const other = create({ capacity: 3_300_000 });
    array[16 + 12] = 50;
    mesh.instanceMatrix.needsUpdate = true;
    assert.deepEqual(near(mesh, 50), [1]);
    other.delete();
  });

  test('a kept array outlasts loading and copying that leave the capacity as it is', () => {
    const [mesh, source] = [create({ count: 1 }), create({ count: 2 }).setMatrixAt(1, at(9))];
    const { array } = mesh.instanceMatrix;
    for (const replace of [() => mesh.deserialize(source.serialize()), () => mesh.copy(source)]) {
      replace();
      assert.equal(array[16 + 12], 9);
      array[16 + 12] = 30;
      mesh.instanceMatrix.needsUpdate = true;
      assert.deepEqual(near(mesh, 30), [1]);
    }
  });

  test('writes to an array from before a growth harm nothing', () => {
    const mesh = create({ capacity: 100 });
    const { array } = mesh.instanceMatrix;
    mesh.addInstances({ positions: row(200) });
    const neighbours = Array.from({ length: 20 }, () => create({ capacity: 100, count: 100 }));
    const before = [mesh, ...neighbours].map((one) => one.serialize());
    array.fill(NaN);
    assert.deepEqual(
      [mesh, ...neighbours].map((one) => one.serialize()),
      before,
    );
  });

  test('a pending range never hides another write', () => {
    const mesh = create({ count: 3 });
    const { instanceMatrix } = mesh;
    near(mesh, 0);
    instanceMatrix.array[12] = 10;
    instanceMatrix.addUpdateRange(12, 1);
    mesh.setMatrixAt(1, at(20));
    instanceMatrix.needsUpdate = true;
    assert.deepEqual([near(mesh, 10), near(mesh, 20)], [[0], [1]]);

    instanceMatrix.needsUpdate = true;
    instanceMatrix.addUpdateRange(0, 16);
    near(mesh, 0);
    instanceMatrix.array[32 + 12] = 30;
    instanceMatrix.needsUpdate = true;
    assert.deepEqual(near(mesh, 30), [2]);
  });

  test('a loop over the whole array does not bring a hole back', () => {
    const mesh = create({ defragmentThreshold: Infinity });
    mesh.removeInstance(mesh.addInstances({ positions: row(3) })[1]);
    for (let i = 0; i < 3; i++) at(i * 10).toArray(mesh.instanceMatrix.array, i * 16);
    mesh.instanceMatrix.needsUpdate = true;
    assert.deepEqual([mesh.getMatrixAt(1, [])[0], near(mesh, 10), near(mesh, 20)], [0, [], [2]]);
  });

  test('an assigned attribute follows removals, and growth ends the link', () => {
    const mesh = create({ capacity: 0, defragmentThreshold: 0 });
    const attribute = new THREE.InstancedBufferAttribute(
      new Float32Array([1, 2, 3].flatMap((x) => at(x).elements)),
      16,
    );
    mesh.instanceMatrix = attribute;
    mesh.count = 3;
    const last = mesh.handleAt(2);
    mesh.removeInstance(mesh.handleAt(0));
    assert.equal(attribute.array[12], 3);

    mesh.addInstances({ positions: row(5) });
    attribute.array[12] = 77;
    attribute.needsUpdate = true;
    assert.deepEqual([xOf(mesh, last), mesh.instanceMatrix.array.length >= 7 * 16], [3, true]);
  });

  test('an attribute that cannot be followed is refused', () => {
    const mesh = create({ count: 1, maxCapacity: 64 });
    const assign = (value) => () => Object.assign(mesh, { instanceMatrix: value });
    const storage = Object.assign(new THREE.InstancedBufferAttribute(new Float32Array(16), 16), {
      isStorageInstancedBufferAttribute: true,
    });
    if (entry.name === 'myriad-mesh') assertRefused(mesh, assign(storage), TypeError, /storage attribute/);
    assertRefused(mesh, assign(new THREE.InstancedBufferAttribute(new Float32Array(12), 3)), RangeError, /itemSize/);
    assertRefused(
      mesh,
      assign(new THREE.InstancedBufferAttribute(new Float32Array(65 * 16), 16)),
      RangeError,
      /maxCapacity/,
    );
    assertRefused(mesh, assign(null), TypeError, /^instanceMatrix/);
  });
});
