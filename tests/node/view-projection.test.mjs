// A camera made from one matrix. The matrices are put together from three.js's, so their eyes and rays are known.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Camera, DynamicInstancedMesh, Geometry } from 'myriad-mesh';
import { Matrix4, Quaternion, Vector3, Vector4, WebGLCoordinateSystem, WebGPUCoordinateSystem } from 'three';
import { seeded } from '../support/random.mjs';
import { assertClose, sorted } from './helpers.mjs';

const CLIP_DEPTHS = {
  webgl: { coordinateSystem: WebGLCoordinateSystem, reversedDepth: false },
  webgpu: { coordinateSystem: WebGPUCoordinateSystem, reversedDepth: false },
  reversed: { coordinateSystem: WebGPUCoordinateSystem, reversedDepth: true },
};

/** Each gives a projection from its sides, its near and far distances, and the two arguments for its depth. */
const LENSES = {
  perspective: (sides, near, far, ...depth) => new Matrix4().makePerspective(...sides, near, far, ...depth),
  orthographic: (sides, near, far, ...depth) =>
    new Matrix4().makeOrthographic(...sides.map((side) => side * 10), near, far, ...depth),
  endless(sides, near, far, system, reversed) {
    const matrix = LENSES.perspective(sides, near, far, system, reversed);
    const limits = reversed ? [0, near] : [-1, system === WebGLCoordinateSystem ? -2 * near : -near];
    [matrix.elements[10], matrix.elements[14]] = limits;
    return matrix;
  },
};

/** Each gives what is done to the picture, and to the world. */
const TWISTS = {
  plain: () => ({}),
  'mirrored picture': () => ({ picture: new Matrix4().makeScale(1, -1, 1) }),
  'mirrored world': () => ({ world: new Matrix4().makeScale(1, -1, 1) }),
  'skewed picture': (random) => ({ picture: new Matrix4().makeShear(random() - 0.5, 0, random() - 0.5, 0, 0, 0) }),
  'skewed world': (random) => ({
    world: new Matrix4().makeShear(...random.vector(-0.4, 0.4), ...random.vector(-0.3, 0.3)),
  }),
  'stretched world': (random) => ({ world: new Matrix4().makeScale(...random.vector(0.2, 5)) }),
};

/** Every lens with every twist and clip depth, in worlds of three sizes, the matrix times three factors. */
function* cameras(seed) {
  const random = seeded(seed);
  const choices = [Object.keys(LENSES), Object.keys(TWISTS), Object.keys(CLIP_DEPTHS), [1, 1e-8, 1e8], [1, 1e-8, 1e8]];
  const combinations = choices.reduce((all, each) => all.flatMap((one) => each.map((last) => [...one, last])), [[]]);
  for (const combination of combinations) {
    const [lens, twist, clipDepth, unit, factor] = combination;
    const { picture = new Matrix4(), world = new Matrix4() } = TWISTS[twist](random);
    const [near, far] = [random.between(0.5, 2), random.between(20, 40)];
    const [x, y] = random() < 0.5 ? [0, 0] : random.vector(-1, 1);
    const [wide, high] = random.vector(0.3, 1.5);
    const sides = [x - wide, x + wide, y + high, y - high].map((side) => side * near);
    const projectionFor = ({ coordinateSystem, reversedDepth }) =>
      LENSES[lens](sides, near, far, coordinateSystem, reversedDepth).premultiply(picture);
    const toWorld = new Matrix4()
      .compose(new Vector3(...random.vector(-100, 100)), new Quaternion(...random.quaternion()), new Vector3(1, 1, 1))
      .premultiply(world)
      .premultiply(new Matrix4().makeScale(unit, unit, unit));
    const matrix = projectionFor(CLIP_DEPTHS[clipDepth]).multiply(toWorld.clone().invert()).multiplyScalar(factor);
    const projection = projectionFor(CLIP_DEPTHS.webgl);
    const unproject = (...ndc) => new Vector3(...ndc).applyMatrix4(projection.clone().invert()).applyMatrix4(toWorld);
    const isOrthographic = lens === 'orthographic';
    const eye = isOrthographic ? unproject(0, 0, -1) : new Vector3().applyMatrix4(toWorld);
    const camera = Camera.fromViewProjection(matrix, { clipDepth });
    const label = combination.join(', ');
    yield { camera, matrix, label, unit, eye, unproject, isOrthographic, projection, toWorld, random };
  }
}

const matrixOf = ({ elements }) => new Matrix4().fromArray(elements);
const vectorOf = ({ x, y, z }) => new Vector3(x, y, z);

