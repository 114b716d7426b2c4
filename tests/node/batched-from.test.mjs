// BatchedInstancedMesh.from, and the ways back to stock objects. The reference is the source itself.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { BatchedInstancedMesh, DynamicInstancedMesh, memoryStats } from 'myriad-mesh/three';
import * as THREE from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { seeded } from '../support/random.mjs';
import { assertSameHits, raysAt, settledBytes, visibleHits } from './batched-helpers.mjs';
import '../support/file-reader.mjs';
import { box } from './entries.mjs';
import { assertClose, at, colorOf, randomMatrix } from './helpers.mjs';

const sample = new URL('../../../shared/data/GpuInstancesMetadata.gltf', import.meta.url);
const standard = (side = THREE.FrontSide) => new THREE.MeshStandardMaterial({ side });
const down = (x = 0.1) => new THREE.Raycaster(new THREE.Vector3(x, 50, 0.2), new THREE.Vector3(0, -1, 0));

// What the loader needs of a browser.
globalThis.ProgressEvent ??= Event;

async function throughGltf(object) {
  const bytes = await new GLTFExporter().parseAsync(object, { binary: true });
  return (await new GLTFLoader().parseAsync(bytes, '')).scene;
}

/** Nested, mirrored and scaled nodes, with three kinds of mesh and an InstancedMesh. */
function building(random) {
  const sides = Array.from({ length: 6 }, (_, i) => standard(i % 2 ? THREE.DoubleSide : THREE.FrontSide));
  const kinds = [
    [box, sides[0]],
    [box, sides],
    [new THREE.ConeGeometry(0.7, 1, 6).toNonIndexed(), sides[1]],
  ];
  const nodes = [new THREE.Group()];
  for (let i = 0; i < 24; i++) {
    const node = i % 4 === 3 ? new THREE.Group() : new THREE.Mesh(...kinds[i % 4]);
    random.pick(nodes).add(node);
    nodes.push(node);
  }
  const crowd = new THREE.InstancedMesh(box, sides[0], 5);
  for (let i = 0; i < 5; i++) crowd.setMatrixAt(i, randomMatrix(random, 3));
  nodes[4].add(crowd);
  for (const node of nodes) {
    randomMatrix(random, 3).decompose(node.position, node.quaternion, node.scale);
    if (random() < 0.3) node.scale.x *= -1;
  }
  return nodes[0];
}

function raysThrough(object, count) {
  const places = [];
  object.updateWorldMatrix(true, true);
  object.traverseVisible((each) => each.isMesh && places.push(each.matrixWorld));
  return raysAt(seeded(9), places, count);
}

/** For objects whose triangles may be numbered differently. */
function assertSameSurfaces(actual, expected) {
  const surfaces = (hits) => hits.map(({ distance, uv }) => ({ distance, uv }));
  let total = 0;
  actual.updateMatrixWorld();
  for (const raycaster of raysThrough(expected, 60)) {
    const hits = visibleHits(raycaster, expected);
    assertClose(surfaces(raycaster.intersectObject(actual)), surfaces(hits), 2e-3);
    total += hits.length;
  }
  assert.ok(total > 40);
}

/** Under the same parent, the result is hit as the source is, and each hit leads back to its object. */
function assertSameAsSource(source, rays = raysThrough(source, 80)) {
  const sources = new Map();
  const mesh = BatchedInstancedMesh.from(source, { onInstance: (handle, ...from) => sources.set(handle, from) });
  source.parent?.add(mesh);
  mesh.updateWorldMatrix(true, false);
  assert.deepEqual([...sources.keys()], [...mesh.handles()]);
  const handleOf = ({ object, instanceId }) => [...sources].find(([, [a, b]]) => a === object && b === instanceId)[0];
  let total = 0;
  for (const raycaster of rays) {
    const expected = visibleHits(raycaster, source);
    total += assertSameHits(raycaster.intersectObject(mesh), expected, (hit) => ({ handle: handleOf(hit), part: 0 }));
  }
  assert.ok(total > rays.length / 3, `${total} hits`);
  return mesh;
}

test('from gives the hits of its source, with a model for each pair of geometry and material', () => {
  const source = building(seeded(1));
  new THREE.Scene().add(source).rotateY(1).translateX(30);
  const mesh = assertSameAsSource(source);
  assert.deepEqual([mesh.models().length, mesh.instanceCount], [3, 18 + 5]);
});

