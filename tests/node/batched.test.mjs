// The members of BatchedInstancedMesh that deal with models and instances.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { assertModelsKept } from './batched-helpers.mjs';
import { BOX_MODEL, box, ENTRIES, forEachBatchedMesh } from './entries.mjs';
import { assertRefused, at, colorOf, row, sorted, xOf } from './helpers.mjs';

const attributes = { wind: { itemSize: 2, default: [7, 8] } };
const cube = (size) => new THREE.BoxGeometry(size, size, size);
const fromAbove = (x) => new THREE.Raycaster(new THREE.Vector3(x + 0.1, 50, 0.2), new THREE.Vector3(0, -1, 0));
const topsAt = (mesh, x) => mesh.raycast(fromAbove(x), []).map(({ point }) => Math.round(point.y * 1e4) / 1e4);

forEachBatchedMesh(({ create, Class, entry }) => {
  test('a new mesh has no models, culls by instance, and lacks the members of one geometry', () => {
    const mesh = new Class();
    assert.deepEqual(
      [mesh.models(), mesh.instanceCount, mesh.perObjectFrustumCulled, mesh.sortObjects, mesh.maxDistance],
      [new Uint32Array(), 0, true, false, Infinity],
    );
    const lacked = ['geometry', 'addLevel', 'removeLevel', 'levels', 'shadowGeometry', 'setMatrixAt', 'indexOf'];
    assert.deepEqual(
      lacked.filter((name) => name in mesh),
      [],
    );
    assert.equal(mesh instanceof THREE.Object3D, entry.isThree);
  });

  test('a mesh grows by its options, and tells listeners', () => {
    const mesh = create({ capacity: 2, growthFactor: 3, maxCapacity: 10 });
    const heard = [];
    mesh.addEventListener('resize', ({ previousCapacity, capacity }) => heard.push([previousCapacity, capacity]));
    mesh.addEventListener('defragment', () => heard.push('moved'));
    mesh.addEventListener('dispose', () => heard.push('dispose'));
    const handles = Array.from({ length: 10 }, () => mesh.addInstance(BOX_MODEL));
    assertRefused(mesh, () => mesh.addInstance(BOX_MODEL), RangeError, /maxCapacity/);
    mesh.removeInstances(handles.slice(0, 8)).dispose();
    assert.deepEqual(heard, [[2, 6], [6, 10], 'dispose']);
    for (const key of ['count', 'chunkSize', 'hasModels'])
      assert.throws(() => new Class(undefined, { [key]: 1 }), { name: 'TypeError', message: RegExp(key) });
    assert.throws(() => new Class(box), { name: 'TypeError', message: /^new BatchedInstancedMesh: material/ });
  });

  test('models and instances match plain maps under random edits', () => {
    const random = seeded(5);
    let mesh = new Class(undefined, { attributes, capacity: 0 });
    const [sizes, instances, given] = [new Map(), new Map(), new Set()];
    let made = 0;
    const fresh = (model) => ({ model, x: 10 * made++, opacity: 1, visible: true, wind: [7, 8] });
    const anyModel = () => random.pick([...sizes.keys()]);
    const change = (handle, changes) => Object.assign(instances.get(handle), changes);
    const addModel = () => {
      const size = 1 + random.below(8);
      const model = mesh.addModel(cube(size));
      assert.ok(model > 0 && !given.has(model));
      given.add(model);
      sizes.set(model, size);
    };
    const addInstances = () => {
      const added = Array.from({ length: random.below(6) }, () => fresh(anyModel()));
      const data = { positions: added.flatMap(({ x }) => [x, 0, 0]), models: added.map(({ model }) => model) };
      for (const [i, handle] of mesh.addInstances(data).entries()) instances.set(handle, added[i]);
    };
    const edits = [
      addModel,
      addInstances,
      addInstances,
      () => {
        const model = anyModel();
        const own = [...instances.keys()].filter((handle) => instances.get(handle).model === model);
        assert.equal(mesh.removeModel(model), own.length);
        for (const handle of own) instances.delete(handle);
        sizes.delete(model);
      },
      () => {
        const added = fresh(anyModel());
        instances.set(mesh.addInstance(added.model, at(added.x)), added);
      },
      (handle) => assert.equal(mesh.setInstanceModel(handle, change(handle, { model: anyModel() }).model), mesh),
      (handle) => mesh.updateInstances([handle], { model: change(handle, { model: anyModel() }).model }),
      (handle) => mesh.updateInstances([handle], { models: [change(handle, { model: anyModel() }).model] }),
      (handle) => mesh.setInstanceOpacity(handle, change(handle, { opacity: 0.25 }).opacity),
      (handle) => mesh.updateInstances([handle], { visible: [change(handle, { visible: random() < 0.5 }).visible] }),
      (handle) => mesh.setInstanceAttribute(handle, 'wind', change(handle, { wind: [random.below(9), 1] }).wind),
      (handle) => instances.delete(handle) && mesh.removeInstance(handle),
      (handle) => mesh.restoreInstance(structuredClone(mesh.takeInstance(handle))),
      () => mesh.deserialize(mesh.serialize()),
      () => mesh.shrinkToFit().dispose(),
      () => {
        const old = mesh;
        mesh = random() < 0.5 ? old.clone() : create().copy(old);
        old.delete();
      },
    ];
    for (let step = 0; step < 500; step++) {
      const edit = sizes.size < 3 ? addModel : instances.size === 0 ? addInstances : random.pick(edits);
      edit(random.pick([...instances.keys()]));
      assert.deepEqual([...mesh.models()], sorted(sizes.keys()));
      assert.deepEqual(sorted(mesh.handles()), sorted(instances.keys()));
      for (const model of sizes.keys()) {
        const own = mesh.handles().filter((handle) => instances.get(handle).model === model);
        assert.deepEqual(mesh.instancesOf(model), own);
      }
      for (const [handle, { model, x, opacity, visible, wind }] of instances) {
        assert.deepEqual(
          [mesh.getInstanceModel(handle), mesh.getInstanceOpacity(handle), mesh.getInstanceAttribute(handle, 'wind')],
          [model, opacity, wind],
        );
        assert.deepEqual(topsAt(mesh, x), visible ? [sizes.get(model) / 2] : []);
      }
    }
  });

  test('`model` serves all instances of a bulk call, and an update without it keeps theirs', () => {
    const mesh = create();
    const large = mesh.addModel(cube(4));
    const handles = mesh.addInstances({ model: large, positions: row(3), colors: row(3) });
    mesh.updateInstances(null, { opacities: [0, 0.5, 1] });
    assert.deepEqual(mesh.instancesOf(large), handles);
    mesh.updateInstances(null, { models: Uint8Array.of(large, BOX_MODEL, large) });
    assert.deepEqual([...mesh.instancesOf(BOX_MODEL)], [handles[1]]);
    assert.deepEqual([xOf(mesh, handles[1]), colorOf(mesh, handles[1])], [1, [1, 0, 0]]);
    assert.deepEqual(mesh.addInstances({ model: large, positions: [] }), new Uint32Array());
  });

  test('a wrong or missing model is refused, and no instance of the call is changed', () => {
    const mesh = create();
    const handles = mesh.addInstances({ model: BOX_MODEL, positions: row(2) });
    const gone = mesh.addModel(box);
    mesh.removeModel(gone);
    const positions = [5, 5, 5, 6, 6, 6];
    const refusals = [
      [{ model: gone }, RangeError, /model = 2 was removed/],
      [{ models: [BOX_MODEL, gone] }, RangeError, /models\[1\] = 2 was removed/],
      [{ models: [BOX_MODEL, 0] }, RangeError, /models\[1\] = 0/],
      [{ models: [BOX_MODEL, 2 ** 24 + BOX_MODEL] }, RangeError, /models\[1\] = \d{8} was removed/],
      [{ models: [BOX_MODEL, 1.5] }, RangeError, /models/],
      [{ models: [BOX_MODEL] }, RangeError, /models.* 2 instances/],
      [{ model: '1' }, TypeError, /model/],
      [{ model: BOX_MODEL, models: [BOX_MODEL, BOX_MODEL] }, TypeError, /either/],
      [{ model: BOX_MODEL, group: 'a' }, TypeError, /group/],
    ];
    for (const [data, type, message] of refusals) {
      assertRefused(mesh, () => mesh.addInstances({ positions, ...data }), type, message);
      assertRefused(mesh, () => mesh.updateInstances(handles, { positions, ...data }), type, message);
    }
    assertRefused(mesh, () => mesh.addInstances({ positions }), TypeError, /`model` for all/);
    assertRefused(mesh, () => mesh.addInstances({ model: BOX_MODEL }), TypeError, /positions/);
    assertRefused(mesh, () => mesh.addInstance(at(1)), TypeError, /^addInstance: model/);
    for (const model of [gone, 2 ** 24 + BOX_MODEL]) {
      const calls = { addInstance: [], removeModel: [], instancesOf: [], setInstanceModel: [handles[0]] };
      for (const [name, first] of Object.entries(calls))
        assertModelsKept(mesh, () => mesh[name](...first, model), RangeError, RegExp(`^${name}: model = ${model} was`));
    }
  });

  test('a record has the model, and cannot come back without one that the mesh has', () => {
    const mesh = create();
    const model = mesh.addModel(cube(2));
    const handle = mesh.addInstance(model, at(3));
    const record = mesh.takeInstance(handle);
    const rest = { matrix: at(3).elements, color: [1, 1, 1], opacity: 1, visible: true, attributes: {} };
    assert.deepEqual(record, { handle, model, ...rest });
    assert.equal(mesh.removeModel(model), 0);
    assertRefused(mesh, () => mesh.restoreInstance(record), RangeError, /model = 2 was removed/);
    assertRefused(mesh, () => mesh.restoreInstance({ handle, ...rest }), TypeError, /record.model/);
    mesh.restoreInstance({ ...record, model: BOX_MODEL });
    assert.deepEqual(topsAt(mesh, 3), [0.5]);
  });

  test('attributes come and go beside the models, and clearing keeps the models', () => {
    const mesh = create({ attributes });
    const model = mesh.addModel(cube(2));
    const handle = mesh.addInstance(model);
    mesh.addAttribute('age', { itemSize: 1, default: [4] });
    mesh.removeAttribute('wind');
    assert.deepEqual([mesh.getInstanceAttribute(handle, 'age'), mesh.getInstanceModel(handle)], [4, model]);
    mesh.clearInstances();
    assert.deepEqual(
      [[...mesh.models()], mesh.instancesOf(model).length, topsAt(mesh, 0)],
      [[BOX_MODEL, model], 0, []],
    );
  });

  test('a copy takes the settings, and then goes its own way', () => {
    const [source, copy] = [create({ attributes }), create()];
    const large = source.addModel(cube(4));
    const handle = source.addInstance(large);
    Object.assign(source, { sortObjects: true, perObjectFrustumCulled: false, maxDistance: 70, visible: false });
    const used = [copy.addModel(box), copy.addModel(box)];
    assert.equal(copy.copy(source).copy(copy), copy);
    for (const key of ['material', 'sortObjects', 'perObjectFrustumCulled', 'maxDistance', 'visible'])
      assert.equal(copy[key], source[key], key);
    source.removeModel(large);
    source.addInstance(source.addModel(cube(6)));
    assert.deepEqual([topsAt(source, 0), topsAt(copy, 0), copy.getInstanceModel(handle)], [[3], [2], large]);
    assert.ok(copy.addModel(box) > Math.max(...used));
  });

  test('copying to or from another class or entry is refused', () => {
    const mesh = create();
    mesh.addInstance(BOX_MODEL);
    const plain = ENTRIES.flatMap((each) => [new each.DynamicInstancedMesh(box), new each.ChunkedInstancedMesh(box)]);
    for (const other of [...plain, new (ENTRIES.find((each) => each !== entry).BatchedInstancedMesh)()]) {
      assertModelsKept(mesh, () => mesh.copy(other), TypeError, /^copy: source/);
      assertRefused(other, () => other.copy(mesh), TypeError, /^copy: source/);
    }
  });
});
