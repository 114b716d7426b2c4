// The meshes as JavaScript objects: what traversals, subclasses, proxies and other packages find.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ChunkedInstancedMesh, DynamicInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import * as SkeletonUtils from 'three/addons/utils/SkeletonUtils.js';
import { StorageInstancedBufferAttribute } from 'three/webgpu';
import { forEachMesh } from '../node/entries.mjs';
import { assertRefused } from '../node/helpers.mjs';
import { effect, MeshBVH, reactive, ref } from './packages/index.mjs';
import { at, scattered, stockMesh } from './scenes.mjs';

const box = new THREE.BoxGeometry();
const material = new THREE.MeshBasicMaterial();
const rayAt = (x) => new THREE.Raycaster(new THREE.Vector3(x + 0.1, 0.2, 9), new THREE.Vector3(0, 0, -1));

/** Wraps every object and function that is read through it, where the language allows. */
function deepProxy(object) {
  return new Proxy(object, {
    get(target, key, receiver) {
      const value = Reflect.get(target, key, receiver);
      const isFixed = Object.getOwnPropertyDescriptor(target, key)?.writable === false;
      const isExotic = ArrayBuffer.isView(value) || key === 'constructor' || key === 'geometry' || key === 'material';
      return Object(value) === value && !isFixed && !isExotic ? deepProxy(value) : value;
    },
  });
}

forEachMesh(({ create, chunked }) => {
  for (const [name, wrap] of Object.entries({ ref: (mesh) => ref(mesh).value, reactive, deepProxy })) {
    test(`a mesh works through ${name}`, () => {
      const mesh = wrap(create({ attributes: { age: { itemSize: 1 } } }));
      const heard = [];
      mesh.addEventListener('resize', ({ type }) => heard.push(type));
      const handle = mesh.addInstance(at(3), 0xff0000);
      mesh.setInstanceAttribute(handle, 'age', 4).restoreInstance(mesh.takeInstance(handle));
      mesh.reserve(500).addLevel(new THREE.PlaneGeometry(), 50);
      if (!chunked) {
        mesh.instanceMatrix.array[12] = 5;
        mesh.instanceMatrix.addUpdateRange(0, 16);
        mesh.instanceMatrix.needsUpdate = true;
        mesh.instanceColor = mesh.clone().instanceColor;
      } else mesh.setInstanceMatrix(handle, at(5));
      const copy = create({ attributes: { age: { itemSize: 1 } } }).deserialize(mesh.copy(mesh).clone().serialize());
      const [hit] = mesh.raycast(rayAt(5));
      assert.deepEqual([hit.handle, hit.object === mesh, mesh.boundingBox.max.x], [handle, true, 5.5]);
      assert.deepEqual([copy.getInstanceAttribute(handle, 'age'), heard.at(-1)], [4, 'resize']);
      mesh.updateMatrixWorld?.();
      if (mesh.toJSON) assert.match(JSON.stringify(mesh), /instanceMatrix/);
      mesh.dispose();
      mesh.delete();
      assert.ok(mesh.isDeleted());
    });
  }

  test('a ray finds the faces of an index that three-mesh-bvh has since reordered', () => {
    const geometry = new THREE.TorusKnotGeometry(1, 0.4);
    const mesh = create({}, geometry);
    mesh.addInstance();
    const stock = stockMesh(geometry, material, [{ matrix: at(0) }]);
    const faces = (object) => {
      const hits = [];
      for (let x = -1.5; x < 1.5; x += 0.25) object.raycast(rayAt(x), hits);
      return hits.map(({ faceIndex }) => faceIndex).sort();
    };
    const before = faces(mesh);
    geometry.boundsTree = new MeshBVH(geometry);
    assert.deepEqual(faces(mesh), faces(stock));
    assert.notDeepEqual(faces(mesh), before);
  });
});

test("Vue's effects follow the count", () => {
  const mesh = reactive(new DynamicInstancedMesh(box, material, 4));
  const seen = [];
  effect(() => seen.push(mesh.count));
  mesh.count = 2;
  assert.deepEqual(seen, [4, 2]);
});

test('the members of a stock mesh are own properties here too', () => {
  const keys = Object.keys(new DynamicInstancedMesh(box, material, 1));
  assert.deepEqual(
    Object.keys(new THREE.InstancedMesh(box, material, 1)).filter((key) => !keys.includes(key)),
    [],
  );
});

