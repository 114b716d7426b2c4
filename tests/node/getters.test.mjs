// A getter or Proxy among a call's arguments may use the library itself. Whatever it does, other meshes stay whole.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { chain, skeletonOf } from './animation-helpers.mjs';
import { BOX_MODEL, forEachBatchedMesh, forEachMesh } from './entries.mjs';
import { at, contentsOf, row, xOf } from './helpers.mjs';

/** `value` behind proxies at every depth, which call `onRead` for each property that is read. */
function watched(value, onRead) {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  return new Proxy(value, {
    get(target, key) {
      onRead();
      return watched(target[key], onRead);
    },
  });
}

const tint = { tint: { itemSize: 3 } };
const data = (count) => ({ positions: [...row(count)], colors: row(count), attributes: { tint: [...row(count)] } });
const { projectionMatrix, matrixWorldInverse } = new THREE.OrthographicCamera(-9, 9, 9, -9, -9, 9);

/** The arguments of each method, given a mesh of four instances and their handles. */
const CALLS = {
  addInstance: () => [at(7), new THREE.Color()],
  addInstances: () => [data(2)],
  updateInstances: (_, handles) => [handles.slice(0, 2), data(2)],
  removeInstances: (_, handles) => [handles.slice(0, 2)],
  setInstanceMatrix: (_, [handle]) => [handle, at(7)],
  setInstanceColor: (_, [handle]) => [handle, new THREE.Color()],
  setInstanceAttribute: (_, [handle]) => [handle, 'tint', [1, 2, 3]],
  addAttribute: () => ['wind', { itemSize: 2, default: [1, 2] }],
  boundsOf: (_, handles) => [handles, new THREE.Box3()],
  restoreInstance: (mesh, [handle]) => [mesh.takeInstance(handle)],
  setMatrixAt: () => [1, at(7)],
  setColorAt: () => [1, new THREE.Color()],
  setMorphAt: () => [1, { morphTargetInfluences: [0.5] }],
  queryBox: () => [{ min: [-9, -9, -9], max: [9, 9, 9] }, { exact: true }],
  querySphere: () => [{ center: [0, 0, 0], radius: 9 }],
  queryFrustum: () => [{ projectionMatrix, matrixWorldInverse }],
  raycast: () => [new THREE.Raycaster(new THREE.Vector3(0.1, 0.2, 5), new THREE.Vector3(0, 0, -1)), []],
};

const part = () => ({ geometry: new THREE.PlaneGeometry(), matrix: at(1) });

const BATCHED_CALLS = {
  ...CALLS,
  addModel: () => [[part(), part()], { levels: [{ shape: [part()], distance: 5 }] }],
  addInstance: () => [BOX_MODEL, at(7), new THREE.Color()],
  addInstances: () => [{ ...data(2), models: [BOX_MODEL, BOX_MODEL] }],
  updateInstances: (_, handles) => [handles.slice(0, 2), { ...data(2), model: BOX_MODEL }],
};

const character = chain(2);

/** Gives the instance an animated model, and returns its handle. */
function animate(mesh, handle) {
  mesh.setInstanceModel(handle, mesh.addModel(character.scene, { animations: character.animations }));
  return handle;
}

const playing = () => ({ clips: [0, -1], times: [0.5, 0], speeds: [2, 1] });

const ANIMATED_CALLS = {
  ...BATCHED_CALLS,
  addInstances: (mesh, [handle]) => [
    { ...data(2), ...playing(), models: [mesh.getInstanceModel(animate(mesh, handle)), BOX_MODEL] },
  ],
  updateInstances: (mesh, [first, second]) => [[animate(mesh, first), second], { ...data(2), ...playing() }],
  restoreInstance(mesh, [handle]) {
    mesh.setInstancePose(animate(mesh, handle), skeletonOf(character.scene)).playInstance(handle, 'Turn', { fade: 1 });
    return [mesh.takeInstance(handle)];
  },
  playInstance: (mesh, [handle]) => [animate(mesh, handle), 'Turn', { time: 0.5, speed: 2, loop: false, fade: 1 }],
  setInstancePose: (mesh, [handle]) => [animate(mesh, handle), skeletonOf(character.scene)],
  getInstanceBone: (mesh, [handle]) => [animate(mesh, handle), 'Bone1', new THREE.Matrix4()],
};

const ACTIONS = { deletes: (mesh) => mesh.delete(), grows: (mesh) => mesh.reserve(1000) };

function defineInterruptions({ Class, chunked, batched, create, entry }) {
  const calls = !batched ? CALLS : entry.isThree ? ANIMATED_CALLS : BATCHED_CALLS;
  const filled = () => {
    const mesh = create({ attributes: tint, ...(!chunked && { capacity: 4 }) });
    return [mesh, [...mesh.addInstances({ ...data(4), ...(batched && { model: BOX_MODEL }) })]];
  };

  /** Returns false once the call makes fewer reads than `step`. */
  function interrupt(method, action, step) {
    const [mesh, handles] = filled();
    let [reads, other, before, result] = [0];
    const onRead = () => {
      if (++reads !== step) return;
      action(mesh);
      // It gets the memory that has just been freed.
      other = filled()[0];
      before = contentsOf(other);
    };
    try {
      result = mesh[method](...calls[method](mesh, handles).map((value) => watched(value, onRead)));
    } catch (error) {
      assert.ok(mesh.isDeleted(), error);
      assert.match(String(error), /^TypeError: .*has been deleted/);
    }
    if (other) assert.deepEqual(contentsOf(other), before, `at read ${step}`);
    if (mesh.isDeleted() && method.startsWith('query')) assert.equal(result, undefined);
    mesh.delete();
    other?.delete();
    return other !== undefined;
  }

  for (const method of Object.keys(calls).filter((name) => name in Class.prototype)) {
    for (const [name, action] of Object.entries(ACTIONS)) {
      test(`a getter that ${name} the mesh during ${method} harms no other`, () => {
        let step = 1;
        while (interrupt(method, action, step)) step++;
        assert.ok(step > 1);
      });
    }
  }
}

forEachMesh(defineInterruptions);
forEachBatchedMesh(defineInterruptions);

forEachMesh(({ create }) => {
  test('a getter may make a bulk call of its own', () => {
    const [mesh, other] = [create(), create()];
    const handles = mesh.addInstances({
      positions: row(2),
      get scales() {
        other.addInstances({ positions: [5, 5, 5] });
        return Array(6).fill(1);
      },
    });
    assert.deepEqual([xOf(mesh, handles[0]), xOf(mesh, handles[1]), xOf(other, other.handles()[0])], [0, 1, 5]);
  });
});

forEachBatchedMesh(({ create }) => {
  test('a getter may add a model, and the outer call keeps the numbers that it has read', () => {
    const mesh = create();
    const addModel = () => mesh.addModel([part()], { maxDistance: 77 });
    const matrix = new THREE.Matrix4().makeScale(2, 3, 4).setPosition(7, 0, 0);
    const handle = mesh.addInstance(BOX_MODEL, watched(matrix, addModel), watched([0.25, 0.5, 1], addModel));
    assert.deepEqual(mesh.getInstanceMatrix(handle, []), matrix.elements);
    assert.deepEqual(mesh.getInstanceColor(handle, []), [0.25, 0.5, 1]);
    mesh.addInstance(BOX_MODEL, at(0));
    assert.deepEqual([...mesh.queryBox(watched({ min: [6, -1, -1], max: [8, 1, 1] }, addModel))], [handle]);
  });
});
