// How a WebGL2 guest is made and disposed of, and what it does without memory.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needing } from '../support/browsers.mjs';
import { assertSamePictures, BLUE, GREEN, inGlHost, RED } from './guest-harness.mjs';

test('options that contradict each other, or name no usable context, are refused and leave nothing', async () => {
  const { errors, left } = await inGlHost(
    async ({ GlHost, createRenderer, failure, gpu }) => {
      const newCanvas = () => document.createElement('canvas');
      const [{ gl: context }, gone] = [new GlHost(), new GlHost()];
      await gone.lose().lost;
      const errors = {};
      for (const [label, options] of Object.entries({
        nothing: {},
        'another canvas': { context, canvas: newCanvas() },
        'a device too': { context, device: {} },
        'the other backend': { context, backend: 'webgpu' },
        WebGL1: { context: newCanvas().getContext('webgl') },
        '2D': { context: newCanvas().getContext('2d') },
        'a canvas as the context': { context: newCanvas() },
        'null, as from a failed getContext': { context: null },
        'a string': { context: 'webgl2' },
        lost: { context: gone.gl },
        'an unknown colour space': { context, outputColorSpace: 'display-p3' },
        "an owner's colour space": { canvas: newCanvas(), backend: 'webgl2', outputColorSpace: 'srgb-linear' },
        'a device that is none': { device: context },
      }))
        errors[label] = await failure(() => createRenderer(options));
      return { errors, left: gpu.liveObjects };
    },
    undefined,
    { allow: /CONTEXT_LOST_WEBGL/ },
  );
  const subjects = {
    nothing: /canvas/,
    'another canvas': /canvas/,
    'a device too': /device/,
    'the other backend': /backend/,
    lost: /lost/,
    'an unknown colour space': /outputColorSpace/,
    "an owner's colour space": /outputColorSpace/,
    'a device that is none': /device/,
  };
  for (const [label, error] of Object.entries(errors)) {
    assert.match(String(error?.message), /^createRenderer: /, label);
    assert.match(error.message, subjects[label] ?? /context/, label);
  }
  assert.equal(left, 0);
});

test("a guest takes its context's canvas and a matching backend, and ignores the options of an owner", async () => {
  const { backends, pictures } = await inGlHost(async ({ GlHost, compare, fullScene, stage }) => {
    const { opaque, camera } = fullScene();
    const expected = await (await stage('webgl2', { size: 64 })).draw(opaque, camera);
    const host = new GlHost();
    const result = { backends: [], pictures: {} };
    for (const options of [
      { canvas: host.canvas, backend: 'auto' },
      { backend: 'webgl2', antialias: true, powerPreference: 'low-power' },
    ]) {
      const guest = await host.createGuest(options);
      host.begin();
      guest.render(opaque, camera);
      result.backends.push(guest.info.backend);
      result.pictures[options.backend] = compare(host.picture(), expected);
    }
    return result;
  });
  assert.deepEqual(backends, ['webgl2', 'webgl2']);
  assertSamePictures(pictures);
});

test('a guest draws and picks in the context of an OffscreenCanvas', needing('offscreenWebgl2'), async () => {
  const { color, picked } = await inGlHost(async ({ Picture, RED, createRenderer, frontCamera, squares }) => {
    const canvas = new OffscreenCanvas(64, 64);
    const guest = await createRenderer({ context: canvas.getContext('webgl2') });
    const mesh = squares(RED, [2, 2, 0]);
    guest.render(mesh, frontCamera());
    return { color: Picture.ofCanvas(canvas).at(2, 2), picked: (await guest.pick(48, 16))?.object === mesh };
  });
  assert.deepEqual(color, RED);
  assert.ok(picked);
});

test('two guests share a context and a mesh, and one outlives the other', async () => {
  const { changes, pictures, picked } = await inGlHost(async (kit) => {
    const { GlHost, StateWatch, compare, fullScene, readPicture, stage } = kit;
    const { meshes, opaque, camera, grow } = fullScene();
    const owner = await stage('webgl2', { size: 64 });
    const host = new GlHost();
    const [first, second] = [await host.createGuest(), await host.createGuest()];
    const watch = new StateWatch(host.gl);
    const pictures = {};
    const look = async (label, draw) => {
      host.begin();
      watch.accept();
      await watch.during(label, draw);
      pictures[label] = compare(host.picture(), await owner.draw(meshes, camera));
    };
    const together = () => {
      first.render(opaque, camera);
      second.render(meshes.slice(0, 2), camera);
    };
    await look('together', together);
    grow();
    await look('grown', together);
    const [reading, hit] = await Promise.all([readPicture(first, 64), second.pick(32, 32)]);
    await owner.draw(meshes.slice(0, 2), camera);
    const picked = [hit, await owner.renderer.pick(32, 32)].map((each) => [meshes.indexOf(each?.object), each?.handle]);
    await look('alone', () => {
      first.dispose();
      second.render(meshes, camera);
    });
    owner.renderer.setClearColor(0, 0);
    pictures.reading = compare(reading, await owner.draw(opaque, camera));
    return { changes: watch.changes, pictures, picked };
  });
  assert.deepEqual(changes, []);
  assertSamePictures(pictures);
  assert.ok(picked[1][0] >= 0, 'the owner picked nothing');
  assert.deepEqual(picked[0], picked[1]);
});