test('a subclass may have fields with the names of members', () => {
  const results = [DynamicInstancedMesh, THREE.InstancedMesh].map((Base) => {
    class Fields extends Base {
      capacity = 10;
      first = this.setMatrixAt(1, at(4));
      count = 3;
      instanceColor = new THREE.InstancedBufferAttribute(new Float32Array(30).fill(0.5), 3);
      constructor() {
        super(box, material, 10);
        this.instanceCount = 'mine';
        this.setMatrixAt(5, at(8));
      }
    }
    const mesh = new Fields();
    mesh.updateMatrixWorld();
    const before = rayAt(8).intersectObject(mesh).length;
    mesh.count = 6;
    mesh.computeBoundingSphere();
    const after = rayAt(8).intersectObject(mesh).length;
    return [mesh.capacity, mesh.instanceCount, before, after, mesh.getColorAt(0, new THREE.Color()).r];
  });
  assert.deepEqual(results, Array(2).fill([10, 'mine', 0, 1, 0.5]));

  class Counted extends DynamicInstancedMesh {
    count = 3;
  }
  const mesh = new Counted(box, material, 10);
  assert.deepEqual([mesh.indexOf(mesh.addInstance(at(2))), mesh.count, mesh.getMatrixAt(3, [])[12]], [3, 4, 2]);
  assert.throws(() => Object.assign(new DynamicInstancedMesh(), { capacity: 9 }), /read-only; see reserve/);
});

test('the child that draws levels is hidden from traversals, searches and copies, and stays last', () => {
  const [first, second] = [new THREE.Object3D(), new THREE.Object3D()];
  const mesh = new DynamicInstancedMesh(box, material, 1).add(first);
  const far = new THREE.PlaneGeometry();
  mesh.addLevel(far, 5).add(second);
  const found = [];
  mesh.traverse((each) => found.push(each));
  assert.deepEqual(
    [found, mesh.children.slice(0, 2)],
    [
      [mesh, first, second],
      [first, second],
    ],
  );
  assert.deepEqual(mesh.getObjectsByProperty('isObject3D', true), found);
  assert.equal(mesh.toJSON().object.children.length, 2);
  assert.equal(new THREE.InstancedMesh(box, material, 1).copy(mesh).children.length, 2);
  assert.equal(SkeletonUtils.clone(mesh).children.length, mesh.children.length);
  assert.deepEqual(mesh.removeLevel(far).children, [first, second]);
});

test("from() takes over the values of the geometry's instanced attributes that it is told of", () => {
  const ids = new THREE.InstancedInterleavedBuffer(Uint16Array.of(0, 7, 0, 8, 0, 9), 2);
  const geometry = box.clone().setAttribute('id', new THREE.InterleavedBufferAttribute(ids, 1, 1));
  const stock = stockMesh(geometry, material, scattered(3));
  const mesh = DynamicInstancedMesh.from(stock, { attributes: { id: { itemSize: 1 } } });
  mesh.removeInstance(mesh.handleAt(0));
  assert.deepEqual(
    [...mesh.handles()].map((handle) => mesh.getInstanceAttribute(handle, 'id')),
    [9, 8],
  );
  const wider = new DynamicInstancedMesh(box, material, { count: 1, attributes: { id: { itemSize: 2 } } });
  assertRefused(wider, () => wider.copy(stock), RangeError, /itemSize of the geometry's "id" is 1/);
});

test('a chunked mesh refuses an instanced attribute in its geometry, unless it has declared it', () => {
  const geometry = box.clone().setAttribute('id', new THREE.InstancedBufferAttribute(new Float32Array(3), 1));
  assert.throws(() => new ChunkedInstancedMesh(geometry, material), {
    name: 'TypeError',
    message: /"id".*`attributes`/,
  });
  assert.ok(new ChunkedInstancedMesh(geometry, material, { attributes: { id: { itemSize: 1 } } }));
});

test('with a storage attribute, queries say why they cannot answer', () => {
  const mesh = new DynamicInstancedMesh(box, material, 2);
  const { instanceMatrix } = mesh;
  mesh.instanceMatrix = new StorageInstancedBufferAttribute(2, 16);
  for (const query of [() => mesh.raycast(rayAt(0)), () => mesh.querySphere({ center: [0, 0, 0], radius: 1 })])
    assert.throws(query, { name: 'TypeError', message: /storage attribute, so only the GPU knows/ });
  assert.equal(Object.assign(mesh, { instanceMatrix }).raycast(rayAt(0)).length, 2);
});

test('a stock mesh keeps the rows that it shared with a deleted one', () => {
  const mesh = new DynamicInstancedMesh(box, material, 1).setMatrixAt(0, at(6));
  const twin = Object.assign(new THREE.InstancedMesh(box, material, 1), { instanceMatrix: mesh.instanceMatrix });
  assert.equal(twin.instanceMatrix.array[12], 6);
  mesh.delete();
  assert.equal(new DynamicInstancedMesh(box, material, 1).instanceMatrix.array[12], 0);
  assert.equal(twin.getMatrixAt(0, new THREE.Matrix4()).elements[12], 6);
});