function assertNear(actual, expected, reach, label) {
  assert.ok(actual.distanceTo(expected) <= reach, `${label}: ${actual.toArray()} is not ${expected.toArray()}`);
}

test('the two matrices multiply to the one given, up to a positive factor', () => {
  for (const { camera, matrix, label, toWorld } of cameras(1)) {
    // From the camera's own space all entries are of one size, so one tolerance suits them.
    const [actual, expected] = [matrixOf(camera.projectionMatrix).multiply(matrixOf(camera.matrixWorldInverse)), matrix]
      .map((each) => each.clone().multiply(toWorld).elements)
      .map((elements) => elements.map((element) => element / Math.hypot(...elements)));
    assertClose(actual, expected, 1e-10, label);
  }
});

test("the view keeps the world's distances, and has the eye at its origin", () => {
  for (const { camera, label, unit, eye } of cameras(2)) {
    const view = matrixOf(camera.matrixWorldInverse);
    const turn = view.clone().setPosition(0, 0, 0);
    assertClose(turn.clone().transpose().multiply(turn).elements, new Matrix4().elements, 1e-12, label);
    assertNear(new Vector3().setFromMatrixPosition(view.invert()), eye, 1e-8 * unit, label);
  }
});

test('a ray starts at the eye, or on the near plane, and passes through the points that three.js unprojects', () => {
  for (const { camera, label, unit, eye, unproject, isOrthographic, random } of cameras(3)) {
    const [x, y] = random.vector(-1, 1);
    const { ray, near, far } = camera.raycaster(x, y);
    const origin = isOrthographic ? unproject(x, y, -1) : eye;
    assertNear(vectorOf(ray.origin), origin, 1e-8 * unit, `origin of ${label}`);
    assertNear(vectorOf(ray.direction), unproject(x, y, 0.5).sub(origin).normalize(), 1e-8, `direction of ${label}`);
    assert.deepEqual([near, far], [0, Infinity]);
  }
});

/** Whether all of a small box around a point is in view, or undefined if it is near the border. */
function isInView(point, projection) {
  const outsides = Array.from({ length: 8 }, (_, corner) => {
    const offset = [1, 2, 4].map((bit) => (corner & bit ? 0.1 : -0.1));
    const { x, y, z, w } = new Vector4(...point.clone().add(new Vector3(...offset)), 1).applyMatrix4(projection);
    return [x > w, x < -w, y > w, y < -w, z > w, z < -w].reduce((bits, beyond) => bits * 2 + beyond, 0);
  });
  if (outsides.every((bits) => bits === 0)) return true;
  return outsides.reduce((all, bits) => all & bits) ? false : undefined;
}

test('queryFrustum finds the instances in view', () => {
  const geometry = Geometry.box();
  const seen = { inside: 0, outside: 0 };
  for (const { camera, label, unit, projection, toWorld, random } of cameras(4)) {
    const mesh = new DynamicInstancedMesh(geometry);
    const inside = [];
    for (let i = 0; i < 40; i++) {
      const depth = random.pick([random.between(-2, 3), random.between(0, 50)]);
      const point = new Vector3(...random.vector(-1.2, 1.2)).multiplyScalar(depth).setZ(-depth);
      const inView = isInView(point, projection);
      if (inView === undefined) continue;
      const size = Array(3).fill(0.005 * unit);
      const handle = mesh.addInstance(new Matrix4().makeScale(...size).setPosition(point.applyMatrix4(toWorld)));
      if (inView) inside.push(handle);
      seen[inView ? 'inside' : 'outside']++;
    }
    for (const exact of [false, true])
      assert.deepEqual(sorted(mesh.queryFrustum(camera, { exact })), sorted(inside), `${label}, exact ${exact}`);
    mesh.delete();
  }
  assert.ok(seen.inside > 3000 && seen.outside > 3000, JSON.stringify(seen));
});

test('a matrix whose near plane is oblique, as for a mirror, has the same eye and rays', () => {
  const random = seeded(5);
  for (const { matrix, label, unit, eye, unproject, isOrthographic } of cameras(5)) {
    if (isOrthographic || !label.includes('webgl')) continue;
    const tilt = new Matrix4().makeShear(0, random() * 0.2, 0, random() * -0.2, 0, 0);
    const { ray } = Camera.fromViewProjection(tilt.multiply(matrix)).raycaster(0.4, -0.7);
    assertNear(vectorOf(ray.origin), eye, 1e-8 * unit, label);
    assertNear(vectorOf(ray.direction), unproject(0.4, -0.7, 0).sub(eye).normalize(), 1e-8, label);
  }
});

