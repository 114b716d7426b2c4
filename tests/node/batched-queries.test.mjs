// Rays, queries and bounds on batched meshes, against plain three.js meshes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Geometry } from 'myriad-mesh';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { assertQueries, assertSameHits, plainMesh, raysAt } from './batched-helpers.mjs';
import { BOX_MODEL, box, forEachBatchedMesh } from './entries.mjs';
import { assertClose, at, awkwardMatrix, placeInWorld, sorted } from './helpers.mjs';

const down = (x = 0.1) => new THREE.Raycaster(new THREE.Vector3(x, 50, 0.2), new THREE.Vector3(0, -1, 0));
const knot = () => new THREE.TorusKnotGeometry(0.6, 0.2, 16, 4);

function edited(edit) {
  const geometry = knot();
  edit(geometry);
  return geometry;
}

function interleave(geometry) {
  const { position, normal, uv } = geometry.attributes;
  const buffer = new THREE.InterleavedBuffer(new Float32Array(position.count * 9), 9);
  for (const [name, source, offset] of [
    ['uv', uv, 0],
    ['position', position, 2],
    ['normal', normal, 6],
  ]) {
    const attribute = new THREE.InterleavedBufferAttribute(buffer, source.itemSize, offset);
    for (let i = 0; i < source.count; i++)
      for (let k = 0; k < source.itemSize; k++) attribute.setComponent(i, k, source.getComponent(i, k));
    geometry.setAttribute(name, attribute);
  }
}

function quantise(geometry) {
  for (const [name, Type] of Object.entries({ position: Int16Array, normal: Int8Array, uv: Uint16Array })) {
    const { array, itemSize } = geometry.attributes[name];
    const attribute = new THREE.BufferAttribute(new Type(array.length), itemSize, true);
    for (const [i, value] of array.entries())
      attribute.setComponent(Math.floor(i / itemSize), i % itemSize, value * 0.8);
    geometry.setAttribute(name, attribute);
  }
}

/** Geometries as loaders give them. */
const GEOMETRIES = {
  'with an index': knot,
  'without an index': () => knot().toNonIndexed(),
  'with an index of bytes': () => edited((each) => each.setIndex(new THREE.Uint8BufferAttribute(each.index.array, 1))),
  'without normals': () => knot().deleteAttribute('normal'),
  'with positions alone': () => knot().toNonIndexed().deleteAttribute('normal').deleteAttribute('uv'),
  interleaved: () => edited(interleave),
  quantised: () => edited(quantise),
  'with a draw range': () => edited((each) => each.setDrawRange(30, 240)),
  'with a draw range that starts inside a triangle': () => edited((each) => each.setDrawRange(31, 240)),
  'away from its origin': () => knot().translate(0.7, 0, 0),
  'with an infinite sphere': () => Object.assign(knot(), { boundingSphere: new THREE.Sphere(undefined, Infinity) }),
};

function trianglesOf({ geometry, matrixWorld }) {
  const { position } = (geometry.index ? geometry.toNonIndexed() : geometry).attributes;
  const corner = (i) => new THREE.Vector3().fromBufferAttribute(position, i).applyMatrix4(matrixWorld);
  return Array.from(
    { length: position.count / 3 },
    (_, i) => new THREE.Triangle(...[0, 1, 2].map((k) => corner(3 * i + k))),
  );
}