test('from takes a lone mesh, and nodes whose matrices the caller keeps', () => {
  const [lone, local, world] = [0, 1, 2].map(() => new THREE.Mesh(box, standard()));
  assertSameAsSource(lone.translateX(5).rotateX(1));
  Object.assign(local, { matrixAutoUpdate: false, matrix: at(3, 0.3) });
  Object.assign(world, { matrixWorldAutoUpdate: false, matrixWorld: at(-4, 0.6) });
  const source = new THREE.Group().add(local.translateZ(50), world).rotateZ(2).translateY(9);
  assertSameAsSource(source);
});

test('from leaves its source as it is, with matrices that are out of date', () => {
  const source = building(seeded(2));
  const describe = () => {
    const all = [];
    source.traverse(({ matrixWorld, matrixWorldNeedsUpdate, geometry, material }) =>
      all.push([[...matrixWorld.elements], matrixWorldNeedsUpdate, geometry?.boundingSphere, material?.version]),
    );
    return [source.toJSON(), all];
  };
  const before = describe();
  const mesh = BatchedInstancedMesh.from(source);
  mesh.updateMatrixWorld();
  assert.deepEqual(describe(), before);
  assertSameSurfaces(mesh, source);
});

test('from leaves out what is hidden, and takes the colours and the count of an InstancedMesh', () => {
  const crowd = new THREE.InstancedMesh(box, standard(), 3).setColorAt(1, new THREE.Color(0, 0.5, 1));
  crowd.count = 2;
  const hidden = Object.assign(new THREE.Group(), { visible: false }).add(new THREE.Mesh(box), new THREE.PointLight());
  const mesh = BatchedInstancedMesh.from(new THREE.Group().add(hidden, crowd, new THREE.Mesh(box), new THREE.Camera()));
  assert.deepEqual(
    Array.from(mesh.handles(), (handle) => colorOf(mesh, handle)),
    [
      [1, 1, 1],
      [0, 0.5, 1],
      [1, 1, 1],
    ],
  );
  const empty = BatchedInstancedMesh.from(new THREE.Group());
  assert.equal(empty.getInstanceModel(empty.addInstance(empty.addModel(box))), 1);
});

test('each LOD becomes one instance, and equal ones share a model', () => {
  const lod = new THREE.LOD()
    .addLevel(new THREE.Mesh(box, standard()))
    .addLevel(new THREE.Mesh(new THREE.PlaneGeometry()), 30);
  const source = new THREE.Group().add(lod, lod.clone().translateX(7));
  const reported = [];
  const mesh = BatchedInstancedMesh.from(source, { onInstance: (_, object) => reported.push(object) });
  assert.deepEqual([reported, mesh.models().length], [source.children, 1]);
  assert.deepEqual(
    mesh.toGroup().children.map(({ position, levels }) => [position.x, ...levels.map(({ distance }) => distance)]),
    [
      [0, 0, 30],
      [7, 0, 30],
    ],
  );
});

test('meshes keep their own shadows, order and layers, and a ray hits only those on its layers', () => {
  const material = standard();
  const meshes = [0, 1, 2].map((i) => new THREE.Mesh(box, material).translateY(2 * i));
  Object.assign(meshes[0], { castShadow: true, renderOrder: 2 });
  Object.assign(meshes[1], { receiveShadow: true }).layers.set(3);
  meshes[2].layers.enable(31);
  const source = new THREE.Group().add(...meshes);
  const mesh = BatchedInstancedMesh.from(source);
  const settings = (each) => [each.castShadow, each.receiveShadow, each.renderOrder, each.layers.mask >>> 0];
  assert.deepEqual(mesh.toGroup().children.map(settings), meshes.map(settings));
  for (const layer of [0, 3, 31, 5]) {
    for (const firstHitOnly of [false, true]) {
      const raycaster = Object.assign(down(), { firstHitOnly });
      raycaster.layers.set(layer);
      assertSameHits(raycaster.intersectObject(mesh), visibleHits(raycaster, source).slice(0, firstHitOnly ? 1 : 9));
    }
  }
});

