import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { forEachDynamicMesh, forEachMesh } from './entries.mjs';
import { assertClose, assertRefused, at, colorOf, floats, matrixOf, row } from './helpers.mjs';

function transforms(random, count) {
  const make = (one) => floats(Array.from({ length: count }, one).flat());
  return {
    positions: make(() => random.vector(-9, 9)),
    quaternions: make(random.quaternion),
    scales: make(() => random.vector(0.5, 2)),
  };
}

/** By three.js. */
function composed({ positions, quaternions, scales }, i) {
  const vector = (values, otherwise) =>
    values ? new THREE.Vector3().fromArray(values, i * 3) : new THREE.Vector3().setScalar(otherwise);
  const rotation = quaternions ? new THREE.Quaternion().fromArray(quaternions, i * 4) : new THREE.Quaternion();
  return new THREE.Matrix4().compose(vector(positions, 0), rotation, vector(scales, 1)).elements;
}

function assertComposed(mesh, handles, parts) {
  for (const [i, handle] of handles.entries()) assertClose(matrixOf(mesh, handle), composed(parts, i));
}

const subsets = (parts) =>
  [1, 2, 3, 4, 5, 6, 7].map((bits) => Object.fromEntries(Object.entries(parts).filter((_, i) => (bits >> i) & 1)));

forEachMesh(({ create }) => {
  test('positions, quaternions and scales compose as in three.js, at every length and with any left out', () => {
    for (const count of [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 63, 64, 1023, 1024, 1025, 2051, 16384, 16387]) {
      const all = transforms(seeded(count), count);
      for (const parts of count < 10 ? subsets(all) : [all]) {
        const mesh = create();
        const handles = mesh.addInstances(parts);
        assert.equal(handles.length, count);
        assertComposed(mesh, handles, parts);
      }
    }
  });

  test('an update keeps the parts that it leaves out', () => {
    const random = seeded(5);
    const before = transforms(random, 37);
    for (const parts of subsets(transforms(random, 37))) {
      const mesh = create();
      const handles = mesh.addInstances({ ...before, colors: row(37) });
      assertComposed(mesh.updateInstances(handles, parts), handles, { ...before, ...parts });
      assert.deepEqual(colorOf(mesh, handles[20]), [20, 0, 0]);
    }
  });

  test('new scales keep the rotation of a mirrored or flattened instance', () => {
    const { quaternions } = transforms(seeded(1), 1);
    for (const [before, after] of [
      [
        [1, -1, 1],
        [2, -3, 4],
      ],
      [
        [1, 1, 0],
        [2, 3, 4],
      ],
    ]) {
      const mesh = create();
      const handles = mesh.addInstances({ quaternions, scales: before });
      assertComposed(mesh.updateInstances(null, { scales: after }), handles, { quaternions, scales: after });
    }
  });

  test('plain arrays, doubles, integers and subarrays at any offset act as a fresh Float32Array does', () => {
    const values = row(3000);
    const offset = (Type, by) => Type.of(...Array(by).fill(9), ...values, 9).subarray(by, -1);
    const expected = create();
    expected.addInstances({ positions: values });
    for (const positions of [
      [...values],
      new Float64Array(values),
      new Int16Array(values),
      offset(Float32Array, 1),
      offset(Float32Array, 2),
      offset(Float64Array, 3),
    ]) {
      const mesh = create();
      mesh.addInstances({ positions });
      assert.deepEqual(mesh.serialize(), expected.serialize());
    }
  });

  test('bad data is refused whole, with the place of the fault', () => {
    const mesh = create({ attributes: { size: { itemSize: 1 } } });
    const handles = mesh.addInstances({ positions: row(2) });
    const spoiled = (value) => Object.assign([...row(2000)], { 5000: value });
    const refusals = [
      [{ positions: spoiled(NaN) }, RangeError, /positions\[5000\] = NaN/],
      [{ positions: spoiled(1e39) }, RangeError, /positions\[5000\] = Infinity/],
      [{ positions: row(2000), colors: spoiled(-Infinity) }, RangeError, /colors\[5000\]/],
      [{ positions: spoiled('3') }, TypeError, /positions\[5000\] is "3"/],
      [{ positions: [1, 2, 3, 4] }, RangeError, /positions is an array of length 4/],
      [{ positions: row(2), scales: row(3) }, RangeError, /scales .* 6 numbers/],
      [{ positions: row(1), matrices: at(1).elements }, TypeError, /one form or the other/],
      [{ positions: row(1), attributes: { sise: [1] } }, RangeError, /"sise".*\(size\)/],
      [{ position: row(1) }, TypeError, /"position"; pass one of .*positions/],
      [{ positions: new BigInt64Array(3) }, TypeError, /positions/],
      [{}, TypeError, /\{matrices\} or \{positions\}/],
    ];
    for (const [data, type, message] of refusals) assertRefused(mesh, () => mesh.addInstances(data), type, message);
    assertRefused(mesh, () => mesh.updateInstances(null, { positions: row(3) }), RangeError, /each of 2 instances/);
    assertRefused(
      mesh,
      () => mesh.updateInstances([handles[0], 5], { scales: row(2) }),
      RangeError,
      /handles\[1\] = 5/,
    );
    assertRefused(
      mesh,
      () => mesh.updateInstances(handles, { scales: row(2), attributes: { size: [1, NaN] } }),
      RangeError,
      /size\[1\] = NaN/,
    );
  });

  test('an update takes a transform that is not finite, and only that instance drops out', () => {
    const mesh = create();
    const handles = mesh.addInstances({ positions: row(9) });
    mesh.updateInstances([handles[8]], { positions: [NaN, 0, 0] });
    assert.deepEqual(
      [mesh.boundingBox.max.x, mesh.querySphere({ center: [0, 0, 0], radius: 99 })],
      [7.5, handles.slice(0, 8)],
    );
  });
});

forEachDynamicMesh(({ create }) => {
  test("a view of the mesh's own array can be added, or written back in another order", () => {
    const mesh = create({ capacity: 3000 });
    const handles = mesh.addInstances({ positions: row(3000) });
    mesh.updateInstances(handles.toReversed(), { matrices: mesh.instanceMatrix.array });
    mesh.addInstances({ matrices: mesh.instanceMatrix.array.subarray(16, 48) });
    const xs = Array.from({ length: mesh.count }, (_, i) => mesh.getMatrixAt(i, [])[12]);
    assert.deepEqual(xs, [...Array.from({ length: 3000 }, (_, i) => 2999 - i), 2998, 2997]);
  });
});
