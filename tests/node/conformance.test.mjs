// The same programs on stock THREE.InstancedMesh and on ours must give the same results.
import { test } from 'node:test';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { box, forEachDynamicMesh } from './entries.mjs';
import { assertClose, at, randomMatrix } from './helpers.mjs';

const matrices = (mesh, count = mesh.count) =>
  Array.from({ length: count }, (_, i) => mesh.getMatrixAt(i, new THREE.Matrix4()).elements);
const colors = (mesh) => Array.from({ length: mesh.count }, (_, i) => mesh.getColorAt(i, new THREE.Color()).toArray());

function boxOf(mesh) {
  mesh.computeBoundingBox();
  const { min, max } = mesh.boundingBox;
  return [min.x, min.y, min.z, max.x, max.y, max.z];
}

function hitsFromAbove(mesh, x, z) {
  const hits = [];
  mesh.computeBoundingSphere();
  mesh.raycast(new THREE.Raycaster(new THREE.Vector3(x, 50, z), new THREE.Vector3(0, -1, 0)), hits);
  return hits.map(({ object, handle: _, ...hit }) => ({ ...hit, own: object === mesh }));
}

const programs = {
  'a new mesh holds identity matrices and no colours'(create) {
    const mesh = create(5);
    const { count, isInstancedMesh, visible, frustumCulled, instanceColor, instanceMatrix } = mesh;
    const attribute = [instanceMatrix.itemSize, instanceMatrix.count, [...instanceMatrix.array]];
    return [
      count,
      isInstancedMesh,
      visible,
      frustumCulled,
      instanceColor,
      attribute,
      mesh.geometry === box,
      matrices(mesh),
      colors(mesh),
    ];
  },

  'setters return the mesh, and getters their target'(create) {
    const mesh = create(1);
    const [matrix, color] = [new THREE.Matrix4(), new THREE.Color()];
    return [
      mesh.setMatrixAt(0, matrix) === mesh,
      mesh.setColorAt(0, color) === mesh,
      mesh.getMatrixAt(0, matrix) === matrix,
      mesh.getColorAt(0, color) === color,
    ];
  },

  'the first colour makes the others white'(create) {
    const mesh = create(3).setColorAt(1, new THREE.Color(0x336699));
    return [mesh.instanceColor.itemSize, mesh.instanceColor.count, [...mesh.instanceColor.array], colors(mesh)];
  },

  'setters show in an array that was taken earlier'(create) {
    const mesh = create(2);
    const { array } = mesh.instanceMatrix;
    mesh.setMatrixAt(1, at(1, 2, 3));
    return [[...array], array === mesh.instanceMatrix.array];
  },

  'direct writes are read back, bounded and hit'(create) {
    const mesh = create(3);
    boxOf(mesh);
    mesh.instanceMatrix.setUsage(THREE.DynamicDrawUsage);
    at(7, 0, 0).toArray(mesh.instanceMatrix.array, 32);
    mesh.instanceMatrix.needsUpdate = true;
    return [matrices(mesh), boxOf(mesh), hitsFromAbove(mesh, 7.1, 0.2), mesh.instanceMatrix.usage];
  },

  'computing bounds sees direct writes with no needsUpdate'(create) {
    const mesh = create(2);
    const before = boxOf(mesh);
    mesh.instanceMatrix.array[13] = 9;
    return [before, boxOf(mesh)];
  },

  'the attribute methods write and read'(create) {
    const mesh = create(2).setColorAt(0, new THREE.Color(1, 0, 0));
    mesh.instanceColor.setXYZ(1, 0.25, 0.5, 0.75);
    mesh.instanceMatrix.set(at(4).elements, 16).setComponent(0, 14, -3);
    const { instanceColor } = mesh;
    return [colors(mesh), matrices(mesh), instanceColor.getX(1), instanceColor.getY(1), instanceColor.getZ(1)];
  },

  'lowering and raising the count keeps the rows'(create) {
    const mesh = create(4);
    for (let i = 0; i < 4; i++) mesh.setMatrixAt(i, at(i * 3)).setColorAt(i, new THREE.Color(i / 4, 0, 0));
    mesh.count = 1;
    const lowered = [boxOf(mesh), hitsFromAbove(mesh, 6.1, 0.2), matrices(mesh, 4)];
    mesh.setMatrixAt(2, at(20));
    mesh.count = 3;
    return [lowered, boxOf(mesh), hitsFromAbove(mesh, 20.1, 0.2), matrices(mesh), colors(mesh)];
  },

  'a count of 0 has empty bounds'(create) {
    const mesh = create(3);
    mesh.count = 0;
    mesh.computeBoundingSphere();
    return [boxOf(mesh), mesh.boundingSphere.radius];
  },

  'an assigned attribute is followed, and written through'(create) {
    const mesh = create(2);
    const attribute = new THREE.InstancedBufferAttribute(new Float32Array([...at(1).elements, ...at(2).elements]), 16);
    mesh.instanceMatrix = attribute;
    mesh.instanceColor = new THREE.InstancedBufferAttribute(new Float32Array([1, 0, 0, 0, 1, 0]), 3);
    const assigned = [matrices(mesh), colors(mesh)];
    attribute.array[12] = 5;
    attribute.needsUpdate = true;
    mesh.setMatrixAt(1, at(8));
    const updated = [matrices(mesh), [...attribute.array]];
    mesh.instanceMatrix.array[13] = 6;
    mesh.instanceMatrix.needsUpdate = true;
    return [assigned, updated, matrices(mesh), boxOf(mesh)];
  },

  'two meshes share one instanceMatrix'(create) {
    const [first, second] = [create(2), create(2)];
    second.instanceMatrix = first.instanceMatrix;
    first.setMatrixAt(1, at(3));
    first.instanceMatrix.needsUpdate = true;
    return [matrices(second), boxOf(second)];
  },

  'two meshes share an assigned attribute, and one of them updates it'(create) {
    const [first, second] = [create(2), create(2)];
    const attribute = new THREE.InstancedBufferAttribute(new Float32Array([...at(1).elements, ...at(2).elements]), 16);
    first.instanceMatrix = second.instanceMatrix = attribute;
    first.setMatrixAt(1, at(3));
    first.instanceMatrix.needsUpdate = true;
    return [matrices(second), attribute.version];
  },

  'an attribute may be filled between its assignment and its first use, with no needsUpdate'(create) {
    const mesh = create(2);
    mesh.instanceColor = new THREE.InstancedBufferAttribute(new Float32Array(6), 3);
    mesh.instanceColor.setXYZ(1, 1, 0.5, 0);
    return [hitsFromAbove(mesh, 0.1, 0.2).length, colors(mesh)];
  },

  'colours can be taken away again'(create) {
    const mesh = create(2).setColorAt(0, new THREE.Color(1, 0, 0));
    mesh.instanceColor = null;
    const without = [mesh.instanceColor, colors(mesh)];
    return [without, colors(mesh.setColorAt(1, new THREE.Color(0, 0, 1)))];
  },

  'assigned bounds hold until they are computed again'(create) {
    const mesh = create(1);
    mesh.boundingSphere = new THREE.Sphere(new THREE.Vector3(1, 2, 3), 99);
    mesh.setMatrixAt(0, at(5));
    const held = mesh.boundingSphere.radius;
    mesh.computeBoundingSphere();
    const computed = { ...mesh.boundingSphere.center, radius: mesh.boundingSphere.radius };
    mesh.boundingSphere.radius = 40;
    return [held, computed, mesh.boundingSphere.radius];
  },

  'a clone and a copy are equal and independent'(create) {
    const mesh = create(2)
      .setMatrixAt(1, at(4))
      .setColorAt(0, new THREE.Color(0, 1, 0));
    mesh.frustumCulled = false;
    const copies = [mesh.clone(), create(7).copy(mesh)];
    mesh.setMatrixAt(1, at(9));
    return copies.map((copy) => [copy.count, copy.frustumCulled, copy.geometry === box, matrices(copy), colors(copy)]);
  },

  'dispose tells listeners and leaves the mesh working'(create) {
    const mesh = create(1).setMatrixAt(0, at(2));
    const { array } = mesh.instanceMatrix;
    const events = [];
    mesh.addEventListener('dispose', ({ type, target }) => events.push([type, target === mesh]));
    mesh.dispose();
    return [events, array === mesh.instanceMatrix.array, matrices(mesh), hitsFromAbove(mesh, 2.1, 0.2)];
  },
};