function withLevels(count, hysteresis = 0) {
  const lod = new THREE.LOD();
  for (let i = 0; i < count; i++) lod.addLevel(new THREE.Mesh(box), i, hysteresis);
  return lod;
}

const meshWith = (members, geometry = box) => Object.assign(new THREE.Mesh(geometry), members);
const crowdWith = (members) => Object.assign(new THREE.InstancedMesh(box, standard(), 1), members);
const perInstance = () => new THREE.InstancedBufferAttribute(new Float32Array(3), 3);

const REFUSED = {
  'a BatchedMesh': [() => new THREE.BatchedMesh(1, 3), /is a BatchedMesh/],
  'a light': [() => new THREE.PointLight(), /is a light/],
  'a sprite': [() => new THREE.Sprite(), /is a sprite/],
  points: [() => new THREE.Points(), /points/],
  lines: [() => new THREE.LineSegments(), /lines/],
  'a skinned mesh': [() => new THREE.SkinnedMesh(box), /is skinned/],
  'a morphed mesh': [() => meshWith({ morphTargetInfluences: [0, 0.5] }), /is morphed/],
  'an instanced geometry': [() => meshWith({}, new THREE.InstancedBufferGeometry()), /instanced/],
  'an instanced attribute': [() => crowdWith({ geometry: box.clone().setAttribute('wind', perInstance()) }), /"wind"/],
  'a raw shader': [() => meshWith({ material: new THREE.RawShaderMaterial() }), /RawShaderMaterial/],
  'a hook': [() => meshWith({ onBeforeRender() {} }), /onBeforeRender/],
  'a group with a renderOrder': [() => Object.assign(new THREE.Group(), { renderOrder: 1 }), /renderOrder/],
  'a mesh of this library': [() => new DynamicInstancedMesh(box), /of this library/],
  'a matrix that is not finite': [() => meshWith({}).translateX(NaN), /not finite/],
  'a colour that is not finite': [
    () => crowdWith({}).setColorAt(0, new THREE.Color(NaN, 0, 0)),
    /colour that is not finite/,
  ],
  'a broken index': [() => meshWith({}, new THREE.PlaneGeometry().setIndex([0, 1, 99])), /indices\[2\] = 99/],
  'a missing geometry': [() => meshWith({ geometry: null }), /not a BufferGeometry/],
  'a colour for a material': [() => meshWith({ material: 'red' }), /not a Material/],
  'too many levels': [() => withLevels(17), /at most 15/],
  'a hysteresis above 1': [() => withLevels(2, 3), /hysteresis/],
};

for (const [name, [make, message]] of Object.entries(REFUSED)) {
  test(`from refuses ${name}, names the object, and keeps no memory`, () => {
    const odd = Object.assign(make(), { name: 'odd' });
    const source = new THREE.Group().add(new THREE.Mesh(box), new THREE.Group().add(odd));
    const { bytesInUse } = memoryStats();
    assert.throws(
      () => BatchedInstancedMesh.from(source),
      (error) => {
        assert.ok([TypeError, RangeError].includes(error.constructor));
        assert.match(error.message, /^BatchedInstancedMesh.from: (in )?the \w+ "odd"/);
        assert.match(error.message, message);
        return true;
      },
    );
    assert.equal(memoryStats().bytesInUse, bytesInUse);
  });
}

test('from refuses an LOD in another, unless both measure from the same point', () => {
  const inner = Object.assign(withLevels(2), { name: 'inner' });
  const outer = new THREE.LOD().addLevel(inner).addLevel(new THREE.Mesh(box), 50);
  const { levels } = BatchedInstancedMesh.from(outer).toGroup().children[0];
  assert.deepEqual(
    levels.map(({ distance }) => distance),
    [0, 1, 50],
  );
  inner.position.x = 9;
  assert.throws(() => BatchedInstancedMesh.from(outer), { name: 'TypeError', message: /LOD "inner" is inside an LOD/ });
});

test('a mesh with no vertices adds nothing to the box, as an instance or as a part', () => {
  const source = new THREE.Group().add(new THREE.Mesh(box), new THREE.Mesh().translateX(100));
  const whole = new BatchedInstancedMesh();
  whole.addInstance(whole.addModel(source));
  for (const mesh of [BatchedInstancedMesh.from(source), whole])
    assertClose(mesh.boundingBox, new THREE.Box3().setFromObject(source));
});

