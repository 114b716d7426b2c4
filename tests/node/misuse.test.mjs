// Every public member, given the wrong things, on a deleted mesh, and from inside an event.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { chain, skeletonOf } from './animation-helpers.mjs';
import { BOX_MODEL, box, forEachBatchedMesh, forEachMesh } from './entries.mjs';
import { assertRefused, at, contentsOf, row } from './helpers.mjs';

const attributes = { wind: { itemSize: 2 } };
const level = new THREE.PlaneGeometry();
const character = chain();
const JUNK = [
  undefined,
  null,
  NaN,
  -1,
  1.5,
  Infinity,
  2 ** 32,
  7,
  '1',
  true,
  1n,
  Symbol('junk'),
  {},
  [],
  ['a', 'b', 'c'],
  [NaN, 0, 0],
  () => {},
  new DataView(new ArrayBuffer(3)),
];

/** A mesh, and good arguments for each of its methods. */
function setUp({ create, chunked, batched, entry }) {
  const mesh = create({ attributes, maxCapacity: 1000 });
  if (!batched) mesh.addLevel(level, 10);
  const further = batched ? { model: BOX_MODEL } : chunked && { group: 'a' };
  const [handle, taken] = mesh.addInstances({ positions: row(6), ...further });
  const record = mesh.takeInstance(taken);
  const calls = {
    addInstance: [at(1), 0xff0000],
    removeInstance: [handle],
    hasInstance: [handle],
    handles: [],
    addInstances: [{ positions: row(1) }],
    updateInstances: [[handle], { scales: [2, 2, 2] }],
    removeInstances: [[handle]],
    clearInstances: [],
    getInstanceMatrix: [handle, []],
    setInstanceMatrix: [handle, at(2)],
    getInstanceColor: [handle, []],
    setInstanceColor: [handle, [0, 1, 0]],
    getInstanceOpacity: [handle],
    setInstanceOpacity: [handle, 0.5],
    getInstanceVisible: [handle],
    setInstanceVisible: [handle, false],
    getInstanceAttribute: [handle, 'wind', []],
    setInstanceAttribute: [handle, 'wind', [1, 2]],
    addAttribute: ['age', { itemSize: 1 }],
    removeAttribute: ['wind'],
    reserve: [100],
    shrinkToFit: [],
    defragment: [],
    takeInstance: [handle],
    restoreInstance: [record],
    serialize: [],
    deserialize: [mesh.serialize()],
    computeBoundingBox: [],
    computeBoundingSphere: [],
    boundsOf: [[handle], new THREE.Box3()],
    raycast: [new THREE.Raycaster(), []],
    queryBox: [new THREE.Box3(), { exact: true }],
    querySphere: [new THREE.Sphere(), { exact: true }],
    queryFrustum: [new THREE.PerspectiveCamera(), { exact: true }],
    copy: [create()],
    clone: [],
    dispose: [],
  };
  const own = batched ? modelCalls(mesh, handle, entry) : geometryCalls(chunked, handle);
  return { mesh, calls: { ...calls, ...own } };
}

function modelCalls(mesh, handle, { isThree }) {
  const model = mesh.addModel(level);
  return {
    addModel: [[{ geometry: level }], { maxDistance: 5 }],
    removeModel: [BOX_MODEL],
    models: [],
    instancesOf: [BOX_MODEL],
    addInstance: [model, at(1), 0xff0000],
    addInstances: [{ positions: row(1), model }],
    getInstanceModel: [handle],
    setInstanceModel: [handle, model],
    ...(isThree && { toGroup: [], toJSON: [], ...animationCalls(mesh, handle) }),
  };
}

function animationCalls(mesh, handle) {
  mesh.setInstanceModel(handle, mesh.addModel(character.scene, { animations: character.animations }));
  return {
    playInstance: [handle, 'Turn', { fade: 1 }],
    getInstanceAnimation: [handle],
    update: [0.5],
    setInstancePose: [handle, skeletonOf(character.scene)],
    getInstanceBone: [handle, 'Bone0', []],
  };
}

