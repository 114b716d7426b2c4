// A guest on the host's WebGPU device: its options, readings, GPU instances and end.
import assert from 'node:assert/strict';
import { testNeeding } from '../support/browsers.mjs';
import { assertSamePictures, BLACK, BLUE, GREEN, inWebgpuHost, RED } from './guest-harness.mjs';

const test = testNeeding('webgpu');

test('a device goes with neither a canvas nor the other backend, and no other device is asked for', async () => {
  const { errors, backend, devices } = await inWebgpuHost(async ({ WebgpuHost, failure, gpu }) => {
    const host = await WebgpuHost.create();
    const errors = [];
    for (const options of [
      { canvas: document.createElement('canvas') },
      { backend: 'webgl2' },
      { device: host.device.queue },
    ])
      errors.push((await failure(() => host.createGuest(options)))?.message);
    const guest = await host.createGuest({ backend: 'webgpu', antialias: true, powerPreference: 'low-power' });
    return { errors, backend: guest.info.backend, devices: gpu.devices.length };
  });
  for (const [i, subject] of ['canvas', 'backend', 'device'].entries())
    assert.match(String(errors[i]), new RegExp(`^createRenderer: .*${subject}`));
  assert.deepEqual({ backend, devices }, { backend: 'webgpu', devices: 1 });
});

test("pick counts from the texture's corner, by the ratio given to setSize, and sees past the host's objects", async () => {
  const rounds = await inWebgpuHost(async ({ GREEN, RED, WebgpuHost, frontCamera, squares }) => {
    const host = await WebgpuHost.create();
    const guest = await host.createGuest();
    const mesh = squares(RED, [-2, 2, 0], [2, 2, 0], [-2, -2, 0], [2, -2, 0]);
    const target = host.createTarget({ width: 64, height: 32, format: 'rgba16float', sampleCount: 4 });
    host.drawSquare(target, [0, 0, 10], GREEN, { side: 8 });
    const rounds = [];
    for (const ratio of [1, 2]) {
      if (ratio > 1) guest.setSize(7, 9, ratio);
      guest.render(mesh, frontCamera(), target);
      const points = [
        [16, 8],
        [48, 8],
        [16, 24],
        [48, 24],
        [12, 6],
        [11, 6],
        [12, 5],
        [80, 8],
        [16, 40],
      ];
      const hits = await Promise.all(points.map(([x, y]) => guest.pick((x + 0.5) / ratio, (y + 0.5) / ratio)));
      rounds.push(hits.map((hit) => hit && mesh.handles.indexOf(hit.handle)));
    }
    return rounds;
  });
  assert.deepEqual(rounds, Array(2).fill([0, 1, 2, 3, 0, null, null, null, null]));
});

test("readPixels gives the last frame alone, whatever it was drawn into, also once the host's textures are gone", async () => {
  const { early, pictures } = await inWebgpuHost(async (kit) => {
    const { GREEN, WebgpuHost, compare, failure, fullScene, readPicture, stage } = kit;
    const { meshes, camera } = fullScene();
    const owner = await stage('webgpu');
    const host = await WebgpuHost.create();
    const guest = await host.createGuest();
    const early = await failure(() => guest.readPixels());
    const pictures = {};
    for (const [autoClear, options] of [
      [false, { width: 41, height: 27, format: 'bgra8unorm' }],
      [false, { width: 64, height: 64, format: 'rgba16float', sampleCount: 4 }],
      [true, { width: 41, height: 27, format: 'bgra8unorm' }],
    ]) {
      const target = host.createTarget(options);
      guest.autoClear = autoClear;
      guest.setClearColor(0x304050, 0.5);
      owner.renderer.setClearColor(0x304050, autoClear ? 0.5 : 0);
      owner.renderer.setSize(options.width, options.height);
      host.drawSquare(target, [0, 0, 19], GREEN, { side: 4 });
      guest.render(meshes, camera, target);
      for (const texture of Object.values(target)) texture.destroy();
      const picture = await readPicture(guest, options.width, options.height);
      pictures[`${options.format}, autoClear ${autoClear}:`] = compare(picture, await owner.draw(meshes, camera));
    }
    return { early, pictures };
  });
  assert.match(early.message, /^readPixels: /);
  assertSamePictures(pictures);
});

