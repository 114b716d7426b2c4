// `boundsOf`, against the bounding box of a stock mesh of the same instances.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { forEachDynamicMesh, forEachMesh } from './entries.mjs';
import { assertClose, assertRefused, at, awkwardMatrix, placeInWorld, preservingOperations, row } from './helpers.mjs';

const corners = ({ min, max }) => [min.x, min.y, min.z, max.x, max.y, max.z];

function stockBox(geometry, matrices) {
  const stock = new THREE.InstancedMesh(geometry.clone(), undefined, matrices.length);
  for (const [i, matrix] of matrices.entries()) stock.setMatrixAt(i, matrix);
  stock.computeBoundingBox();
  return stock.boundingBox;
}

forEachMesh(({ create, entry }) => {
  test("the box is that of a stock mesh of those instances, hidden or not, in the mesh's own space", () => {
    const random = seeded(2);
    const geometry = new THREE.ConeGeometry(0.5, 2).translate(1, 2, 3);
    let mesh = create({}, geometry);
    placeInWorld(mesh, random);
    const matrices = Array.from({ length: 60 }, () => awkwardMatrix(random, 10));
    const handles = matrices.map((matrix, i) => {
      const handle = mesh.addInstance(matrix);
      mesh.setInstanceVisible(handle, i % 3 > 0);
      return handle;
    });
    for (const [name, operation] of Object.entries({ nothing: (same) => same, ...preservingOperations(create) })) {
      mesh = operation(mesh);
      for (const count of [1, 2, 5, 90]) {
        const chosen = Array.from({ length: count }, () => random.below(60));
        const expected = stockBox(
          geometry,
          chosen.map((i) => matrices[i]),
        );
        assertClose(corners(mesh.boundsOf(chosen.map((i) => handles[i]))), corners(expected), 1e-5, `after ${name}`);
      }
    }
  });

  test('a target is overwritten and returned, and without one each call gives a new box', () => {
    const mesh = create();
    const handles = mesh.addInstances({ positions: row(3) });
    const target = new THREE.Box3().expandByPoint(new THREE.Vector3(99, 99, 99));
    assert.equal(mesh.boundsOf(handles.subarray(1), target), target);
    assert.deepEqual(corners(target), [0.5, -0.5, -0.5, 2.5, 0.5, 0.5]);
    const [first, last] = [0, 2].map((i) => mesh.boundsOf([handles[i]]));
    assert.deepEqual([first.max.x, last.min.x, mesh.boundingBox.min.x], [0.5, 1.5, -0.5]);
    assert.equal(first instanceof THREE.Box3, entry.isThree);
  });

  test('no handles, or only instances that are nowhere, give an empty box', () => {
    const mesh = create();
    const [lost, kept] = mesh.addInstances({ positions: row(2) });
    mesh.updateInstances([lost], { positions: [NaN, 0, 0] });
    for (const handles of [[], [lost]]) assert.deepEqual(corners(mesh.boundsOf(handles)), corners(new THREE.Box3()));
    assert.deepEqual(corners(mesh.boundsOf([lost, kept])), [0.5, -0.5, -0.5, 1.5, 0.5, 0.5]);
  });

  test('the box follows the geometry and its levels, and not a boundingBox assigned to the mesh', () => {
    const mesh = create({}, new THREE.BoxGeometry());
    const handles = [mesh.addInstance(at(3))];
    mesh.boundingBox = new THREE.Box3();
    assert.equal(mesh.boundsOf(handles).max.x, 3.5);
    mesh.geometry.scale(4, 1, 1);
    assert.equal(mesh.boundsOf(handles).max.x, 5);
    assert.equal(mesh.addLevel(new THREE.PlaneGeometry(8, 1), 9).boundsOf(handles).max.x, 7);
  });

  test('a stale handle, an index or a wrong target is refused, and the target stays as it was', () => {
    const mesh = create();
    const [kept, gone] = mesh.addInstances({ positions: row(2) });
    mesh.removeInstance(gone);
    const target = new THREE.Box3();
    assertRefused(
      mesh,
      () => mesh.boundsOf([kept, gone], target),
      RangeError,
      /^boundsOf: handles\[1\] .* was removed/,
    );
    assertRefused(
      mesh,
      () => mesh.boundsOf([0], target),
      RangeError,
      /^boundsOf: handles\[0\] = 0 looks like an index/,
    );
    assertRefused(mesh, () => mesh.boundsOf(kept, target), TypeError, /^boundsOf: handles is \d+; pass a flat array/);
    assertRefused(mesh, () => mesh.boundsOf([kept], { min: target.min }), TypeError, /^boundsOf: target.max/);
    assert.deepEqual(target, new THREE.Box3());
  });
});

forEachDynamicMesh(({ create }) => {
  test('the box follows direct writes and assigned matrices', () => {
    const mesh = create();
    const handles = [mesh.addInstance()];
    assert.equal(mesh.boundsOf(handles).max.x, 0.5);
    mesh.instanceMatrix.array[12] = 4;
    mesh.instanceMatrix.needsUpdate = true;
    assert.equal(mesh.boundsOf(handles).max.x, 4.5);
    mesh.instanceMatrix = new THREE.InstancedBufferAttribute(Float32Array.from(at(6).elements), 16);
    assert.equal(mesh.boundsOf(handles).max.x, 6.5);
    mesh.instanceMatrix.array[12] = 8;
    assert.equal(mesh.boundsOf(handles).max.x, 8.5);
  });
});
