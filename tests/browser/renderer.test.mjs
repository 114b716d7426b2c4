import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needing } from '../support/browsers.mjs';
import { assertSamePicture, inPage, onBothBackends } from './harness.mjs';

/** Breaks WebGPU in the named way, then asks for 'auto' and for 'webgpu'. */
async function chooseBackend({ DynamicInstancedMesh, Geometry, Camera, Picture, createRenderer, failure }, fault) {
  if (fault === 'no navigator.gpu') delete Navigator.prototype.gpu;
  if (fault === 'no adapter') GPU.prototype.requestAdapter = async () => null;
  if (fault === 'no device')
    GPUAdapter.prototype.requestDevice = () => Promise.reject(new Error('WebGPU refused a device'));
  const renderer = await createRenderer({ canvas: new OffscreenCanvas(32, 32) });
  renderer.render(new DynamicInstancedMesh(Geometry.plane(), undefined, 1), Camera.orthographic({ near: -1 }));
  const { covered } = new Picture(await renderer.readPixels(), 32, 32);
  return [
    renderer.info.backend,
    covered,
    (await failure(() => createRenderer({ canvas: new OffscreenCanvas(1, 1), backend: 'webgpu' })))?.message,
  ];
}

test("'auto' takes WebGPU where it works", needing('webgpu'), async () => {
  assert.deepEqual(await inPage(chooseBackend), ['webgpu', 256, undefined]);
});

for (const fault of ['no navigator.gpu', 'no adapter', 'no device']) {
  const needs = needing('offscreenWebgl2');
  test(`'auto' falls back to WebGL2 with ${fault}, and 'webgpu' says why it cannot`, needs, async () => {
    const [backend, covered, message] = await inPage(chooseBackend, fault);
    assert.deepEqual([backend, covered], ['webgl2', 256]);
    assert.match(message, /WebGPU/);
  });
}

test('a browser with neither API is told so', async () => {
  const error = await inPage(({ createRenderer, failure }) => {
    delete Navigator.prototype.gpu;
    HTMLCanvasElement.prototype.getContext = () => null;
    return failure(() => createRenderer({ canvas: document.createElement('canvas') }));
  });
  assert.match(error.message, /^createRenderer: WebGL2 is not available/);
});

onBothBackends(
  'the canvas shows the frame, antialiased as in three.js, and it can be read frames later',
  async ({ DynamicInstancedMesh, Material, Picture, THREE, compare, perspective, stage, stock }, backend) => {
    const { renderer, canvas } = await stage(backend, { antialias: true });
    const geometry = new THREE.BoxGeometry(3, 3, 3);
    const camera = perspective([3, 4, 7]);
    renderer.render(new DynamicInstancedMesh(geometry, new Material({ lit: false }), 1), camera);
    const shown = Picture.ofCanvas(canvas);
    for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
    const read = new Picture(await renderer.readPixels(), 128, 128);
    const expected = stock({ antialias: true })(new THREE.Mesh(geometry, new THREE.MeshBasicMaterial()), camera);
    // The two APIs mirror the pattern of samples, so an edge may differ by one of the four.
    return [
      compare(shown, read, 0),
      compare(read, expected, 65),
      [...new Set(read.pixels)].sort((a, b) => a - b).length,
    ];
  },
  ([shown, likeStock, shades]) => {
    assertSamePicture(shown, { tolerance: 0 });
    assertSamePicture(likeStock);
    assert.equal(shades, 5);
  },
);

