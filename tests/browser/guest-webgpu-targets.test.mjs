// Where a WebGPU guest draws. The expected pictures are an owner's.
import assert from 'node:assert/strict';
import { testNeeding } from '../support/browsers.mjs';
import { assertSamePictures, BLUE, GREEN, inWebgpuHost, RED } from './guest-harness.mjs';

const test = testNeeding('webgpu');

test('the formats, size and sample count of the textures may change from frame to frame', async () => {
  const pictures = await inWebgpuHost(async ({ Picture, WebgpuHost, compare, fullScene, stage }) => {
    const { meshes, opaque, camera, grow } = fullScene();
    const [plain, smooth] = [await stage('webgpu'), await stage('webgpu', { antialias: true })];
    const host = await WebgpuHost.create();
    const guest = await host.createGuest();
    const pictures = {};
    // Linear targets blend otherwise than the owner's, so they get only opaque meshes.
    for (const [drawn, options] of [
      [meshes, { format: 'rgba8unorm' }],
      [opaque, { format: 'rgba8unorm-srgb', depthFormat: 'depth32float', width: 50, height: 31 }],
      [opaque, { format: 'rgba16float', depthFormat: 'depth24plus-stencil8' }],
      [meshes, { format: 'rgba8unorm', sampleCount: 4 }],
      [opaque.slice(0, 1), { format: 'rgb10a2unorm', depthFormat: 'depth16unorm' }],
      [meshes, { format: 'rgba8unorm', width: 40 }],
    ]) {
      const target = host.createTarget(options);
      const owner = options.sampleCount ? smooth : plain;
      owner.renderer.setSize(target.color.width, target.color.height);
      guest.render(drawn, camera, target);
      pictures[JSON.stringify(options)] = compare(await host.picture(target), await owner.draw(drawn, camera));
    }

    grow();
    const canvas = Object.assign(document.createElement('canvas'), { width: 40, height: 40 });
    const context = canvas.getContext('webgpu');
    context.configure({ device: host.device, format: navigator.gpu.getPreferredCanvasFormat() });
    const expected = await plain.draw(meshes, camera);
    const target = { color: context.getCurrentTexture(), depth: host.createTexture('depth24plus', { width: 40 }) };
    guest.render(meshes, camera, host.clear(target));
    pictures["a canvas's texture"] = compare(Picture.ofCanvas(canvas), expected);
    return pictures;
  });
  assertSamePictures(pictures);
});

test('instances hide and are hidden by what the host draws before and after them, by each clipDepth', async () => {
  const rounds = await inWebgpuHost(
    async ({ BLUE, Camera, GREEN, RED, WebgpuHost, frontCamera, frontMatrix, squares }) => {
      const host = await WebgpuHost.create();
      const guest = await host.createGuest();
      const mesh = squares(RED, [-3, 0, 5], [-1, 0, 5], [1, 0, 5], [3, 0, 5], [0, 2, -5], [0, 2, 7]);
      const rounds = {};
      for (const [clipDepth, options] of [
        [undefined, {}],
        ['webgl', { sampleCount: 4 }],
        ['reversed', { depthFormat: 'depth32float', clear: { depth: 0 } }],
        ['webgpu', { depthFormat: 'depth32float' }],
      ]) {
        const camera = clipDepth ? Camera.fromViewProjection(frontMatrix(clipDepth), { clipDepth }) : frontCamera();
        const target = host.createTarget(options);
        const drawSquare = (x, z, color) =>
          host.drawSquare(target, [x, 0, z], color, { isReversed: clipDepth === 'reversed' });
        drawSquare(-3, 5.01, GREEN);
        drawSquare(-1, 4.99, GREEN);
        guest.render(mesh, camera, target);
        drawSquare(1, 5.01, BLUE);
        drawSquare(3, 4.99, BLUE);
        const picture = await host.picture(target);
        const picked = mesh.handles.indexOf((await guest.pick(32, 16))?.handle);
        rounds[clipDepth] = { colors: [-3, -1, 1, 3].map((x) => picture.at(x)), picked };
      }
      return rounds;
    },
  );
  for (const [clipDepth, round] of Object.entries(rounds))
    assert.deepEqual(round, { colors: [GREEN, RED, BLUE, RED], picked: 5 }, clipDepth);
});

test("a guest keeps the host's colour and depth unless autoClear is set, and its stencil always", async () => {
  const { initially, rounds } = await inWebgpuHost(async ({ BLUE, GREEN, RED, WebgpuHost, frontCamera, squares }) => {
    const host = await WebgpuHost.create();
    const guest = await host.createGuest();
    const initially = guest.autoClear;
    guest.setClearColor(0x4080c0);
    const mesh = squares(RED, [-2, 0, 0], [2, 0, 0]);
    const floats = host.device.features.has('depth32float-stencil8') ? 'depth32float-stencil8' : 'depth24plus-stencil8';
    const rounds = [];
    for (const [autoClear, format, depthFormat] of [
      [false, 'rgba8unorm', 'depth24plus-stencil8'],
      [true, 'rgba8unorm', 'depth24plus-stencil8'],
      [true, 'rgba16float', floats],
    ]) {
      const target = host.createTarget({ format, depthFormat, clear: { color: [1, 1, 1, 1], stencil: 7 } });
      host.drawSquare(target, [-2, 0, 10], GREEN);
      guest.autoClear = autoClear;
      guest.render(mesh, frontCamera(), target);
      const before = await host.picture(target);
      host.drawSquare(target, [0, 0, 15], BLUE, { side: 8, stencil: 7 });
      const after = await host.picture(target);
      rounds.push([before, after].map((picture) => [-2, 0, 2].map((x) => picture.at(x))));
    }
    return { initially, rounds };
  });
  const [stencilled, cleared] = [
    [BLUE, BLUE, BLUE],
    [RED, [0x40, 0x80, 0xc0], RED],
  ];
  assert.equal(initially, false);
  assert.deepEqual(rounds, [
    [[GREEN, [255, 255, 255], RED], stencilled],
    [cleared, stencilled],
    [cleared, stencilled],
  ]);
});