const LENS = new Matrix4().makePerspective(-1, 1, 1, -1, 1, 100);
const from = (x, y, z) => LENS.clone().multiply(new Matrix4().makeTranslation(-x, -y, -z));

test('the eye is found to a micrometre at the distance of a planet', () => {
  const eye = new Vector3(6_378_137.125, -4_000_000.5, 1234.25);
  const turn = new Matrix4().makeRotationAxis(new Vector3(1, 2, 3).normalize(), 1);
  const matrix = LENS.clone().multiply(turn.setPosition(eye).invert());
  assertNear(vectorOf(Camera.fromViewProjection(matrix).raycaster(0, 0).ray.origin), eye, 1e-6, 'eye');
});

test('setViewProjection takes any matrix-like on any camera, keeps no reference to it, and returns the camera', () => {
  const expected = structuredClone({ ...Camera.fromViewProjection(from(1, 2, 3)) });
  const { elements } = from(1, 2, 3);
  for (const camera of [Camera.perspective(), Camera.orthographic(), Camera.fromViewProjection(LENS)]) {
    for (const given of [[...elements], Float64Array.from(elements), { elements: [...elements] }]) {
      assert.equal(camera.setViewProjection(LENS).setViewProjection(given), camera);
      (given.elements ?? given).fill(0);
      assert.deepEqual({ ...camera }, expected);
    }
  }
});

test('clipDepth is shown as three.js shows it, and holds for later matrices', () => {
  for (const [clipDepth, shown] of [...Object.entries(CLIP_DEPTHS), [undefined, CLIP_DEPTHS.webgl]]) {
    const lens = (near) => new Matrix4().makeOrthographic(-1, 1, 1, -1, near, 9, ...Object.values(shown));
    const camera = Camera.fromViewProjection(lens(1), { clipDepth }).setViewProjection(lens(3));
    assertClose(camera.raycaster(0, 0).ray, { origin: { x: 0, y: 0, z: -3 }, direction: { x: 0, y: 0, z: -1 } }, 1e-12);
    assert.deepEqual({ coordinateSystem: camera.coordinateSystem, reversedDepth: camera.reversedDepth }, shown);
  }
});

test('a singular or non-finite matrix is refused, and the old camera stays', () => {
  const camera = Camera.fromViewProjection(from(1, 2, 3));
  const before = structuredClone({ ...camera });
  const changed = (change) => from(1, 2, 3).elements.map(change);
  const impossible = [
    Array(16).fill(0),
    Array(16).fill(1),
    ...[0, 1, 2, 3].map((row) => changed((value, i) => (i % 4 === row ? 0 : value))),
    ...[0, 1, 2, 3].map((column) => changed((value, i) => (i >> 2 === column ? 0 : value))),
    // Depth that repeats w, and y that repeats x.
    changed((value, i, all) => (i % 4 === 2 ? all[i + 1] : value)),
    changed((value, i, all) => (i % 4 === 1 ? all[i - 1] * 2 : value)),
    ...[NaN, Infinity, -Infinity].flatMap((bad) =>
      [0, 10, 15].map((at) => changed((value, i) => (i === at ? bad : value))),
    ),
  ];
  for (const matrix of impossible) {
    const refusal = (method) => ({ name: 'RangeError', message: new RegExp(`^${method}: `) });
    assert.throws(() => camera.setViewProjection(matrix), refusal('setViewProjection'), String(matrix));
    assert.throws(() => Camera.fromViewProjection(matrix), refusal('Camera.fromViewProjection'), String(matrix));
    assert.deepEqual({ ...camera }, before);
  }
});

test('what is no matrix or no option is refused by name, and so is setProjection', () => {
  for (const given of [undefined, null, 1, 'matrix', {}, [1, 2, 3]])
    assert.throws(() => Camera.fromViewProjection(given), { message: /^Camera.fromViewProjection: matrix/ });
  assert.throws(() => Camera.fromViewProjection(LENS, { clipDepth: 'vulkan' }), { message: /clipDepth.*reversed/ });
  assert.throws(() => Camera.fromViewProjection(LENS, { depth: 'webgl' }), { name: 'TypeError', message: /"depth"/ });
  const camera = Camera.fromViewProjection(LENS);
  const before = structuredClone({ ...camera });
  for (const lens of [{}, { aspect: 2 }])
    assert.throws(() => camera.setProjection(lens), {
      name: 'TypeError',
      message: /^setProjection: .*setViewProjection/,
    });
  assert.deepEqual({ ...camera }, before);
});