onBothBackends(
  'resizing, by setSize or on the canvas, and the clear colour show in the pixels',
  async ({ DynamicInstancedMesh, Geometry, Material, at, stage }, backend) => {
    const { renderer, canvas, draw } = await stage(backend);
    const mesh = new DynamicInstancedMesh(Geometry.plane(4, 4), new Material({ lit: false }), 1).setMatrixAt(
      0,
      at(-2, 2),
    );
    renderer.setSize(35, 20, 2).setClearColor(0x804020, 0.5);
    const picture = await draw(mesh);
    const sizes = [canvas.width, canvas.height, canvas.style.width, picture.pixels.length];
    const picked = [
      await renderer.pick(17, 9),
      await renderer.pick(18, 9),
      await renderer.pick(-1, 0),
      await renderer.pick(35, 0),
    ];
    canvas.width = 10;
    return [sizes, picture.rgba(34, 19), picture.rgba(35, 20), picked.map(Boolean), (await draw(mesh)).pixels.length];
  },
  ([sizes, inside, outside, picked, resized]) => {
    assert.deepEqual(
      [sizes, inside, picked, resized],
      [[70, 40, '35px', 70 * 40 * 4], [255, 255, 255, 255], [true, false, false, false], 10 * 40 * 4],
    );
    assert.deepEqual([outside.slice(0, 3), Math.abs(outside[3] - 127.5)], [[64, 32, 16], 0.5]);
  },
);

test('three renderers on one page draw one mesh, and each sees every change', needing('webgpu'), async () => {
  const results = await inPage(async ({ DynamicInstancedMesh, Geometry, Material, at, stage }) => {
    const stages = [await stage('webgl2'), await stage('webgpu'), await stage('webgl2')];
    const mesh = new DynamicInstancedMesh(Geometry.plane(), new Material(), { capacity: 1 });
    const covered = [];
    for (let step = 0; step < 6; step++) {
      mesh.addInstance(at(step - 3));
      covered.push((await stages[step % 3].draw(mesh)).covered / 256);
    }
    stages[0].renderer.dispose();
    mesh.removeInstance(mesh.handleAt(0));
    return [...covered, (await stages[2].draw(mesh)).covered / 256, (await stages[1].draw(mesh)).covered / 256];
  });
  assert.deepEqual(results, [1, 2, 3, 4, 5, 6, 5, 5]);
});

onBothBackends(
  'misuse gets an error that names the method, and the last frame stays',
  async ({ DynamicInstancedMesh, Geometry, THREE, at, createRenderer, failure, stage }, backend) => {
    const { renderer, camera, draw, canvas } = await stage(backend);
    const create = (changes) => Object.assign(new DynamicInstancedMesh(Geometry.plane(), undefined, 1), changes);
    const [mesh, deleted] = [create(), create()];
    deleted.delete();
    await draw(mesh);
    const errors = [];
    const attempts = [
      () => renderer.render(undefined, camera),
      () => renderer.render([mesh, {}], camera),
      () => renderer.render([mesh, mesh], camera),
      () => renderer.render(deleted, camera),
      () => renderer.render(mesh),
      () => renderer.render(mesh, { ...camera, projectionMatrix: at(NaN) }),
      () => renderer.render(create({ matrixWorld: at(NaN) }), camera),
      () => renderer.render(create({ material: new THREE.MeshBasicMaterial() }), camera),
      () => renderer.render(create({ geometry: new THREE.PlaneGeometry().setIndex([0, 1, 7]) }), camera),
      () => renderer.setSize(NaN, 1),
      () => renderer.setSize(1, 1, 0),
      () => renderer.setSize(100_000, 1),
      () => renderer.setClearColor('red'),
      () => renderer.pick(NaN, 0),
      () => createRenderer({ canvas: '#canvas' }),
      () => createRenderer({ canvas, backend: 'webgl' }),
    ];
    for (const attempt of attempts) errors.push(await failure(attempt));
    const kept = [canvas.width, (await renderer.pick(64, 64))?.object === mesh];
    renderer.dispose();
    renderer.dispose();
    for (const attempt of [() => renderer.render(mesh, camera), () => renderer.readPixels()])
      errors.push(await failure(attempt));
    return { kept, errors: errors.map((error) => `${error?.name} ${error?.message.split(':')[0]}`) };
  },
  ({ kept, errors }) => {
    const [T, R] = ['TypeError', 'RangeError'];
    assert.deepEqual(kept, [128, true]);
    assert.deepEqual(errors, [
      ...[T, T, R, T, T, R, R, T, R].map((type) => `${type} render`),
      ...[`${R} setSize`, `${R} setSize`, `${R} setSize`, `${T} setClearColor`, `${R} pick`],
      ...[`${T} createRenderer`, `${T} createRenderer`, `${T} render`, `${T} readPixels`],
    ]);
  },
);