function randomProgram(seed) {
  return (create) => {
    const random = seeded(seed);
    const size = 40;
    const mesh = create(size);
    const steps = [
      () => mesh.setMatrixAt(random.below(size), randomMatrix(random, 3)),
      () => mesh.setColorAt(random.below(size), new THREE.Color(...random.vector(0, 1))),
      () => Object.assign(mesh, { count: 1 + random.below(size) }),
      () => {
        const start = random.below(size) * 16;
        randomMatrix(random, 3).toArray(mesh.instanceMatrix.array, start);
        if (random() < 0.5) mesh.instanceMatrix.addUpdateRange(start, 16);
        mesh.instanceMatrix.needsUpdate = true;
      },
    ];
    return Array.from({ length: 150 }, () => {
      random.pick(steps)();
      return [
        matrices(mesh, size),
        colors(mesh),
        boxOf(mesh),
        hitsFromAbove(mesh, random.between(-2, 2), random.between(-2, 2)),
      ];
    });
  };
}

for (const seed of [1, 2, 3])
  programs[`random edits give the rows, bounds and hits of a stock mesh (seed ${seed})`] = randomProgram(seed);

forEachDynamicMesh(({ entry, Class }) => {
  for (const [name, program] of Object.entries(programs)) {
    test(name, () => {
      const expected = program((count) => new THREE.InstancedMesh(box, new THREE.MeshBasicMaterial(), count));
      assertClose(
        program((count) => new Class(box, entry.material(), count)),
        expected,
      );
    });
  }
});