test('outputColorSpace overrides what the format suggests', async () => {
  const greys = await inWebgpuHost(async ({ WebgpuHost, frontCamera, squares }) => {
    const host = await WebgpuHost.create();
    const mesh = squares([128, 128, 128], [0, 0, 0]);
    const greys = { auto: [], srgb: [], 'srgb-linear': [] };
    for (const [outputColorSpace, found] of Object.entries(greys)) {
      const guest = await host.createGuest({ outputColorSpace });
      for (const format of ['rgba8unorm', 'rgba16float']) {
        const target = host.createTarget({ format });
        guest.render(mesh, frontCamera(), target);
        found.push((await host.picture(target)).at(0)[0]);
      }
    }
    return greys;
  });
  // 128 decodes to 55, and encodes to 188, which the host does to floats when it reads them.
  assert.deepEqual(greys, { auto: [128, 128], srgb: [128, 188], 'srgb-linear': [55, 128] });
});

test('of textures with several levels and layers, the first are drawn', async () => {
  const color = await inWebgpuHost(async ({ RED, WebgpuHost, frontCamera, squares }) => {
    const host = await WebgpuHost.create();
    const guest = await host.createGuest();
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const [color, depth] = ['rgba8unorm', 'depth24plus'].map((format) =>
      host.createTexture(format, { size: [64, 64, 2], mipLevelCount: 3, usage }),
    );
    guest.autoClear = true;
    guest.render(squares(RED, [0, 0, 0]), frontCamera(), { color, depth });
    const copy = host.createTexture('rgba8unorm', {
      usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.TEXTURE_BINDING,
    });
    const encoder = host.device.createCommandEncoder();
    encoder.copyTextureToTexture({ texture: color }, { texture: copy }, [64, 64]);
    host.device.queue.submit([encoder.finish()]);
    return (await host.picture({ color: copy })).at(0);
  });
  assert.deepEqual(color, RED);
});

test('a target that cannot be drawn into is refused before anything is drawn', async () => {
  const { errors, draws, color } = await inWebgpuHost(async (kit) => {
    const { RED, WebgpuHost, createRenderer, failure, frontCamera, gpu, squares, stage } = kit;
    const host = await WebgpuHost.create();
    const guest = await host.createGuest();
    const [mesh, camera] = [squares(RED, [0, 0, 0]), frontCamera()];
    const target = host.createTarget();
    const { color, depth } = target;
    const unusable = { usage: GPUTextureUsage.TEXTURE_BINDING };
    const result = { errors: {}, draws: 0 };
    const attempt = async (label, renderer, given) => {
      let error;
      result.draws += gpu.during(() => {
        error = failure(() => renderer.render(mesh, camera, given));
      }).draws;
      result.errors[label] = (await error)?.message;
    };
    for (const [label, given] of Object.entries({
      'no target': undefined,
      null: null,
      'a texture': color,
      'no depth': { color },
      'no colour': { depth },
      views: { color: color.createView(), depth: depth.createView() },
      swapped: { color: depth, depth: color },
      'two colours': { color, depth: host.createTexture('rgba8unorm') },
      'stencil alone': { color, depth: host.createTexture('stencil8') },
      integers: { color: host.createTexture('rgba8uint'), depth },
      'floats that do not blend': { color: host.createTexture('rgba32float'), depth },
      'two widths': { color, depth: host.createTexture('depth24plus', { width: 32, height: 64 }) },
      'two heights': { color, depth: host.createTexture('depth24plus', { width: 64, height: 32 }) },
      'two sample counts': { color, depth: host.createTexture('depth24plus', { sampleCount: 4 }) },
      'colour that is no attachment': { color: host.createTexture('rgba8unorm', unusable), depth },
      'depth that is no attachment': { color, depth: host.createTexture('depth24plus', unusable) },
    }))
      await attempt(label, guest, given);
    for (const backend of ['webgpu', 'webgl2'])
      await attempt(`an owner on ${backend}`, (await stage(backend)).renderer, target);
    const context = document.createElement('canvas').getContext('webgl2');
    await attempt('a WebGL2 guest', await createRenderer({ context }), target);
    guest.render(mesh, camera, target);
    return { ...result, color: (await host.picture(target)).at(0) };
  });
  assert.deepEqual(
    Object.entries(errors).filter(([, message]) => !/^render: .*(target|color|depth)/.test(message)),
    [],
  );
  assert.equal(draws, 0);
  assert.deepEqual(color, RED);
});
