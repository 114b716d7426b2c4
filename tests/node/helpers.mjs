import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import * as THREE from 'three';

export const at = (x, y = 0, z = 0) => new THREE.Matrix4().makeTranslation(x, y, z);

/** As the pool stores them. */
export const floats = (values) => Array.from(values, Math.fround);

export const matrixOf = (mesh, handle) => mesh.getInstanceMatrix(handle, []);
export const colorOf = (mesh, handle) => mesh.getInstanceColor(handle, []);
export const xOf = (mesh, handle) => matrixOf(mesh, handle)[12];
export const sorted = (values) => [...values].sort((a, b) => a - b);

/** Positions at x = 0, 1, 2 and so on. */
export const row = (count) => Float32Array.from({ length: count * 3 }, (_, i) => (i % 3 === 0 ? i / 3 : 0));

export function randomMatrix(random, reach = 10) {
  const position = new THREE.Vector3(...random.vector(-reach, reach));
  const matrix = new THREE.Matrix4().compose(
    position,
    new THREE.Quaternion(...random.quaternion()),
    new THREE.Vector3(...random.vector(0.5, 1.5)),
  );
  return matrix.fromArray(floats(matrix.elements));
}

/** Deep equality in which numbers may differ by `tolerance`, relative to their size above 1. */
export function assertClose(actual, expected, tolerance = 1e-5, path = 'value') {
  if (typeof expected === 'number') {
    const close =
      Object.is(actual, expected) || Math.abs(actual - expected) <= tolerance * Math.max(1, Math.abs(expected));
    assert.ok(close, `${path} is ${actual}, not ${expected}`);
  } else if (typeof expected === 'object' && expected !== null) {
    if (Array.isArray(expected)) assert.equal(actual?.length, expected.length, `${path}.length`);
    for (const key of Object.keys(expected)) {
      if (!/^is[A-Z]/.test(key)) assertClose(actual?.[key], expected[key], tolerance, `${path}.${key}`);
    }
  } else {
    assert.equal(actual, expected, path);
  }
}

/** All that can be seen of a mesh's instances, to show that a failed call changed none of it. */
export function contentsOf(mesh) {
  const { capacity, count, chunkCount, instanceCount } = mesh;
  return { capacity, count, chunkCount, instanceCount, colored: !!mesh.instanceColor, bytes: mesh.serialize() };
}

export function assertRefused(mesh, action, type, message) {
  const before = contentsOf(mesh);
  assert.throws(action, (error) => {
    assert.equal(error.constructor, type, String(error));
    assert.match(error.message, message);
    return true;
  });
  assert.deepEqual(contentsOf(mesh), before);
}

/** Collects garbage until `done()`, which finalisers need a few turns of the event loop for. */
export async function collectUntil(done) {
  for (let turn = 0; turn < 200 && !done(); turn++) {
    globalThis.gc();
    await setTimeout(5);
  }
}

/** Turned and stretched, and by turns also mirrored, sheared, or flattened to a plane. */
export function awkwardMatrix(random, reach, flat = true) {
  const twists = [
    new THREE.Matrix4(),
    new THREE.Matrix4().makeScale(-1, 1, 1),
    new THREE.Matrix4().makeShear(...random.vector(-0.8, 0.8), ...random.vector(-0.4, 0.4)),
    ...(flat ? [new THREE.Matrix4().makeScale(1, 0, 1)] : []),
  ];
  const matrix = randomMatrix(random, reach).multiply(random.pick(twists));
  return matrix.fromArray(floats(matrix.elements));
}

/** Moves, turns and unevenly scales the mesh, and returns its matrix. */
export function placeInWorld(mesh, random) {
  const world = new THREE.Matrix4().compose(
    new THREE.Vector3(400, -70, 30),
    new THREE.Quaternion(...random.quaternion()),
    new THREE.Vector3(2, 0.6, -1.1),
  );
  mesh.matrixWorld.elements = [...world.elements];
  return world;
}

/** Operations that must leave a mesh's instances as they are. Each returns the mesh to go on with. */
export function preservingOperations(create) {
  const addOthers = (mesh) => mesh.addInstances({ positions: row(300) });
  return {
    growth: (mesh) => mesh.removeInstances(addOthers(mesh)),
    defragmenting(mesh) {
      // The instances come back behind the others, so that they must move when those go.
      const records = Array.from(mesh.handles(), (handle) => mesh.takeInstance(handle));
      const others = addOthers(mesh);
      for (const record of records) mesh.restoreInstance(record);
      return mesh.removeInstances(others).shrinkToFit();
    },
    undo(mesh) {
      const records = Array.from(mesh.handles(), (handle) => structuredClone(mesh.takeInstance(handle)));
      for (const record of records.reverse()) mesh.restoreInstance(record);
      return mesh;
    },
    'a snapshot'(mesh) {
      const bytes = mesh.serialize();
      return mesh.clearInstances().deserialize(bytes);
    },
    copy: (mesh) => create({ attributes: { stranger: { itemSize: 3 } } }).copy(mesh),
    clone: (mesh) => mesh.clone(),
    dispose(mesh) {
      mesh.dispose();
      return mesh;
    },
  };
}
