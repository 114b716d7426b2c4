// Objects as shapes, and a batched mesh as an object of three.js.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BatchedInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { assertModelsKept, assertSameHits, plainMesh, raysAt, visibleHits } from './batched-helpers.mjs';
import { box } from './entries.mjs';
import { assertClose, at, awkwardMatrix, sorted } from './helpers.mjs';

const basic = (side = THREE.FrontSide) => new THREE.MeshBasicMaterial({ side });
const named = (object, name) => Object.assign(object, { name });
const down = (x = 0.1) => new THREE.Raycaster(new THREE.Vector3(x, 50, 0.2), new THREE.Vector3(0, -1, 0));
const heights = (hits) => hits.map(({ point }) => point.y);

/** Casts rays at instances of the shape, and at `plainAt(matrix)` for each. */
function compareInstances(shape, plainAt, further) {
  const [random, mesh, plain] = [seeded(4), new BatchedInstancedMesh(), new THREE.Group()];
  // So that the shape lies behind another in the shared buffers.
  mesh.addModel(new THREE.SphereGeometry());
  const model = mesh.addModel(shape);
  const places = Array.from({ length: 5 }, () => awkwardMatrix(random, 8, false));
  for (const place of places) {
    mesh.addInstance(model, place);
    plain.add(plainAt(place));
  }
  let total = 0;
  for (const raycaster of raysAt(random, places, 80, 1)) {
    const expected = visibleHits(raycaster, plain);
    total += assertSameHits(raycaster.intersectObject(mesh), expected, further);
    assertSameHits(
      Object.assign(raycaster, { firstHitOnly: true }).intersectObject(mesh),
      expected.slice(0, 1),
      further,
    );
  }
  assert.ok(total > 15, `${total} hits`);
}

test('groups are hit on the sides of their own materials, within the draw range', () => {
  const geometry = new THREE.BoxGeometry(1.6, 1.6, 1.6, 2, 2, 2);
  geometry.setDrawRange(9, 120);
  geometry.groups[4].count = Infinity;
  geometry.groups.pop();
  const material = [basic(), basic(THREE.BackSide), undefined, basic(THREE.DoubleSide), basic()];
  // three.js draws nothing of a group without a material, but its raycast throws there.
  const drawn = geometry.clone();
  drawn.groups.splice(2, 1);
  compareInstances(
    new THREE.Mesh(geometry, material),
    (place) => plainMesh(drawn, material, place),
    () => ({ part: 0 }),
  );
});

for (const hasNormals of [true, false]) {
  test(`a hit has the second uv of a geometry ${hasNormals ? 'with' : 'without'} normals`, () => {
    const geometry = new THREE.SphereGeometry(1, 8, 6);
    const values = geometry.attributes.uv.array.map((value) => 60_000 * value * value);
    geometry.setAttribute('uv1', new THREE.Uint16BufferAttribute(values, 2, true)).setDrawRange(12, Infinity);
    if (!hasNormals) geometry.deleteAttribute('normal');
    const material = new THREE.MeshStandardMaterial();
    compareInstances([{ geometry, material }], (place) => plainMesh(geometry, material, place));
  });
}

test("an object's visible meshes are the parts, placed relative to it under mirrored and scaled nodes", () => {
  const [shape, mirror, hidden] = [new THREE.Group(), new THREE.Group(), new THREE.Group()];
  const part = (number, geometry) => Object.assign(new THREE.Mesh(geometry, basic()), { userData: { part: number } });
  mirror.scale.set(-1, 2, 0.5);
  mirror.rotation.x = 1;
  hidden.visible = false;
  mirror.add(part(1, new THREE.ConeGeometry()).rotateZ(0.5).translateX(0.4));
  shape.add(part(0, box).translateY(0.5), hidden.add(part(9, box)), mirror);
  shape.position.set(100, 0, 0);
  new THREE.Scene().add(shape).scale.setScalar(3);
  const plainAt = (place) => Object.assign(shape.clone(), { matrix: place, matrixAutoUpdate: false });
  compareInstances(shape, plainAt, ({ object }) => object.userData);
});

test('each instance of an InstancedMesh in a shape is a part', () => {
  const shape = new THREE.InstancedMesh(box, basic(), 4);
  for (let i = 0; i < 4; i++) shape.setMatrixAt(i, at(1.1 * i - 1).multiply(new THREE.Matrix4().makeRotationX(i)));
  shape.count = 3;
  const plainAt = (place) => Object.assign(shape.clone(), { matrix: place, matrixAutoUpdate: false });
  compareInstances(shape, plainAt, ({ instanceId }) => ({ part: instanceId }));
});

