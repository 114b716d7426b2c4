// An attribute that is assigned to meshes, or shared between them: all of them read and write the same rows.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import * as THREE from 'three';
import { box, ENTRIES, forEachDynamicMesh } from './entries.mjs';
import { at, row, xOf } from './helpers.mjs';

const matrices = (...xs) => new THREE.InstancedBufferAttribute(new Float32Array(xs.flatMap((x) => at(x).elements)), 16);
const places = (mesh) => Array.from({ length: mesh.count }, (_, i) => mesh.getMatrixAt(i, [])[12]);
const hitAt = (mesh, x) =>
  mesh.raycast({ ray: { origin: [x + 0.1, 0.2, 9], direction: [0, 0, -1] } }).map(({ instanceId }) => instanceId);

forEachDynamicMesh(({ create }) => {
  test('an attribute that is filled after its assignment is what every reader sees', () => {
    const readers = {
      getMatrixAt: places,
      getInstanceMatrix: (mesh) => [...mesh.handles()].map((handle) => xOf(mesh, handle)),
      takeInstance: (mesh) => [...mesh.handles()].map((handle) => mesh.takeInstance(handle).matrix[12]),
      clone: (mesh) => places(mesh.clone()),
      serialize: (mesh) => places(create().deserialize(mesh.serialize())),
      addInstance: (mesh) => places(mesh.removeInstance(mesh.addInstance())),
      reserve: (mesh) => places(mesh.reserve(100)),
      updateInstances: (mesh) => places(mesh.updateInstances(null, { scales: Array(9).fill(2) })),
      raycast: (mesh) => [10, 20, 30].filter((x, i) => hitAt(mesh, x)[0] === i),
      querySphere: (mesh) => [10, 20, 30].filter((x) => mesh.querySphere({ center: [x, 0, 0], radius: 1 }).length),
    };
    for (const [name, read] of Object.entries(readers)) {
      const mesh = create({ count: 3, capacity: 3, defragmentThreshold: 0 });
      const attribute = matrices(0, 0, 0);
      mesh.instanceMatrix = attribute;
      hitAt(mesh, 0);
      attribute.array.set(matrices(10, 20, 30).array);
      assert.deepEqual(read(mesh), [10, 20, 30], name);
    }
  });

  test('a removal moves the row as the attribute has it', () => {
    const mesh = create({ count: 3, defragmentThreshold: 0 });
    const attribute = matrices(1, 2, 3);
    mesh.instanceMatrix = attribute;
    attribute.array[2 * 16 + 12] = 30;
    mesh.removeInstance(mesh.handleAt(0));
    assert.deepEqual([places(mesh), attribute.array[12]], [[30, 2], 30]);
  });

  test('a write may follow its needsUpdate, whatever was read in between', async () => {
    for (const between of [() => {}, (mesh) => hitAt(mesh, 0), (mesh) => mesh.getMatrixAt(0, []), setImmediate]) {
      for (const kept of [false, true]) {
        const mesh = create({ count: 2 });
        const array = kept && mesh.instanceMatrix.array;
        hitAt(mesh, 0);
        mesh.instanceMatrix.needsUpdate = true;
        await between(mesh);
        (array || mesh.instanceMatrix.array)[16 + 12] = 40;
        assert.deepEqual([hitAt(mesh, 40), mesh.boundingBox.max.x], [[1], 40.5]);
      }
    }
  });

  test('direct writes outlast many scattered setters', () => {
    for (const assigned of [false, true]) {
      const mesh = create({ count: 2400 });
      if (assigned) mesh.instanceMatrix = matrices(...Array(2400).fill(0));
      const handles = mesh.handles();
      for (let i = 0; i < 2400; i += 2) mesh.instanceMatrix.array[i * 16 + 12] = i;
      for (let i = 1; i < 1200; i += 2) mesh.setMatrixAt(i, at(i));
      const later = Array.from({ length: 600 }, (_, i) => 1201 + i * 2);
      mesh.updateInstances(
        later.map((i) => handles[i]),
        { matrices: later.flatMap((i) => at(i).elements) },
      );
      mesh.instanceMatrix.needsUpdate = true;
      assert.deepEqual(places(mesh), [...Array(2400).keys()]);
    }
  });

  function sharing() {
    const [a, b, c] = [0, 1, 2].map(() => create({ count: 3, capacity: 3 }));
    b.instanceMatrix = a.instanceMatrix;
    c.instanceMatrix = b.instanceMatrix;
    for (const [i, mesh] of [a, b, c].entries()) mesh.setMatrixAt(i, at(10 + i * 10));
    return [a, b, c];
  }

  test('meshes that share an attribute have one set of rows, also once one has grown', () => {
    for (const grown of [0, 1, 2]) {
      const meshes = sharing();
      for (const mesh of meshes) assert.deepEqual([places(mesh), mesh.boundingBox.max.x], [[10, 20, 30], 30.5]);
      meshes[grown].addInstances({ positions: [40, 0, 0, 50, 0, 0] });
      meshes[(grown + 1) % 3].setMatrixAt(0, at(-10));
      for (const mesh of meshes) {
        mesh.count = 5;
        assert.deepEqual([places(mesh), hitAt(mesh, 50), mesh.boundingBox.min.x], [[-10, 20, 30, 40, 50], [4], -10.5]);
        assert.equal(mesh.instanceMatrix, meshes[0].instanceMatrix);
      }
    }
  });

  test('a mesh that shares its rows loses none by shrinking', () => {
    const [a] = sharing();
    a.count = 1;
    assert.equal(a.shrinkToFit().boundingBox.max.x, 10.5);
    a.count = 3;
    assert.equal(a.boundingBox.max.x, 30.5);
  });

  test('clearing, loading into or deleting one of them leaves the others whole', () => {
    const empty = create().serialize();
    const ends = [
      (mesh) => mesh.clearInstances().addInstance(),
      (mesh) => mesh.deserialize(empty),
      (mesh) => mesh.delete(),
    ];
    for (const end of ends) {
      for (const which of [0, 1, 2]) {
        const meshes = sharing();
        end(meshes.splice(which, 1)[0]);
        // This takes any memory that has been freed.
        create({ count: 3, capacity: 3 });
        meshes[0].setMatrixAt(1, at(21));
        for (const mesh of meshes) assert.deepEqual(places(mesh), [10, 21, 30]);
      }
    }
  });

  test('an array that was kept before the attribute was shared is still its array', () => {
    const [a, b] = [create({ count: 1 }), create({ count: 1 })];
    const { array } = a.instanceMatrix;
    b.instanceMatrix = a.instanceMatrix;
    array[12] = 7;
    assert.deepEqual([places(a), places(b)], [[7], [7]]);
    a.delete();
    create({ count: 64 });
    assert.deepEqual(places(b), [7]);
  });

  test('an attribute keeps its rows when the mesh gets another, so it can be put back or swapped', () => {
    const [a, b] = [1, 2].map((x) => create({ count: 1 }).setMatrixAt(0, at(x)).setColorAt(0, [x, 0, 0]));
    const { instanceMatrix, instanceColor } = a;
    Object.assign(a, { instanceMatrix: matrices(9), instanceColor: null });
    Object.assign(a, { instanceMatrix, instanceColor });
    [a.instanceMatrix, b.instanceMatrix] = [b.instanceMatrix, a.instanceMatrix];
    assert.deepEqual([places(a), places(b), a.getColorAt(0, [])], [[2], [1], [1, 0, 0]]);
  });

  test('an attribute that was kept before a growth shows the rows after it', () => {
    const mesh = create({ capacity: 1 });
    const { instanceMatrix } = mesh;
    mesh.addInstances({ positions: row(5) });
    instanceMatrix.array[4 * 16 + 12] = 44;
    instanceMatrix.needsUpdate = true;
    assert.deepEqual([mesh.instanceMatrix === instanceMatrix, hitAt(mesh, 44)], [true, [4]]);
  });

  test('a kept array of matrices outlasts the assignment of longer colours', () => {
    const mesh = create({ count: 1, capacity: 1 });
    const { array } = mesh.instanceMatrix;
    mesh.instanceColor = new THREE.InstancedBufferAttribute(new Float32Array(30), 3);
    array[12] = 6;
    assert.deepEqual(places(mesh), [6]);
  });

  test('direct writes outlast a growth that comes before their needsUpdate', () => {
    const mesh = create({ count: 1 });
    hitAt(mesh, 0);
    mesh.instanceMatrix.array[12] = 6;
    mesh.reserve(500).instanceMatrix.needsUpdate = true;
    assert.equal(mesh.boundingSphere.center.x, 6);
  });

  test('colours that are longer than the matrices leave both linked, with one resize after the work', () => {
    const mesh = create({ count: 2, capacity: 2 });
    const [matrix, color] = [matrices(1, 2), new THREE.InstancedBufferAttribute(new Float32Array(30).fill(0.5), 3)];
    const heard = [];
    mesh.instanceMatrix = matrix;
    mesh.addEventListener('resize', ({ capacity }) => heard.push([capacity, mesh.getColorAt(9, [])[0]]));
    mesh.instanceColor = color;
    mesh.setMatrixAt(0, at(5)).setColorAt(1, [1, 0, 0]);
    matrix.array[16 + 12] = 6;
    assert.deepEqual([heard, matrix.array[12], color.array[3], places(mesh)], [[[10, 0.5]], 5, 1, [5, 6]]);
  });
});

test('a mesh of each entry can share one attribute', () => {
  const [a, b] = ENTRIES.map((entry) => new entry.DynamicInstancedMesh(box, entry.material(), 2));
  b.instanceMatrix = a.instanceMatrix;
  a.setMatrixAt(0, at(1));
  b.setMatrixAt(1, at(2));
  assert.deepEqual([places(a), places(b), b.instanceMatrix.isInstancedBufferAttribute], [[1, 2], [1, 2], true]);
});