test('dispose frees all that a guest made, and leaves the picture and the host as they were', async () => {
  const { made, freed, listeners, colors, isLost, late } = await inGlHost(
    async (kit) => {
      const { BLUE, GREEN, GlHost, RED, beforeEachGlCall, failure, frontCamera, fullScene, gpu, squares } = kit;
      const { meshes, camera, grow } = fullScene();
      const host = new GlHost();
      host.drawSquare([0, 0, 0], GREEN);
      const before = gpu.liveObjects;
      const calls = {};
      beforeEachGlCall((name) => {
        calls[name] = (calls[name] ?? 0) + 1;
      });
      const guest = await host.createGuest();
      await guest.compile(meshes);
      guest.render(meshes, camera);
      grow();
      guest.render(meshes, camera);
      await guest.pick(32, 32);
      await guest.readPixels();
      host.begin();
      host.drawSquare([-2, 0, 0], GREEN);
      guest.render(squares(RED, [0, 0, 0]), frontCamera());
      const made = gpu.liveObjects - before;
      guest.dispose();
      guest.dispose();
      const unfreed = (make, free) => (calls[make] ?? 0) - (calls[free] ?? 0);
      const freed = {
        objects: gpu.liveObjects - before,
        shaders: unfreed('createShader', 'deleteShader'),
        samplers: unfreed('createSampler', 'deleteSampler'),
        feedback: unfreed('createTransformFeedback', 'deleteTransformFeedback'),
        fences: unfreed('fenceSync', 'deleteSync'),
      };
      host.drawSquare([2, 0, 0], BLUE);
      const late = await failure(() => guest.render(meshes, camera));
      const picture = host.picture();
      const isLost = host.gl.isContextLost();
      const listeners = [];
      for (const type of ['lost', 'restored']) guest.addEventListener(type, () => listeners.push(type));
      await host.lose().restore();
      return { made, freed, listeners, isLost, late, colors: [-2, 0, 2].map((x) => picture.at(x)) };
    },
    undefined,
    { allow: /CONTEXT_LOST_WEBGL/ },
  );
  assert.ok(made > 10);
  assert.deepEqual(freed, { objects: 0, shaders: 0, samplers: 0, feedback: 0, fences: 0 });
  assert.deepEqual(colors, [GREEN, RED, BLUE]);
  assert.equal(isLost, false);
  assert.match(late.message, /dispose/);
  assert.deepEqual(listeners, []);
});

test("a mesh that does not fit is refused without the host's error flag, and is drawn once it has shrunk", async () => {
  const { errors, flagged, changes, pictures } = await inGlHost(
    async ({ DynamicInstancedMesh, GlHost, StateWatch, THREE, compare, failure, fullScene, scarceMemory, stage }) => {
      const memory = scarceMemory();
      const { meshes, camera } = fullScene();
      const expected = await (await stage('webgl2', { size: 64 })).draw(meshes, camera);
      const host = new GlHost();
      const guest = await host.createGuest();
      guest.render(meshes, camera);
      const watch = new StateWatch(host.gl);
      const result = { errors: [], flagged: [], changes: watch.changes, pictures: {} };
      const refuse = async (drawn) => {
        watch.accept();
        result.errors.push(await failure(() => guest.render(drawn, camera)));
        result.flagged.push(host.gl.getError() === host.gl.OUT_OF_MEMORY);
        while (host.gl.getError());
        watch.check('a refused frame');
      };
      const look = (label) => {
        host.begin();
        guest.render(meshes, camera);
        result.pictures[label] = compare(host.picture(), expected);
      };
      memory.refuses = (bytes) => bytes > 2 ** 20;
      meshes[0].reserve(100_000);
      await refuse(meshes);
      await refuse(meshes);
      meshes[0].shrinkToFit();
      look('shrunk');
      await refuse([...meshes, new DynamicInstancedMesh(new THREE.PlaneGeometry(1, 1, 250, 250), undefined, 1)]);
      look('without the large geometry');
      return result;
    },
    undefined,
    { allow: /Invalid|invalid|INVALID_|too many|WebGL warning/i },
  );
  for (const error of errors)
    assert.match(`${error?.name}: ${error?.message}`, /^RangeError: render: .* is more than the GPU has room for; /);
  assert.deepEqual(flagged, [true, true, true]);
  assert.deepEqual(changes, []);
  assertSamePictures(pictures);
});
