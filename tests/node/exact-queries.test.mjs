// Exact queries, against a test of every triangle of every instance.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { forEachMesh } from './entries.mjs';
import { assertRefused, at, awkwardMatrix, placeInWorld, preservingOperations, sorted } from './helpers.mjs';

const EXACT = { exact: true };
const vector = (values) => new THREE.Vector3(...values);
const cube = (center, size) => new THREE.Box3().setFromCenterAndSize(vector(center), vector([size, size, size]));
const ball = (center, radius) => new THREE.Sphere(vector(center), radius);
const knot = () => new THREE.TorusKnotGeometry(0.8, 0.15, 20, 4);

function interleaved(source) {
  const { position } = source.attributes;
  const values = Array.from({ length: position.count }, (_, i) => [
    99,
    ...position.array.subarray(i * 3, i * 3 + 3),
    99,
  ]);
  const buffer = new THREE.InterleavedBuffer(Float32Array.from(values.flat()), 5);
  return new THREE.BufferGeometry()
    .setAttribute('position', new THREE.InterleavedBufferAttribute(buffer, 3, 1))
    .setIndex(source.index);
}

const geometries = {
  indexed: knot(),
  unindexed: new THREE.TetrahedronGeometry(1.2),
  interleaved: interleaved(new THREE.TorusGeometry(1, 0.1, 4, 8)),
  'partly drawn': Object.assign(knot(), { drawRange: { start: 120, count: 150 } }),
};

function trianglesOf({ index, attributes: { position }, drawRange }, matrix) {
  const corner = (i) => new THREE.Vector3().fromBufferAttribute(position, index?.getX(i) ?? i).applyMatrix4(matrix);
  const end = Math.min(drawRange.start + drawRange.count, (index ?? position).count);
  const triangles = [];
  for (let i = drawRange.start; i < end; i += 3)
    triangles.push(new THREE.Triangle(corner(i), corner(i + 1), corner(i + 2)));
  return triangles;
}

/** A triangle of a flat instance may be a line, for which three.js's nearest point is NaN. Its edges then tell. */
function touchesSphere(triangle, { center, radius }) {
  const { a, b, c } = triangle;
  const nearest = new THREE.Vector3();
  if (triangle.getArea() > 1e-9) return triangle.closestPointToPoint(center, nearest).distanceTo(center) <= radius;
  const edges = [new THREE.Line3(a, b), new THREE.Line3(b, c), new THREE.Line3(c, a)];
  return edges.some((edge) => edge.closestPointToPoint(center, true, nearest).distanceTo(center) <= radius);
}

function touchesFrustum({ a, b, c }, { planes }) {
  let polygon = [a, b, c];
  for (const plane of planes) {
    polygon = polygon.flatMap((from, i) => {
      const to = polygon[(i + 1) % polygon.length];
      const [here, there] = [plane.distanceToPoint(from), plane.distanceToPoint(to)];
      const crossing = here * there < 0 ? [from.clone().lerp(to, here / (here - there))] : [];
      return here >= 0 ? [from, ...crossing] : crossing;
    });
  }
  return polygon.length > 0;
}

function aim(camera, eye, target) {
  camera.position.copy(eye);
  camera.lookAt(target);
  camera.updateMatrixWorld();
  camera.updateProjectionMatrix();
  return camera;
}

/** By method: a volume near `center`, and the test of a triangle against it. */
const VOLUMES = {
  queryBox(random, center) {
    const box = new THREE.Box3().setFromCenterAndSize(center, vector(random.vector(0.2, 5)));
    return [box, (triangle) => box.intersectsTriangle(triangle)];
  },
  querySphere(random, center) {
    const sphere = new THREE.Sphere(center, random.between(0.2, 2.5));
    return [sphere, (triangle) => touchesSphere(triangle, sphere)];
  },
  queryFrustum(random, center) {
    const eye = vector(random.vector(-4, 4)).add(center);
    const camera = random.pick([
      new THREE.PerspectiveCamera(random.between(5, 40), 1.5, 2, 7),
      new THREE.OrthographicCamera(-1, 0.5, 1, -0.3, 2, 7),
    ]);
    const { projectionMatrix, matrixWorldInverse } = aim(camera, eye, center);
    const frustum = new THREE.Frustum().setFromProjectionMatrix(projectionMatrix.clone().multiply(matrixWorldInverse));
    // The same volume, in the other range of depths.
    if (random() < 0.5)
      Object.assign(camera, { coordinateSystem: THREE.WebGPUCoordinateSystem }).updateProjectionMatrix();
    return [camera, (triangle) => touchesFrustum(triangle, frustum)];
  },
};