function geometryCalls(chunked, handle) {
  return {
    addLevel: [box, 20, 0.1],
    removeLevel: [level],
    ...(chunked
      ? { removeGroup: ['a'] }
      : {
          getMatrixAt: [0, []],
          setMatrixAt: [0, at(1)],
          getColorAt: [0, []],
          setColorAt: [0, 0],
          indexOf: [handle],
          handleAt: [0],
        }),
  };
}

function defineForAllClasses(kind) {
  const { create, chunked, batched, entry } = kind;
  const names = Object.keys(setUp(kind).calls);

  test('junk in any argument either works, or throws an error that names the method and changes nothing', () => {
    let refused = 0;
    for (const name of names) {
      for (const position of setUp(kind).calls[name].keys()) {
        for (const junk of JUNK) {
          const { mesh, calls } = setUp(kind);
          const before = contentsOf(mesh);
          try {
            mesh[name](
              ...calls[name].with(position, Array.isArray(junk) ? [...junk] : junk?.constructor === Object ? {} : junk),
            );
          } catch (error) {
            assert.ok(
              [TypeError, RangeError].includes(error.constructor) && error.message.startsWith(`${name}: `),
              `${name}, argument ${position}: ${error.stack}`,
            );
            assert.deepEqual(contentsOf(mesh), before);
            refused++;
          }
          mesh.delete();
        }
      }
    }
    assert.ok(refused > 500);
  });

  test('a stale handle is refused by every method that takes one', () => {
    const { mesh, calls } = setUp(kind);
    const [handle] = calls.removeInstance;
    mesh.removeInstance(handle);
    for (const name of names.filter((one) => one !== 'hasInstance' && [calls[one][0]].flat()[0] === handle)) {
      assertRefused(mesh, () => mesh[name](...calls[name]), RangeError, new RegExp(`^${name}: handle.* was removed`));
    }
  });

  test('a deleted mesh says so on any use', () => {
    const { mesh, calls } = setUp(kind);
    assert.equal(mesh.isDeleted(), false);
    mesh[Symbol.dispose]();
    mesh.delete();
    assert.equal(mesh.isDeleted(), true);
    for (const name of names)
      assert.throws(() => mesh[name](...calls[name]), { name: 'TypeError', message: /has been deleted/ }, name);
    for (const name of [
      'instanceCount',
      'capacity',
      'maxCapacity',
      'boundingBox',
      'boundingSphere',
      'maxDistance',
      ...(batched ? [] : ['levels', chunked ? 'chunkCount' : 'count', ...(entry.isThree ? ['shadowGeometry'] : [])]),
    ]) {
      assert.throws(() => mesh[name], /has been deleted/, name);
    }
    assert.throws(() => create().copy(mesh), /has been deleted/);
  });

  test('every method does from inside an event what it does right after one', () => {
    const causes = {
      resize: (mesh) => mesh.reserve(90),
      dispose: (mesh) => mesh.dispose(),
      ...(!chunked && !batched && { defragment: (mesh) => mesh.defragment() }),
    };
    for (const [type, cause] of Object.entries(causes)) {
      for (const name of [...names, 'delete']) {
        const [inside, after] = [setUp(kind), setUp(kind)];
        const call = ({ mesh, calls }) => mesh[name](...(calls[name] ?? []));
        let heard = 0;
        inside.mesh.addEventListener(type, () => heard++ === 0 && call(inside));
        cause(inside.mesh);
        cause(after.mesh);
        call(after);
        assert.ok(heard > 0);
        assert.deepEqual(
          ...[inside, after].map(({ mesh }) => mesh.isDeleted() || contentsOf(mesh)),
          `${name} in ${type}`,
        );
      }
    }
  });
}

forEachBatchedMesh(defineForAllClasses);
forEachMesh(defineForAllClasses);

