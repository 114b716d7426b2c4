// What addModel refuses, and that memory comes back.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memoryStats } from 'myriad-mesh';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { assertFreed, assertModelsKept, settledBytes } from './batched-helpers.mjs';
import { box, forEachBatchedMesh } from './entries.mjs';
import { at, collectUntil, row } from './helpers.mjs';

const good = () => ({ geometry: new THREE.SphereGeometry(), matrix: at(1) });
const levels = (...changes) => ({ levels: changes.map((change) => ({ shape: [good()], distance: 5, ...change })) });
const broken = () => new THREE.PlaneGeometry().setIndex([0, 1, 99]);

/** It claims to have that many items, and fails the test if one is read. */
function claiming(count, itemSize) {
  const attribute = new THREE.BufferAttribute(new Float32Array(itemSize), itemSize);
  return Object.assign(attribute, { count, getX: () => assert.fail('it was read') });
}

forEachBatchedMesh((kind) => {
  const { entry } = kind;
  // A material of the root entry would have memory of its own.
  const create = () => kind.create({}, null);
  const REFUSALS = [
    [[], TypeError, /shape is undefined/],
    [['box'], TypeError, /shape is "box"/],
    [[[good(), box]], TypeError, /shape\[1\]/],
    [[[good(), null]], TypeError, /shape\[1\]/],
    [[[good(), {}]], TypeError, /shape\[1\]\.geometry/],
    [[[good(), { geometry: box, matrx: at(1) }]], TypeError, /"matrx"/],
    [[[good(), { geometry: box, material: 'red' }]], TypeError, /shape\[1\]\.material/],
    [[[good(), { geometry: box, matrix: 'far' }]], TypeError, /shape\[1\]\.matrix/],
    [[[good(), { geometry: box, matrix: at(NaN) }]], RangeError, /in shape\[1\], matrix\[12\]/],
    [[[good(), { geometry: box, matrix: at(1e39) }]], RangeError, /in shape\[1\], matrix\[12\]/],
    [[[good(), { geometry: broken() }]], RangeError, /in shape\[1\], indices\[2\] = 99/],
    [[box, levels({ shape: broken() })], RangeError, /in levels\[0\]\.shape, indices\[2\] = 99/],
    [[Object.defineProperty(box.clone(), 'boundingSphere', { get: () => Array(-1) })], RangeError, /array length/],
    [[box, { level: [] }], TypeError, /"level"/],
    [[box, { levels: {} }], TypeError, /levels/],
    [[box, { maxDistance: -1 }], RangeError, /maxDistance/],
    [[box, { maxDistance: NaN }], RangeError, /maxDistance/],
    [[box, levels({ distance: undefined })], TypeError, /levels\[0\]\.distance/],
    [[box, levels({}, { distance: -1 })], RangeError, /levels\[1\]\.distance/],
    [[box, levels({}, { distance: NaN })], RangeError, /levels\[1\]\.distance/],
    [[box, levels({ hysteresis: 2 })], RangeError, /levels\[0\]\.hysteresis/],
    [[box, levels({ shape: 7 })], TypeError, /levels\[0\]\.shape/],
    [[box, levels(...Array(16).fill({}))], RangeError, /levels.*at most 15/],
    [[box, { shadow: entry.isThree ? 7 : box }], TypeError, /shadow/],
  ];

  test('a wrong shape or option is refused by its name, and leaves no model or memory behind', async () => {
    const before = await settledBytes();
    const mesh = create();
    for (const [given, type, message] of REFUSALS) {
      const refuse = () => assertModelsKept(mesh, () => mesh.addModel(...given), type, message);
      refuse();
      // The first try may have made room in tables, which stays.
      const { bytesInUse } = memoryStats();
      refuse();
      assert.equal(memoryStats().bytesInUse, bytesInUse, String(message));
    }
    assert.equal(mesh.addModel(box), 2);
    mesh.delete();
    assert.equal(memoryStats().bytesInUse, before);
  });

  test('too many parts are refused before any is read', () => {
    const mesh = create();
    const parts = Object.defineProperty(Array(2 ** 21 + 1), 0, { get: () => assert.fail('it was read') });
    assertModelsKept(mesh, () => mesh.addModel(parts), RangeError, /parts.*at most 2097152/);
    mesh.delete();
  });

  test('too many vertices or indices are refused before any is read', () => {
    const mesh = create();
    const vertices = entry.isThree ? 2 ** 24 : 2 ** 26;
    const large = new THREE.BufferGeometry().setAttribute('position', claiming(vertices + 1, 3));
    const long = new THREE.PlaneGeometry().setIndex(claiming(2 ** 25 + 1, 1));
    assertModelsKept(mesh, () => mesh.addModel(large), RangeError, RegExp(`vertices.*at most ${vertices}`));
    // In the root entry, only memory limits the indices.
    if (entry.isThree) assertModelsKept(mesh, () => mesh.addModel(long), RangeError, /indices.*at most 33554432/);
    mesh.delete();
  });

  test('a mesh that a getter overwrites while a model is added refuses that model', async () => {
    const before = await settledBytes();
    const [mesh, source] = [create(), create()];
    const geometry = new THREE.PlaneGeometry();
    Object.defineProperty(geometry, 'boundingSphere', { get: () => void mesh.copy(source) });
    assert.throws(() => mesh.addModel([good(), { geometry }]), { name: 'TypeError', message: /^addModel: .*copy/ });
    assert.equal(mesh.addModel(box), 2);
    mesh.delete();
    source.delete();
    assert.equal(memoryStats().bytesInUse, before);
  });

  test('the heap stays flat while models stream in and out', async () => {
    await settledBytes();
    const [mesh, random, resident] = [create(), seeded(3), []];
    const ray = new THREE.Raycaster(new THREE.Vector3(0, 9, 0), new THREE.Vector3(0, -1, 0));
    const shapes = [4, 7, 12].map((segments) => new THREE.SphereGeometry(1, segments, segments));
    const stream = (steps) => {
      for (let i = 0; i < steps; i++) {
        const parts = shapes.map((geometry) => ({ geometry, material: entry.material(), matrix: at(0.1) }));
        resident.push(mesh.addModel(parts));
        mesh.addInstances({ model: resident.at(-1), positions: row(20) });
        if (resident.length > 12) mesh.removeModel(...resident.splice(random.below(12), 1));
        if (i % 20 === 19) assert.ok(mesh.raycast(ray, []).length > 0);
      }
    };
    const measure = async () => {
      let turns = 0;
      await collectUntil(() => turns++ > 3);
      return memoryStats().bytesInUse;
    };
    stream(100);
    const early = await measure();
    stream(1000);
    const late = await measure();
    // One model takes over 15 kB.
    assert.ok(late < early + 15_000, `${early} bytes, then ${late}`);
    mesh.delete();
  });

  test('delete frees a mesh and its clone at once, and a dropped one is collected', () =>
    assertFreed(() => {
      const mesh = create();
      mesh.addInstances({ model: mesh.addModel([good(), good()], levels({})), positions: row(100) });
      assert.equal(mesh.querySphere({ center: [0, 0, 0], radius: 1e3 }, { exact: true }).length, 100);
      return mesh;
    }));
});
