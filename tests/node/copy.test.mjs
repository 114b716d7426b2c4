// A copy that is refused, at whatever step, leaves the mesh as it was and tells no listener.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { configure, memoryStats } from 'myriad-mesh';
import * as THREE from 'three';
import { box, ENTRIES, forEachMesh } from './entries.mjs';
import { assertRefused, at, contentsOf, row } from './helpers.mjs';

configure({ maxHeapBytes: 2 ** 24 });

const ball = new THREE.SphereGeometry();

forEachMesh(({ create, chunked, entry }) => {
  const isThree = entry.name === 'myriad-mesh/three';

  function assertUnchanged(source, type, message, prepare) {
    const mesh = Object.assign(create(), { name: 'kept' });
    const handles = mesh.addInstances({ positions: row(3), colors: row(3) });
    mesh.boundingBox = new THREE.Box3(new THREE.Vector3(1, 2, 3), new THREE.Vector3(4, 5, 6));
    if (isThree && !chunked) mesh.setMorphAt(1, { morphTargetInfluences: [0.5] });
    const events = [];
    for (const type of ['resize', 'defragment', 'childadded']) mesh.addEventListener(type, () => events.push(type));
    const array = mesh.instanceMatrix?.array;
    const stateOf = () => {
      const { name, geometry, sortObjects, boundingBox, boundingSphere, children } = mesh;
      const seen = {
        name,
        geometry: geometry.id,
        sortObjects,
        boundingBox,
        boundingSphere,
        children: children?.length,
      };
      return structuredClone({ ...contentsOf(mesh), ...seen });
    };
    const before = stateOf();
    const undo = prepare?.();
    const { bytesInUse } = memoryStats();
    assert.throws(() => mesh.copy(source), { name: type.name, message });
    assert.equal(memoryStats().bytesInUse, bytesInUse);
    undo?.();
    assert.deepEqual([stateOf(), events], [before, []]);
    assert.ok(handles.every((handle) => mesh.hasInstance(handle)) && mesh.instanceMatrix?.array === array);
    mesh.delete();
  }

  function createSource(count = 100, Class = undefined) {
    const source = Class ? new Class(ball) : create({}, ball);
    source.addInstances({ positions: row(count) });
    return Object.assign(source, { name: 'source', sortObjects: true });
  }

  /** Leaves the entry's heap some 64 kB, and returns a function that frees the rest again. */
  function fillHeap() {
    const meshes = [];
    assert.throws(() => {
      for (;;) meshes.push(new entry.DynamicInstancedMesh(box, undefined, { capacity: 1000 }));
    }, RangeError);
    meshes.pop().delete();
    return () => meshes.map((mesh) => mesh.delete());
  }

  test('copy refuses a source whose assigned bounds are broken', () => {
    for (const [bounds, member] of [
      ['boundingBox', 'max'],
      ['boundingSphere', 'center'],
    ]) {
      const source = createSource();
      source[bounds][member] = null;
      assertUnchanged(source, TypeError, /^copy: (max|center) is null/);
    }
  });

  test('copy refuses a source that the heap has no room for', () => {
    const source = createSource(5000);
    assertUnchanged(source, RangeError, /more than the heap has room for/, fillHeap);
    if (!isThree) {
      const Class = ENTRIES[1][chunked ? 'ChunkedInstancedMesh' : 'DynamicInstancedMesh'];
      assertUnchanged(createSource(5000, Class), RangeError, /more than the heap has room for/, fillHeap);
    }
    source.delete();
  });

  if (!isThree) return;
  const stock = (count = 100) => Object.assign(new THREE.InstancedMesh(ball, undefined, count), { name: 'source' });
  const sources = () => (chunked ? [createSource()] : [createSource(), stock()]);

  test('copy refuses a source whose userData JSON cannot hold', () => {
    for (const source of sources()) {
      source.userData.self = source.userData;
      assertUnchanged(source, TypeError, /circular/);
    }
  });

  test('copy refuses a source whose second child cannot be cloned', () => {
    for (const source of sources()) {
      const deleted = create();
      source.add(new THREE.Group(), deleted);
      deleted.delete();
      assertUnchanged(source, TypeError, /has been deleted/);
    }
  });

  test("a listener may delete the mesh while the source's children are added", () => {
    const [mesh, source] = [create(), createSource().add(new THREE.Group())];
    const events = [];
    let other;
    mesh.addEventListener('resize', () => events.push(mesh.isDeleted()));
    mesh.addEventListener('childadded', () => {
      mesh.delete();
      other = createSource(1234);
    });
    mesh.copy(source);
    assert.deepEqual([events.includes(true), other.instanceCount], [false, 1234]);
  });

  if (chunked) return;

  test("copy refuses a source that three.js's own copy throws for", () => {
    for (const source of sources())
      assertUnchanged(Object.assign(source, { morphTargetInfluences: null }), TypeError, /null/);
  });

  test('copy refuses a stock source whose count is no number of instances', () => {
    for (const count of [-1, NaN]) assertUnchanged(Object.assign(stock(), { count }), RangeError, /source.count/);
  });

  test('a mesh keeps its attributes as they were given, when the caller reuses the options', () => {
    const attributes = { tint: { itemSize: 4, default: [1, 2, 3, 4] } };
    const mesh = create({ attributes });
    attributes.tint.itemSize = 1;
    attributes.tint.default.length = 1;
    const source = new THREE.InstancedMesh(ball.clone(), undefined, 2);
    source.geometry.setAttribute('tint', new THREE.InstancedBufferAttribute(new Float32Array(8).fill(7), 4));
    mesh.copy(source);
    const tints = [mesh.handleAt(1), mesh.addInstance()].map((handle) => [
      ...mesh.getInstanceAttribute(handle, 'tint'),
    ]);
    assert.deepEqual(tints, [Array(4).fill(7), [1, 2, 3, 4]]);
  });

  test('copy refuses a stock source with an attribute that is not finite, which no snapshot could bring back', () => {
    const source = new THREE.InstancedMesh(ball.clone(), undefined, 2);
    source.geometry.setAttribute('age', new THREE.InstancedBufferAttribute(Float32Array.of(1, NaN), 1));
    const mesh = create({ attributes: { age: { itemSize: 1 } } });
    mesh.addInstance(at(5));
    assertRefused(mesh, () => mesh.copy(source), RangeError, /^copy: .*"age".* NaN/);
  });

  test('copy refuses a stock source with too many morph targets, or too large for the heap', () => {
    const source = stock();
    source.setMatrixAt(0, at(9));
    source.setMorphAt(0, { morphTargetInfluences: Array(300).fill(0), geometry: ball });
    assertUnchanged(source, RangeError, /morph targets/);
    const large = stock(300);
    large.setMorphAt(0, { morphTargetInfluences: Array(250).fill(0), geometry: ball });
    assertUnchanged(large, RangeError, /more than the heap has room for/, fillHeap);
  });
});