forEachMesh((kind) => {
  const { create, chunked, Class, entry } = kind;

  test('a CSS colour is refused as a whole, with the forms that a colour may take', () => {
    const { mesh } = setUp(kind);
    for (const css of ['red', '#ff0000'])
      assertRefused(mesh, () => mesh.addInstance(null, css), TypeError, RegExp(`color is "${css}"; .* hex number`));
  });

  test('NaN and infinity are refused by the setters that go by handle', () => {
    const { mesh, calls } = setUp(kind);
    const [handle] = calls.removeInstance;
    assertRefused(mesh, () => mesh.addInstance(at(1e39)), RangeError, /^addInstance: matrix\[12\] = Infinity/);
    assertRefused(mesh, () => mesh.addInstance(at(0), [0, NaN, 0]), RangeError, /color\[1\] = NaN/);
    assertRefused(mesh, () => mesh.setInstanceMatrix(handle, at(NaN)), RangeError, /matrix\[12\] = NaN/);
    assertRefused(mesh, () => mesh.setInstanceColor(handle, 0x1000000), RangeError, /hex colour/);
    assertRefused(
      mesh,
      () => mesh.setInstanceAttribute(handle, 'wind', [0, Infinity]),
      RangeError,
      /wind\[1\] = Infinity/,
    );
    assertRefused(mesh, () => mesh.addLevel(box, NaN), RangeError, /distance/);
    assertRefused(mesh, () => mesh.addLevel(box, 1, 2), RangeError, /hysteresis/);
  });

  test('a listener that throws leaves the call done', () => {
    const mesh = create();
    mesh.addEventListener('resize', () => assert.fail('from the listener'));
    assert.throws(() => mesh.addInstances({ positions: row(100) }), /from the listener/);
    assert.equal(mesh.handles().length, 100);
  });

  test('options past a limit, or of the wrong kind, are refused at once', () => {
    const many = Object.fromEntries(Array.from({ length: 17 }, (_, i) => [`a${i}`, { itemSize: 1 }]));
    const refusals = [
      [{ maxCapacity: 16_777_217 }, RangeError, /maxCapacity/],
      [{ maxCapacity: 0 }, RangeError, /maxCapacity/],
      [{ defragmentThreshold: -1 }, RangeError, /defragmentThreshold/],
      [{ defragmentThreshold: '0' }, TypeError, /defragmentThreshold/],
      [{ capacty: 5 }, TypeError, /"capacty"/],
      [{ attributes: many }, RangeError, /at most 16/],
      [{ attributes: { a: { itemSize: 5 } } }, RangeError, /itemSize/],
      [{ attributes: { a: { itemSize: 2, default: [1] } } }, RangeError, /attributes.a.default/],
      [{ attributes: { 'a-b': { itemSize: 1 } } }, RangeError, /unusable name/],
      [{ attributes: { position: { itemSize: 3 } } }, RangeError, /attribute number = 0 has an unusable name/],
      ...(chunked
        ? [
            [{ chunkSize: 0 }, RangeError, /chunkSize/],
            [{ chunkSize: 2 ** 24 + 1 }, RangeError, /chunkSize/],
          ]
        : [
            [{ growthFactor: 1 }, RangeError, /growthFactor/],
            [{ count: 11, maxCapacity: 10 }, RangeError, /count = 11/],
            [-1, RangeError, /count/],
          ]),
    ];
    for (const [options, type, message] of refusals) {
      assert.throws(
        () => new Class(box, entry.material(), options),
        { name: type.name, message },
        JSON.stringify(options),
      );
    }
    assert.throws(() => new Class('box'), { name: 'TypeError', message: /geometry/ });
    const mesh = create();
    for (let i = 1; i < 16; i++) mesh.addLevel(level, i);
    assert.throws(() => mesh.addLevel(level, 16), { name: 'RangeError', message: /at most 15/ });
  });
});