/** Fills the mesh, and returns a function that compares that many queries of each kind with brute force. */
function populate(mesh, random, count) {
  const world = placeInWorld(mesh, random);
  const shown = [];
  for (let i = 0; i < count; i++) {
    const matrix = awkwardMatrix(random, 4);
    const handle = mesh.addInstance(matrix);
    if (i % 11 === 5) mesh.setInstanceVisible(handle, false);
    else shown.push({ handle, triangles: trianglesOf(mesh.geometry, matrix.premultiply(world)) });
  }
  return (queried, rounds) => {
    for (const [method, make] of Object.entries(VOLUMES)) {
      let [found, bySpheres] = [0, 0];
      for (let round = 0; round < rounds; round++) {
        const [volume, touches] = make(random, vector(random.vector(-3, 3)).applyMatrix4(world));
        const expected = shown.filter(({ triangles }) => triangles.some(touches)).map(({ handle }) => handle);
        assert.deepEqual(sorted(queried[method](volume, EXACT)), sorted(expected), `${method}, round ${round}`);
        found += expected.length;
        bySpheres += queried[method](volume, { exact: false }).length;
      }
      assert.ok(found >= rounds && bySpheres > found * 1.2, `${method}: ${found} exactly, ${bySpheres} by spheres`);
    }
  };
}

