// three.js's own tools must give with our meshes what they give with a stock one of the live instances.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ChunkedInstancedMesh, DynamicInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { SelectionBox } from 'three/addons/interactive/SelectionBox.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import * as SceneUtils from 'three/addons/utils/SceneUtils.js';
import { assertClose, assertRefused } from '../node/helpers.mjs';
import { at, morphingBox, scattered, stockMesh } from './scenes.mjs';

const box = new THREE.BoxGeometry();
const material = new THREE.MeshBasicMaterial();

/** What a stock mesh, or anything that passes for one, holds. */
function rowsOf(mesh) {
  return Array.from({ length: mesh.count }, (_, i) => [
    mesh.getMatrixAt(i, new THREE.Matrix4()).elements,
    mesh.getColorAt(i, new THREE.Color()).toArray(),
  ]);
}

/** Our mesh after growth and removals, and a stock one of what is left, in the same order and place. */
function edited(Class, geometry = box, look = material) {
  const mesh = new Class(geometry, look, Class === ChunkedInstancedMesh ? { chunkSize: 8 } : { capacity: 1 });
  const byHandle = new Map(scattered(40).map((each) => [mesh.addInstance(each.matrix, each.color), each]));
  mesh.removeInstances([...byHandle.keys()].filter((_, i) => i % 4 === 1));
  const left = [...mesh.handles()].map((handle) => byHandle.get(handle));
  const stock = stockMesh(geometry, look, left);
  for (const each of [mesh, stock]) {
    each.position.set(20, 0, 0);
    each.updateMatrixWorld();
  }
  return { mesh, stock };
}

for (const Class of [DynamicInstancedMesh, ChunkedInstancedMesh]) {
  const chunked = Class === ChunkedInstancedMesh;
  const instanced = (mesh) => mesh.getObjectByProperty('isInstancedMesh', true);

  test(`${Class.name}: growth keeps the object and all that was set on it`, () => {
    const mesh = new Class(box, material);
    const child = new THREE.Object3D();
    const scene = new THREE.Scene().add(Object.assign(mesh, { name: 'trees', castShadow: true }).add(child));
    mesh.position.x = 3;
    mesh.layers.set(2);
    mesh.addInstances({ positions: new Float32Array(30_000) });
    assert.ok(mesh instanceof (chunked ? THREE.Group : THREE.InstancedMesh));
    assert.equal(scene.getObjectByName('trees'), mesh);
    assert.deepEqual([mesh.position.x, mesh.layers.mask, mesh.castShadow], [3, 4, true]);
    assert.deepEqual(mesh.children.slice(chunked ? 1 : 0), [child]);
    assert.equal(mesh.clone().children.length, mesh.children.length);
    assert.equal(instanced(mesh.clear()).count, 10_000);
  });

  test(`${Class.name}: Box3, SelectionBox and createMeshesFromInstancedMesh see the live instances`, () => {
    const { mesh, stock } = edited(Class);
    const camera = new THREE.PerspectiveCamera();
    camera.position.set(20, 0, 15);
    camera.updateMatrixWorld();
    const results = [mesh, stock].map((each) => {
      const selection = new SelectionBox(camera, new THREE.Scene().add(each));
      selection.select(new THREE.Vector3(-0.3, 0.6, 0.5), new THREE.Vector3(0.6, -0.2, 0.5));
      const { min, max } = new THREE.Box3().setFromObject(each);
      const parts = SceneUtils.createMeshesFromInstancedMesh(instanced(each)).children;
      return [Object.values(selection.instances), { min, max }, parts.map(({ matrix }) => matrix.elements)];
    });
    assertClose(...results);
    assert.ok(results[1][0][0].length > 3 && results[1][0][0].length < stock.count);
  });

  test(`${Class.name}: toJSON gives ObjectLoader a stock mesh of the live instances`, () => {
    const { mesh, stock } = edited(Class);
    mesh.setInstanceVisible(mesh.addInstance(), false);
    const loaded = new THREE.ObjectLoader().parse(JSON.parse(JSON.stringify(mesh)));
    assertClose(rowsOf(instanced(loaded)), rowsOf(stock));
    assert.deepEqual([instanced(loaded).instanceMatrix.count, loaded.position.x], [30, 20]);
  });

  test(`${Class.name}: toJSON keeps custom attributes, and leaves the geometry alone`, () => {
    const mesh = new Class(box, material, { attributes: { age: { itemSize: 1 } } });
    const [first] = mesh.addInstances({ positions: Array(9).fill(0), attributes: { age: [5, 6, 7] } });
    const { age } = instanced(new THREE.ObjectLoader().parse(mesh.removeInstance(first).toJSON())).geometry.attributes;
    assert.deepEqual([[...age.array].sort(), age.isInstancedBufferAttribute], [[6, 7], true]);
    assert.equal(box.attributes.age, undefined);
  });

  test(`${Class.name}: a Raycaster gets the stock hits once each, with a handle`, () => {
    const geometry = box.clone().setAttribute('uv1', box.attributes.uv.clone());
    const sides = [THREE.FrontSide, THREE.BackSide, THREE.DoubleSide];
    const materials = [...sides, ...sides].map((side) => new THREE.MeshBasicMaterial({ side }));
    const { mesh, stock } = edited(Class, geometry, materials);
    let total = 0;
    for (const { matrix } of scattered(40)) {
      const target = new THREE.Vector3().setFromMatrixPosition(matrix).add(mesh.position);
      const raycaster = new THREE.Raycaster(new THREE.Vector3(), target.normalize());
      const hits = raycaster.intersectObject(mesh);
      const expected = raycaster.intersectObject(stock).map(({ object: _, instanceId, ...hit }) => ({
        ...hit,
        handle: mesh.handles()[instanceId],
        instanceId: chunked ? undefined : instanceId,
      }));
      assertClose(hits, expected, 1e-4);
      assert.deepEqual(
        hits.map(({ handle }) => handle),
        expected.map(({ handle }) => handle),
      );
      assert.ok(hits.every(({ object, point }) => object === mesh && point.isVector3));
      total += hits.length;
      raycaster.layers.set(3);
      assert.deepEqual(raycaster.intersectObject(mesh), []);
    }
    assert.ok(total > 30);
  });

  test(`${Class.name}: what is not three.js's is refused`, () => {
    assert.throws(() => new Class(box, {}), { name: 'TypeError', message: /THREE.Material/ });
    const mesh = new Class(box, material);
    assertRefused(mesh, () => mesh.addLevel(box, 5, { material: {} }), TypeError, /THREE.Material/);
    if (chunked) assert.throws(() => instanced(mesh).setMatrixAt(0, at(1)), /ChunkedInstancedMesh; edit that/);
  });
}