forEachBatchedMesh(({ create, entry }) => {
  /** A mesh with a model for each list of geometries, and the same scene of plain meshes. */
  function sceneOf(random, shapes, count) {
    const mesh = create({}, entry.material(THREE.DoubleSide));
    const world = placeInWorld(mesh, random);
    const models = shapes.map((geometries) => {
      const parts = geometries.map((geometry, i) => ({
        geometry,
        side: random.pick([undefined, THREE.FrontSide, THREE.BackSide, THREE.DoubleSide]),
        matrix: i > 0 ? awkwardMatrix(random, 1, false) : undefined,
      }));
      const given = parts.map(({ side, ...part }) =>
        side === undefined ? part : { ...part, material: entry.material(side) },
      );
      return { parts, model: mesh.addModel(given, { levels: [{ shape: box, distance: 1 }] }) };
    });
    const plain = Array.from({ length: count }, (_, i) => {
      const [{ parts, model }, place] = [models[i % models.length], awkwardMatrix(random, 6, false)];
      const handle = mesh.addInstance(model, place);
      return parts.map(({ geometry, side = THREE.DoubleSide, matrix = at(0) }, part) => {
        const material = new THREE.MeshBasicMaterial({ side });
        return Object.assign(plainMesh(geometry, material, world, place, matrix), {
          userData: { handle, model, part },
        });
      });
    }).flat();
    return { mesh, plain };
  }

  function compareRays(random, { mesh, plain }, count) {
    let total = 0;
    const further = ({ object }) => ({ ...object.userData, instanceId: undefined });
    for (const raycaster of raysAt(
      random,
      plain.map(({ matrixWorld }) => matrixWorld),
      count,
    )) {
      if (random() < 0.3) Object.assign(raycaster, { near: 38, far: 40.2 });
      const [expected, hits] = [raycaster.intersectObjects(plain), mesh.raycast(raycaster, [])];
      total += assertSameHits(hits, expected, further);
      assert.ok(hits.every(({ object }) => object === mesh));
      assertSameHits(mesh.raycast(Object.assign(raycaster, { firstHitOnly: true }), []), expected.slice(0, 1), further);
    }
    assert.ok(total > count / 3, `${total} hits`);
  }

  for (const [name, make] of Object.entries(GEOMETRIES)) {
    test(`rays hit a geometry ${name} as they hit plain meshes`, () => {
      const random = seeded(name.length);
      compareRays(random, sceneOf(random, [[make()], [box, make()]], 6), 40);
    });
  }

  test('rays hit models of many parts, all of different kinds, as they hit plain meshes', () => {
    const random = seeded(1);
    const all = Object.values(GEOMETRIES).map((make) => make());
    compareRays(random, sceneOf(random, [all.slice(0, 4), all.slice(4, 5), all.slice(5), []], 40), 100);
  });

  test('exact queries find the instances with a triangle in the volume, and the others find at least those', () => {
    const random = seeded(2);
    const { mesh, plain } = sceneOf(random, [[knot()], [box, knot().translate(2, 0, 0)]], 60);
    const triangles = plain.map(trianglesOf);
    let total = 0;
    for (let i = 0; i < 25; i++) {
      const center = new THREE.Vector3(...random.vector(-1, 1)).applyMatrix4(random.pick(plain).matrixWorld);
      const sphere = new THREE.Sphere(center, random.between(0.2, 3));
      for (const { exact, loose } of assertQueries(mesh, plain, triangles, sphere)) {
        assert.ok(loose < 50);
        total += exact;
      }
    }
    assert.ok(total > 75);
  });

  test("bounds go by each instance's model, with its levels, and follow a change of model", () => {
    const mesh = create();
    const tall = mesh.addModel([{ geometry: box }, { geometry: box, matrix: at(0, 4) }]);
    const wide = mesh.addModel(box, { levels: [{ shape: new THREE.BoxGeometry(1, 1, 8), distance: 9 }] });
    const [first, second] = mesh.addInstances({ models: [BOX_MODEL, tall], positions: [0, 0, 0, 10, 0, 0] });
    const boxOf = (min, max) => new THREE.Box3().setFromArray([...min, ...max]);
    assertClose(mesh.boundingBox, boxOf([-0.5, -0.5, -0.5], [10.5, 4.5, 0.5]));
    assertClose(mesh.boundsOf([second]), boxOf([9.5, -0.5, -0.5], [10.5, 4.5, 0.5]));
    assert.ok(new THREE.Sphere().copy(mesh.boundingSphere).containsPoint(new THREE.Vector3(10.49, 4.49, 0.49)));
    assert.deepEqual([...mesh.querySphere({ center: [0, 0, 3.5], radius: 0.1 })], []);
    mesh.setInstanceModel(first, wide).removeModel(tall);
    assertClose(mesh.boundingBox, boxOf([-0.5, -0.5, -4], [0.5, 0.5, 4]));
    assert.deepEqual([...mesh.querySphere({ center: [0, 0, 3.5], radius: 0.1 })], [first]);
  });

  test('a geometry is copied when its model is added, so a scratch one can serve again', () => {
    const [mesh, scratch] = [create(), new THREE.BoxGeometry()];
    scratch.computeBoundingSphere();
    const matrix = at(0);
    for (let i = 0; i < 3; i++) {
      mesh.addInstance(mesh.addModel([{ geometry: scratch, matrix }]), at(100 * i));
      // With no needsUpdate, and a sphere that is now too small.
      const { array } = scratch.attributes.position;
      for (const [k, value] of array.entries()) array[k] = 4 * value;
      matrix.elements[13]++;
    }
    scratch.dispose();
    assertClose(
      [0.1, 101.9, 207.9].map((x) => mesh.raycast(down(x), [])[0]?.point.y),
      [0.5, 3, 10],
    );
  });

  test('rays go by the sides that the materials have now', () => {
    const [own, usual] = [entry.material(), entry.material()];
    const mesh = create({}, usual);
    mesh.addInstance(
      mesh.addModel([
        { geometry: box, material: own },
        { geometry: box, matrix: at(0, 5) },
      ]),
    );
    const heights = () => sorted(mesh.raycast(down(), []).map(({ point }) => point.y));
    assertClose(heights(), [0.5, 5.5]);
    own.side = entry.material(THREE.BackSide).side;
    mesh.material = entry.material(THREE.DoubleSide);
    assertClose(heights(), [-0.5, 4.5, 5.5]);
  });

  test('rays and queries find an instance beyond its maxDistance', () => {
    const mesh = create();
    const handle = mesh.addInstance(mesh.addModel(box, { maxDistance: 0 }));
    assert.deepEqual(
      [mesh.raycast(down(), [])[0].handle, ...mesh.querySphere(new THREE.Sphere(undefined, 1))],
      [handle, handle],
    );
  });

  if (entry.isThree) return;

  test('a model keeps one of our own geometries through its disposal', () => {
    const [mesh, geometry] = [create(), Geometry.box(2, 2, 2)];
    mesh.addInstance(mesh.addModel(geometry));
    geometry.dispose();
    mesh.addInstance(mesh.addModel(geometry), at(0, 5));
    assertClose(
      mesh.raycast(down()).map(({ point, model }) => [point.y, model]),
      [
        [1, 2],
        [6, 3],
      ],
    );
  });
});