forEachMesh(({ create }) => {
  for (const [name, geometry] of Object.entries(geometries)) {
    test(`exact queries find the sheared, mirrored and flat instances of ${name} geometry that touch the volume`, () => {
      const mesh = create({}, geometry);
      populate(mesh, seeded(5), 120)(mesh, 20);
    });
  }

  test('exact queries hold through growth, defragmenting, undo, snapshots, copies and dispose', () => {
    let mesh = create({}, geometries.unindexed);
    const compare = populate(mesh, seeded(6), 120);
    for (const operation of Object.values(preservingOperations(create))) {
      mesh = operation(mesh);
      compare(mesh, 6);
    }
  });

  test("a volume within one triangle's bounds is found only where it meets the triangle", () => {
    // In the plane x + y + z = 30.
    const slope = new THREE.BufferGeometry().setFromPoints([
      vector([30, 0, 0]),
      vector([0, 30, 0]),
      vector([0, 0, 30]),
    ]);
    const mesh = create({}, slope);
    const handle = mesh.addInstance();
    for (const [place, expected] of [
      [10, [handle]],
      [9, []],
      [11, []],
    ]) {
      const center = [place, place, place];
      const camera = aim(new THREE.PerspectiveCamera(10, 1, 0.5, 1.5), vector(center).setZ(place + 1), vector(center));
      assert.deepEqual([...mesh.queryBox(cube(center, 0.5), EXACT)], expected);
      assert.deepEqual([...mesh.querySphere(ball(center, 0.5), EXACT)], expected);
      assert.deepEqual([...mesh.queryFrustum(camera, EXACT)], expected);
      assert.deepEqual([...mesh.queryBox(cube(center, 0.5))], [handle]);
    }
  });

  test('a volume inside a closed shape finds nothing, and one that only touches a face or a corner finds it', () => {
    const mesh = create();
    mesh.addInstance(at(8));
    const counts = [
      mesh.queryBox(cube([8, 0, 0], 0.9), EXACT),
      mesh.querySphere(ball([8, 0, 0], 0.49), EXACT),
      mesh.queryBox(cube([9, 0, 0], 1), EXACT),
      mesh.queryBox(cube([9, 1, 1], 1), EXACT),
      mesh.querySphere(ball([9, 0.1, 0.2], 0.5), EXACT),
      mesh.querySphere(ball([8.5, 0.1, 0.2], 0), EXACT),
      mesh.queryBox(cube([9.001, 0, 0], 1), EXACT),
    ].map(({ length }) => length);
    assert.deepEqual(counts, [0, 0, 1, 1, 1, 1, 0]);
  });

  test('volumes may be endless, without thickness or empty, and instances may be points or lines', () => {
    const mesh = create();
    const scales = [1, 1, 1, 0, 0, 0, 0, 6, 0];
    const [solid, point, line] = mesh.addInstances({ positions: [0, 0, 0, 4, 0, 0, 8, 0, 0], scales });
    const inBox = (min, max) => sorted(mesh.queryBox({ min, max }, EXACT));
    const all = sorted([solid, point, line]);
    assert.deepEqual(inBox([-Infinity, -Infinity, -Infinity], [Infinity, Infinity, Infinity]), all);
    assert.deepEqual(sorted(mesh.querySphere(ball([0, 0, 0], Infinity), EXACT)), all);
    assert.deepEqual(inBox([0.6, -Infinity, -Infinity], [Infinity, Infinity, Infinity]), sorted([point, line]));
    assert.deepEqual(inBox([-9, 0.3, -9], [9, 0.3, 9]), sorted([solid, line]));
    assert.deepEqual([...mesh.querySphere(ball([4.3, 0, 0], 0.31), EXACT)], [point]);
    assert.deepEqual([...mesh.querySphere(ball([8.3, 2, 0], 0.31), EXACT)], [line]);
    assert.deepEqual([...mesh.querySphere(ball([8.3, 2, 0], 0.29), EXACT)], []);
    assert.deepEqual([...mesh.queryBox(new THREE.Box3(), EXACT), ...mesh.querySphere(new THREE.Sphere(), EXACT)], []);
  });

  test("exact queries follow edits of the geometry, and go by neither a level's shape nor maxDistance", () => {
    const geometry = new THREE.PlaneGeometry();
    const mesh = create({}, geometry).addLevel(new THREE.PlaneGeometry(9, 9), 0);
    mesh.maxDistance = 0;
    mesh.addInstance();
    const counts = () => [0, 2].map((x) => mesh.queryBox(cube([x, 0, 0], 0.2), EXACT).length);
    assert.deepEqual(counts(), [1, 0]);
    geometry.translate(2, 0, 0);
    assert.deepEqual(counts(), [0, 1]);
    geometry.setDrawRange(0, 0);
    assert.deepEqual(counts(), [0, 0]);
    mesh.geometry = new THREE.PlaneGeometry(5, 5);
    assert.deepEqual(counts(), [1, 1]);
    mesh.geometry = new THREE.BufferGeometry();
    assert.deepEqual(counts(), [0, 0]);
  });

  test('a misspelt option, an exact that is no boolean and a volume with NaN are refused', () => {
    const mesh = create();
    mesh.addInstance();
    const box = cube([0, 0, 0], 1);
    assertRefused(mesh, () => mesh.queryBox(box, { exakt: true }), TypeError, /^queryBox: .*"exakt".* exact/);
    assertRefused(mesh, () => mesh.queryBox(box, { exact: 1 }), TypeError, /^queryBox: exact is 1; pass true or false/);
    assertRefused(mesh, () => mesh.queryBox(box, true), TypeError, /^queryBox: options is true; .* exact/);
    assertRefused(mesh, () => mesh.queryBox(cube([NaN, 0, 0], 1), EXACT), RangeError, /^queryBox: min\[0\] = NaN/);
    assertRefused(mesh, () => mesh.querySphere(ball([0, 0, 0], NaN), EXACT), RangeError, /^querySphere: radius = NaN/);
  });
});