test('sortInstancedMesh gives the stock order', () => {
  const results = Object.values(edited(DynamicInstancedMesh, morphingBox())).map((mesh) => {
    const x = rowsOf(mesh).map(([matrix]) => matrix[12]);
    for (let i = 0; i < mesh.count; i++) mesh.setMorphAt(i, { morphTargetInfluences: [i / 64, 0] });
    SceneUtils.sortInstancedMesh(mesh, (a, b) => x[a] - x[b]);
    const ray = new THREE.Raycaster(new THREE.Vector3(), new THREE.Vector3(1, 0.08, 0).normalize());
    const hits = ray.intersectObject(mesh).map(({ instanceId }) => instanceId);
    return [rowsOf(mesh), [...mesh.morphTexture.image.data.subarray(0, mesh.count * 3)], hits];
  });
  assertClose(...results);
});

test('from() and copy() convert a stock mesh, and leave it independent', () => {
  const stock = stockMesh(box, material, scattered(5)).add(new THREE.Object3D());
  stock.instanceColor = new THREE.InstancedBufferAttribute(
    Uint8Array.from({ length: 20 }, (_, i) => i * 10),
    4,
    true,
  );
  Object.assign(stock, { count: 4, name: 'rocks', castShadow: true, onBeforeRender() {} });
  const expected = rowsOf(stock).map(([matrix], i) => [matrix, [0, 1, 2].map((k) => ((i * 4 + k) * 10) / 255)]);
  const converted = DynamicInstancedMesh.from(stock, { attributes: { age: { itemSize: 1, default: [3] } } });
  const copied = edited(DynamicInstancedMesh).mesh.copy(stock);
  stock.setMatrixAt(0, at(99)).instanceMatrix.needsUpdate = true;
  for (const mesh of [converted, copied]) {
    assertClose(rowsOf(mesh), expected);
    assert.deepEqual([mesh.name, mesh.castShadow, mesh.children.length], ['rocks', true, 1]);
    mesh.setMatrixAt(0, at(7)).addInstances({ positions: new Float32Array(300) });
  }
  assert.equal(stock.instanceMatrix.array[12], 99);
  assert.equal(converted.onBeforeRender, stock.onBeforeRender);
  assert.equal(converted.getInstanceAttribute(converted.handleAt(0), 'age'), 3);
  assert.throws(() => DynamicInstancedMesh.from(new THREE.Mesh()), { name: 'TypeError', message: /InstancedMesh/ });
  const small = new DynamicInstancedMesh(box, material, { count: 1, maxCapacity: 2 });
  assertRefused(small, () => small.copy(stock), RangeError, /maxCapacity/);
});

test('a stock mesh can copy ours', () => {
  const { mesh, stock } = edited(DynamicInstancedMesh);
  const copy = new THREE.InstancedMesh(box, material, 1).copy(mesh);
  mesh.delete();
  assertClose(rowsOf(copy), rowsOf(stock));
});

test('from() converts what GLTFLoader gives', async () => {
  const columns = { POSITION: [0, 0, 0, 1, 0, 0, 0, 1, 0], TRANSLATION: [1, 0, 0, 2, 0, 0, 3, 0, 0] };
  const bytes = Buffer.from(Float32Array.from(Object.values(columns).flat()).buffer);
  const accessor = { bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' };
  const file = {
    asset: { version: '2.0' },
    extensionsUsed: ['EXT_mesh_gpu_instancing'],
    scenes: [{ nodes: [0] }],
    nodes: [
      {
        mesh: 0,
        translation: [0, 5, 0],
        extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 1, _COLOR_0: 0 } } },
      },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [
      { ...accessor, min: [0, 0, 0], max: [1, 1, 0] },
      { ...accessor, byteOffset: 36 },
    ],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    buffers: [{ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString('base64')}` }],
  };
  // The loader reports its progress with this, which Node lacks.
  globalThis.ProgressEvent ??= Event;
  const { scene } = await new GLTFLoader().parseAsync(JSON.stringify(file), '');
  const mesh = DynamicInstancedMesh.from(scene.getObjectByProperty('isInstancedMesh', true));
  const expected = [0, 1, 2].map((i) => [at(i + 1).elements, columns.POSITION.slice(i * 3, i * 3 + 3)]);
  assertClose([rowsOf(mesh), mesh.position.y], [expected, 5]);
});
