// An owner's `autoClear`, and the attachments that it keeps for the next frame.
import assert from 'node:assert/strict';
import { assertSamePicture, BACKENDS } from './harness.mjs';
import { inRoles } from './roles.mjs';

inRoles(
  BACKENDS,
  'without autoClear a frame goes over the colour and depth of the last, from the first time on',
  async ({ DynamicInstancedMesh, Geometry, Material, Picture, compare, scatter, seeded, stage, tilted }, backend) => {
    const random = seeded(2);
    const looks = [{ color: 0xff4020 }, { color: 0x20ff40 }, { color: 0x4080ff, transparent: true, opacity: 0.5 }];
    const [red, green, glass] = looks.map((look) => {
      const mesh = new DynamicInstancedMesh(Geometry.box(), new Material(look));
      for (let i = 0; i < 25; i++) mesh.addInstance(scatter(random, 3, 1.5));
      return mesh;
    });
    const camera = tilted([1, 2, 11]);
    const shown = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const pictures = {};
    for (const antialias of [false, true]) {
      const [ours, whole] = [
        await stage(backend, { antialias, size: 64 }),
        await stage(backend, { antialias, size: 64 }),
      ];
      const { renderer, canvas } = ours;
      for (const each of [ours, whole]) each.renderer.setClearColor(0x000030);
      const expect = async (label, meshes, all) => {
        renderer.render(meshes, camera);
        const onCanvas = Picture.ofCanvas(canvas);
        const read = new Picture(await renderer.readPixels(), canvas.width, canvas.height);
        const expected = await whole.draw(all, camera);
        pictures[`${label}, antialias ${antialias}, shown`] = compare(onCanvas, expected, 0);
        pictures[`${label}, antialias ${antialias}, read`] = compare(read, expected, 0);
        await shown();
      };
      await expect('cleared', red, red);
      renderer.autoClear = false;
      await expect('a second', green, [red, green]);
      await renderer.pick(32, 32);
      await expect('a third, after a pick', glass, [red, green, glass]);
      renderer.setSize(64, 64);
      await expect('nothing, at the same size', [], [red, green, glass]);
      renderer.autoClear = true;
      await expect('cleared again', green, green);
      renderer.autoClear = false;
      await expect('over that', red, [green, red]);
      for (const each of [ours, whole]) each.renderer.setSize(48, 48);
      await expect('resized', green, green);
      await expect('over the resized', glass, [green, glass]);
    }
    return pictures;
  },
  (pictures) => {
    for (const [label, picture] of Object.entries(pictures)) assertSamePicture(picture, { label, tolerance: 0 });
  },
);

inRoles(
  BACKENDS,
  'the last frame is kept as it was drawn though a mesh is edited since, or deleted if autoClear has been off before',
  async ({ Material, at, stage }, backend) => {
    const { square } = await import('./varied-scene.mjs');
    const results = [];
    for (const [antialias, wasOff] of [false, true].flatMap((one) => [
      [one, false],
      [one, true],
    ])) {
      const { renderer, camera, draw } = await stage(backend, { antialias, size: 64 });
      renderer.autoClear = !wasOff;
      renderer.render([], camera);
      renderer.autoClear = true;
      const flat = (color, x) => square(new Material({ color, lit: false }), x);
      const [moved, deleted, behind] = [flat(0xff0000, -2), flat(0x00ff00, 2), flat(0x0000ff, 0)];
      await draw([moved, deleted]);
      const { geometry, material } = deleted;
      moved.setMatrixAt(0, at(-2, 2));
      // Depth that was dropped is drawn again, which cannot be done for a deleted mesh.
      if (wasOff) {
        deleted.delete();
        for (const each of [geometry, material]) each.dispose();
      }
      renderer.setClearColor(0xffffff);
      renderer.autoClear = false;
      behind.addInstances({ positions: [-2, 0, -1, 2, 0, -1] });
      const picture = await draw(behind);
      results.push([picture.at(-2), picture.at(0), picture.at(2), picture.at(-2, 2)].map(String));
    }
    return results;
  },
  (results) => assert.deepEqual(results, Array(4).fill(['255,0,0', '0,0,255', '0,255,0', '0,0,0'])),
);

inRoles(
  BACKENDS,
  'autoClear is true at first and takes only booleans, and a first frame clears without it',
  async ({ Material, failure, stage }, backend) => {
    const { loseGpu } = await import('./gpu-faults.mjs');
    const { square } = await import('./varied-scene.mjs');
    const ours = await stage(backend, { size: 64, antialias: true });
    const { renderer, draw } = ours;
    const errors = [];
    for (const value of [0, 'false', null, undefined])
      errors.push(await failure(() => Object.assign(renderer, { autoClear: value })));
    const atFirst = renderer.autoClear;
    renderer.setClearColor(0x0000ff).autoClear = false;
    const [left, right] = [-2, 2].map((x) => square(new Material({ color: 0xff0000, lit: false }), x));
    const colorsOf = (picture) => [-2, 0, 2].map((x) => picture.at(x).join());
    const first = colorsOf(await draw(left));
    await loseGpu(ours).restore();
    return { errors, atFirst, atLast: renderer.autoClear, first, restored: colorsOf(await draw(right)) };
  },
  ({ errors, ...rest }) => {
    for (const error of errors) assert.match(`${error?.name} ${error?.message}`, /^TypeError .*autoClear/);
    assert.deepEqual(rest, {
      atFirst: true,
      atLast: false,
      first: ['255,0,0', '0,0,255', '0,0,255'],
      restored: ['255,0,0', '0,0,255', '255,0,0'],
    });
  },
  { allow: /CONTEXT_LOST_WEBGL|Buffer with '' label is invalid/ },
);

inRoles(
  BACKENDS,
  'depth and samples are dropped after a frame, until autoClear has been false',
  async ({ callsIn, named, stage }, backend) => {
    const { square } = await import('./varied-scene.mjs');
    const GL = WebGL2RenderingContext;
    const dropped = {
      webgl2(calls) {
        const last = (pattern) => calls.indexOf(named(calls, pattern).at(-1));
        const resolve = calls.findIndex(({ name }) => name === 'blitFramebuffer');
        return named(calls, /^invalidateFramebuffer$/).flatMap((call) =>
          [...call.parameters[1]].map((attachment) => {
            const isDepth = attachment === GL.DEPTH_ATTACHMENT;
            if (calls.indexOf(call) < (isDepth ? last(/^drawElements/) : resolve)) return 'too early';
            return isDepth ? 'depth' : 'samples';
          }),
        );
      },
      webgpu: (calls) =>
        named(calls, /^beginRenderPass$/).flatMap(({ parameters: [{ colorAttachments, depthStencilAttachment }] }) => [
          ...(depthStencilAttachment?.depthStoreOp === 'discard' ? ['depth'] : []),
          ...(colorAttachments[0].storeOp === 'discard' ? ['samples'] : []),
        ]),
    }[backend];
    const results = [];
    for (const antialias of [false, true]) {
      const { renderer, camera, draw } = await stage(backend, { antialias, size: 64 });
      const mesh = square();
      const frame = (autoClear) => {
        renderer.autoClear = autoClear;
        return dropped(callsIn(() => renderer.render(mesh, camera))).sort();
      };
      results.push([frame(true), frame(true), (await draw(mesh)).covered, frame(false), frame(true)]);
    }
    return results;
  },
  (results) =>
    assert.deepEqual(
      results,
      [['depth'], ['depth', 'samples']].map((dropped) => [dropped, dropped, 64, [], []]),
    ),
);