test('meshes are drawn together only if their materials and settings agree', () => {
  const [first, second, depth] = [standard(), standard(), new THREE.MeshDepthMaterial()];
  const kinds = [{}, { material: second }, { renderOrder: 1 }, { renderOrder: 2 }, { customDepthMaterial: depth }];
  const meshes = [...kinds, ...kinds].map((kind) => meshWith({ material: first, ...kind }, box.clone()));
  const mesh = BatchedInstancedMesh.from(new THREE.Group().add(...meshes));
  const countDrawn = () => {
    let count = 0;
    mesh.traverse(({ isMesh }) => isMesh && count++);
    return count;
  };
  assert.deepEqual([mesh.models().length, countDrawn()], [10, 5]);
  for (const model of [1, 2, 6]) mesh.removeModel(model);
  assert.equal(countDrawn(), 4);
  mesh.addModel([{ geometry: box, material: second }]);
  assert.equal(countDrawn(), 4);
});

test("a glTF file's own values for instances are left out, unless a shader may read them", () => {
  const geometry = box.clone().setAttribute('_FEATURE_ID_0', perInstance());
  const plain = crowdWith({ geometry });
  const [{ geometry: kept }] = BatchedInstancedMesh.from(plain).toGroup().children;
  assert.deepEqual(Object.keys(kept.attributes), ['position', 'normal', 'uv']);
  for (const material of [new THREE.ShaderMaterial(), Object.assign(standard(), { onBeforeCompile() {} })]) {
    const source = new THREE.Group().add(plain, crowdWith({ geometry, material }));
    assert.throws(() => BatchedInstancedMesh.from(source), { name: 'TypeError', message: /"_FEATURE_ID_0"/ });
  }
});

test('from refuses wrong arguments, and frees the mesh if onInstance throws', async () => {
  const before = await settledBytes();
  const source = building(seeded(3));
  for (const [given, message] of [
    [[box], /object/],
    [[source, { onInstance: 1 }], /onInstance/],
    [[source, { on: 1 }], /"on"/],
  ])
    assert.throws(() => BatchedInstancedMesh.from(...given), { name: 'TypeError', message });
  assert.throws(() => BatchedInstancedMesh.from(source, { onInstance: () => assert.fail('mine') }), /mine/);
  assert.equal(memoryStats().bytesInUse, before);
});

test('toGroup, and toJSON through ObjectLoader, give the surfaces of the source', () => {
  const source = building(seeded(4));
  const mesh = BatchedInstancedMesh.from(source);
  assertSameSurfaces(mesh.toGroup(), source);
  const scene = new THREE.Scene().add(mesh);
  scene.updateMatrixWorld();
  for (const saved of [mesh, scene])
    assertSameSurfaces(new THREE.ObjectLoader().parse(JSON.parse(JSON.stringify(saved))), source);
});

test('a glTF scene is taken as GLTFLoader gives it, whole or as a shape', async () => {
  const scene = await throughGltf(building(seeded(5)));
  assertSameAsSource(scene);
  const mesh = new BatchedInstancedMesh();
  mesh.addInstance(mesh.addModel(scene));
  assertSameSurfaces(mesh, scene);
});

test('GLTFExporter writes what toGroup gives', async () => {
  const random = seeded(6);
  const source = new THREE.Group();
  for (let i = 0; i < 8; i++) source.add(new THREE.Mesh(box, standard()).rotateX(i).translateY(random.between(1, 5)));
  assertSameSurfaces(await throughGltf(BatchedInstancedMesh.from(source).toGroup()), source);
});

test('the glTF sample with GPU instances is hit as it is loaded', {
  skip: !existsSync(sample) && 'no sample',
}, async () => {
  const { scene } = await new GLTFLoader().parseAsync(readFileSync(sample, 'utf8'), '');
  const crowd = scene.getObjectByProperty('isInstancedMesh', true);
  scene.updateMatrixWorld();
  const placeOf = (_, i) => crowd.getMatrixAt(i, new THREE.Matrix4()).premultiply(crowd.matrixWorld);
  const mesh = assertSameAsSource(scene, raysAt(seeded(7), Array.from({ length: crowd.count }, placeOf), 60));
  assert.deepEqual([mesh.models().length, mesh.instanceCount], [1, crowd.count]);
});