test('an LOD in a shape brings its levels, each with what is shown beside it', () => {
  const [near, far, always] = [basic(), basic(), basic()];
  const lod = new THREE.LOD()
    .addLevel(new THREE.Mesh(box, near))
    .addLevel(new THREE.Mesh(box, far).translateY(3), 20, 0.1);
  // As it is after a frame from far away.
  lod.levels[0].object.visible = false;
  const mesh = new BatchedInstancedMesh();
  const shape = new THREE.Group().add(lod, new THREE.Mesh(box, always).translateY(-5));
  mesh.addInstance(mesh.addModel(shape, { levels: [{ shape: [], distance: 50 }], maxDistance: 90 }));
  assertClose(heights(down().intersectObject(mesh)), [0.5, -4.5]);
  const { levels } = mesh.toGroup().children[0];
  assert.deepEqual(
    levels.map(({ distance, hysteresis, object }) => [
      distance,
      hysteresis,
      object.children.map(({ material }) => material),
    ]),
    [
      [0, 0, [near, always]],
      [20, 0.1, [far, always]],
      [50, 0, []],
      [90, 0, []],
    ],
  );
  const nested = () => mesh.addModel(box, { levels: [{ shape: lod, distance: 9 }] });
  assertModelsKept(mesh, nested, TypeError, /levels\[0\]\.shape.*no levels of its own/);
});

test('a shape that only casts the shadow is neither hit nor in the box', () => {
  const mesh = new BatchedInstancedMesh();
  mesh.addInstance(mesh.addModel(box, { shadow: new THREE.BoxGeometry(9, 9, 9) }));
  assertClose([heights(down().intersectObject(mesh)), mesh.boundingBox.max.y], [[0.5], 0.5]);
  assert.equal(mesh.queryBox(new THREE.Box3().setFromArray([4, 4, 4, 5, 5, 5]), { exact: true }).length, 0);
});