test("GPU instances are simulated on the host's device, and drawn among its objects", async () => {
  const { colors, count } = await inWebgpuHost(async (kit) => {
    const { GPUDynamicInstances, GREEN, Material, THREE, WebgpuHost, frontCamera } = kit;
    const host = await WebgpuHost.create();
    const guest = await host.createGuest();
    const update = `fn update(instance: ptr<function, Instance>, dt: f32) -> bool {
      (*instance).matrix[3].y += dt;
      return (*instance).matrix[3].x < 2;
    }`;
    const material = new Material({ lit: false, color: 0xff0000 });
    const particles = new GPUDynamicInstances(guest, new THREE.PlaneGeometry(), material, { capacity: 2, update });
    particles.addInstances({ positions: [-3, 0, 0, -1, 0, 0, 1, 0, 0, 3, 0, 0] }).step(2);
    const target = host.createTarget({ format: 'rgba16float', depthFormat: 'depth24plus-stencil8', sampleCount: 4 });
    host.drawSquare(target, [-3, 2, 1], GREEN);
    host.drawSquare(target, [-1, 2, -1], GREEN);
    guest.render(particles, frontCamera(), target);
    const picture = await host.picture(target);
    return { colors: [-3, -1, 1, 3].map((x) => picture.at(x, 2)), count: (await particles.read()).count };
  });
  assert.deepEqual(colors, [GREEN, RED, RED, BLACK]);
  assert.equal(count, 3);
});

test("a guest leaves the host's error scopes and uncaptured errors to the host", async () => {
  const { caught, uncaptured, heard } = await inWebgpuHost(
    async ({ RED, WebgpuHost, frontCamera, next, squares }) => {
      const host = await WebgpuHost.create();
      const { device } = host;
      const err = () => device.createBuffer({ size: 4, usage: 0 });
      device.pushErrorScope('validation');
      err();
      const guest = await host.createGuest();
      const heard = [];
      guest.addEventListener('error', ({ error }) => heard.push(error.message));
      guest.render(squares(RED, [0, 0, 0]), frontCamera(), host.createTarget());
      await guest.pick(32, 32);
      const caught = (await device.popErrorScope()) instanceof GPUValidationError;
      const event = next(device, 'uncapturederror');
      err();
      device.queue.submit([]);
      const uncaptured = !(await event).defaultPrevented;
      await guest.readPixels();
      return { caught, uncaptured, heard };
    },
    undefined,
    { allow: /usage/i },
  );
  assert.deepEqual({ caught, uncaptured, heard }, { caught: true, uncaptured: true, heard: [] });
});

test('dispose frees all that a guest made, and leaves the device, its textures and another guest working', async () => {
  const { made, left, colors, isLost } = await inWebgpuHost(async (kit) => {
    const { BLUE, GPUDynamicInstances, GREEN, Geometry, RED, WebgpuHost, frontCamera, fullScene, gpu, squares } = kit;
    const { meshes, camera } = fullScene();
    const host = await WebgpuHost.create();
    let isLost = false;
    host.device.lost.then(() => {
      isLost = true;
    });
    const target = host.createTarget();
    const before = gpu.liveObjects;
    const [first, second] = [await host.createGuest(), await host.createGuest()];
    first.render([...meshes, new GPUDynamicInstances(first, Geometry.box()).emit(3).step(1)], camera, target);
    await first.pick(32, 32);
    await first.readPixels();
    host.clear(target);
    first.render(squares(RED, [-2, 0, 0]), frontCamera(), target);
    const made = gpu.liveObjects - before;
    first.dispose();
    second.render(squares(GREEN, [0, 0, 0]), frontCamera(), target);
    second.dispose();
    host.drawSquare(target, [2, 0, 0], BLUE);
    const picture = await host.picture(target);
    return { made, left: gpu.liveObjects - before, colors: [-2, 0, 2].map((x) => picture.at(x)), isLost };
  });
  assert.ok(made > 10);
  assert.deepEqual({ left, colors, isLost }, { left: 0, colors: [RED, GREEN, BLUE], isLost: false });
});

test('a lost device is told of once and not replaced, and the meshes go on in a new guest', async () => {
  const { events, requests, answers, held, color } = await inWebgpuHost(
    async ({ RED, WebgpuHost, failure, frontCamera, next, squares }) => {
      const [host, successor] = [await WebgpuHost.create(), await WebgpuHost.create()];
      const guest = await host.createGuest();
      const [mesh, camera, target] = [squares(RED, [0, 0, 0]), frontCamera(), host.createTarget()];
      const result = { events: [], requests: 0 };
      navigator.gpu.requestAdapter = async () => void result.requests++;
      for (const type of ['lost', 'restored', 'error']) guest.addEventListener(type, () => result.events.push(type));
      guest.render(mesh, camera, target);
      const lost = next(guest, 'lost');
      host.device.destroy();
      guest.render(mesh, camera, target);
      await lost;
      guest.render(mesh, camera, target);
      result.held = guest.info.gpuObjects;
      result.answers = [await failure(() => guest.readPixels()), await failure(() => guest.compile(mesh))];

      const fresh = successor.createTarget();
      (await successor.createGuest()).render(mesh, camera, fresh);
      result.color = (await successor.picture(fresh)).at(0);
      guest.dispose();
      return result;
    },
    undefined,
    // Firefox calls the objects of a lost device invalid.
    { allow: /with '.*' label is invalid/ },
  );
  assert.deepEqual({ events, requests, held, color }, { events: ['lost'], requests: 0, held: 0, color: RED });
  for (const answer of answers) assert.match(String(answer?.message), /lost/);
});