test('a shape is refused for what parts cannot have, by the name of the object', () => {
  const mesh = new BatchedInstancedMesh();
  const colored = new THREE.InstancedMesh(box, basic(), 1).setColorAt(0, new THREE.Color());
  const many = new THREE.InstancedMesh(box, basic(), 1);
  many.count = many.instanceMatrix.count = 2 ** 21 + 1;
  Object.defineProperty(many.instanceMatrix, 'array', { get: () => assert.fail('it was read') });
  const split = box.clone();
  split.groups[1].start++;
  const refusals = [
    [colored, TypeError, /"odd" has colours/],
    [many, RangeError, /"odd".*at most 2097152/],
    [new THREE.Mesh(split, [basic(), basic()]), RangeError, /"odd", the geometry's groups\[1\]\.start/],
    [new THREE.Mesh(box).translateX(NaN), RangeError, /"odd", matrix/],
    [new THREE.Points(), TypeError, /"odd" is made of points/],
  ];
  for (const [object, type, message] of refusals) {
    const shape = new THREE.Group().add(new THREE.Mesh(box), named(object, 'odd'));
    assertModelsKept(mesh, () => mesh.addModel(shape), type, message);
  }
});

function twoBoxes() {
  const mesh = new BatchedInstancedMesh(basic());
  const handles = mesh.addInstances({ model: mesh.addModel(box), positions: [0, 0, 0, 4, 0, 0] });
  mesh.position.y = 10;
  return [mesh, ...handles];
}

test('Box3.setFromObject gives the box around the instances, before any frame and after edits', () => {
  const [mesh, , second] = twoBoxes();
  const measure = (object) => {
    const { min, max } = new THREE.Box3().setFromObject(object);
    return [...min, ...max];
  };
  assertClose(measure(new THREE.Group().add(mesh)), [-0.5, 9.5, -0.5, 4.5, 10.5, 0.5]);
  mesh.setInstanceModel(second, mesh.addModel([{ geometry: box, material: basic(), matrix: at(0, 0, 2) }]));
  assertClose(measure(mesh), [-0.5, 9.5, -0.5, 4.5, 10.5, 2.5]);
  assertClose(measure(mesh.clone()), [-0.5, 9.5, -0.5, 4.5, 10.5, 2.5]);
  assert.ok(new THREE.Box3().setFromObject(mesh.clearInstances()).isEmpty());
});

test('a precise Box3.setFromObject gives the same box, however many vertices there are', () => {
  const triangle = new THREE.BufferGeometry().setFromPoints(
    [0, 1, 2].map((i) => new THREE.Vector3().setComponent(i, 1)),
  );
  for (const geometry of [triangle, box]) {
    const plain = new THREE.Group()
      .translateY(10)
      .add(new THREE.Mesh(geometry), new THREE.Mesh(geometry).translateX(4));
    const measure = (object) => new THREE.Box3().setFromObject(object, true);
    assertClose(measure(BatchedInstancedMesh.from(plain)), measure(plain));
  }
});

test("the caller's children are cloned, saved and cleared, and the mesh's own are not", () => {
  const [mesh] = twoBoxes();
  mesh.add(named(new THREE.Object3D(), 'marker'));
  mesh.updateMatrixWorld();
  const clone = mesh.clone();
  clone.updateMatrixWorld();
  assert.equal(clone.children.length, mesh.children.length);
  assert.ok(clone.getObjectByName('marker') && !mesh.clone(false).getObjectByName('marker'));
  assert.deepEqual(
    mesh.toJSON().object.children.map(({ type }) => type),
    ['Mesh', 'Mesh', 'Object3D'],
  );
  assert.equal(mesh.getObjectByName('marker').parent, mesh);
  assert.equal(mesh.clear().getObjectByName('marker'), undefined);
  assertClose(heights(down().intersectObject(mesh)), [10.5]);
});

test('a subset follows its instances, which rays still find once on the mesh', () => {
  const [mesh, first, second] = twoBoxes();
  const subset = mesh.createSubset([first, second], basic());
  const scene = new THREE.Scene().add(mesh, subset);
  scene.updateMatrixWorld();
  assert.deepEqual(
    down()
      .intersectObject(scene)
      .map(({ handle }) => handle),
    [first],
  );
  const model = mesh.addModel(box);
  mesh.setInstanceModel(first, model);
  assert.deepEqual(sorted(subset.handles()), sorted([first, second]));
  mesh.removeModel(model);
  assert.deepEqual([...subset.handles()], [second]);
});

test('toGroup leaves out hidden instances, and puts colours and opacities into copies of the material', () => {
  const [mesh, , second] = twoBoxes();
  mesh.material.setValues({ color: new THREE.Color(0.5, 1, 1), opacity: 0.5 });
  const before = mesh.material.toJSON();
  mesh.setInstanceColor(second, [0.5, 0, 1]).setInstanceOpacity(second, 0.5);
  mesh.setInstanceVisible(mesh.addInstance(1), false);
  mesh.addInstance(mesh.addModel(box, { shadow: null }));
  mesh.castShadow = true;
  const group = mesh.toGroup();
  assert.deepEqual(
    group.children.map(({ material, position, castShadow }) => [
      ...material.color,
      material.opacity,
      position.x,
      castShadow,
    ]),
    [
      [0.5, 1, 1, 0.5, 0, true],
      [0.25, 0, 1, 0.25, 4, true],
      [0.5, 1, 1, 0.5, 0, false],
    ],
  );
  assert.deepEqual([group.type, group.position.y, mesh.material.toJSON()], ['Group', 10, before]);
  assert.equal(group.children[0].material, mesh.material);
});

test('toGroup gives each geometry back with its own attributes, after others have come and gone around it', () => {
  const [random, mesh, resident] = [seeded(8), new BatchedInstancedMesh(), new Map()];
  const extras = [
    ['color', Float32Array, 3],
    ['color', Float32Array, 4],
    ['tangent', Float32Array, 4],
    ['id', Int32Array, 1],
  ];
  for (let step = 0; step < 60; step++) {
    const geometry = new THREE.SphereGeometry(1, 3 + random.below(6), 3);
    for (const [name, Type, size] of extras.filter(() => random() < 0.3)) {
      const values = Type.from({ length: size * geometry.attributes.position.count }, () => random.below(2 ** 30));
      geometry.setAttribute(name, new THREE.BufferAttribute(values, size));
    }
    const model = mesh.addModel(geometry);
    resident.set(model, geometry);
    mesh.addInstance(model, at(model));
    const gone = random.pick([...resident.keys()]);
    if (resident.size > 6 && resident.delete(gone)) mesh.removeModel(gone);
    const arrays = ({ attributes, index }) => [
      [...index.array],
      Object.fromEntries(Object.entries(attributes).map(([name, { array }]) => [name, array])),
    ];
    const { children } = (step % 2 ? mesh : mesh.clone()).toGroup();
    assert.equal(children.length, resident.size);
    for (const child of children) assert.deepEqual(arrays(child.geometry), arrays(resident.get(child.position.x)));
  }
});
